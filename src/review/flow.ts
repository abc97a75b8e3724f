// The steps of Dataflow's pipelines, joined by the topics and subjects that they read and write.
import { getIn } from "../data/path.ts";
import { asFields, asList, asText, type Fields, type Value } from "../data/value.ts";
import { identityOf, isKind, type Resource, titleOf } from "../krm/resource.ts";
import { labelsOf } from "../kube/object.ts";
import { PIPELINE, PIPELINE_LABEL, STEP } from "../step/dataflow.ts";
import type { Edge, Node } from "./mermaid.ts";

export interface FlowStep {
  readonly source: Resource;
  /** What its Pods and its Service are named after. */
  readonly fullName: string;
  readonly pipeline: string;
  readonly spec: Fields;
  readonly node: Node;
}

/** They are read leniently, since the step function, which checks them, may not have run. */
export function stepsOf(source: Resource): FlowStep[] {
  const isPipeline = isKind(source, PIPELINE);
  if (!isPipeline && !isKind(source, STEP)) return [];
  const specs = isPipeline ? asList(getIn(source.object, ["spec", "steps"])) : [source.object.spec];
  return specs.map(asFields).map((spec) => {
    const name = asText(spec.name) || "default";
    const key = `${identityOf(source)}/${name}`;
    return {
      source,
      fullName: isPipeline ? `${source.name}-${name}` : source.name,
      pipeline: asText(labelsOf(source.object)[PIPELINE_LABEL]) ?? source.name,
      spec,
      node: { key, shape: "step", lines: [`step ${name}`, titleOf(source)] },
    };
  });
}

export function flowEdges(steps: readonly FlowStep[]): Edge[] {
  const services = new Map(
    steps.map(({ source, fullName, node }) => [`${source.namespace}/${fullName}`, node]),
  );
  /** An HTTP sink leads to the step whose Service it names. The rest of a URL may be secret. */
  const endpointOf = (sink: Value, { source }: FlowStep): Node | undefined => {
    const host = URL.parse(asText(getIn(sink, ["http", "url"])) ?? "")?.hostname;
    if (!host) return undefined;
    const [name, namespace = source.namespace] = host.split(".");
    return services.get(`${namespace}/${name}`) ?? channel("HTTP", host);
  };

  return steps.flatMap((step) => [
    ...asList(step.spec.sources).flatMap((source): Edge[] => {
      const from = channelOf(source, step);
      return from ? [{ from, to: step.node, arrow: "flowsTo" }] : [];
    }),
    ...asList(step.spec.sinks).flatMap((sink): Edge[] => {
      const to = channelOf(sink, step) ?? endpointOf(sink, step);
      return to ? [{ from: step.node, to, arrow: "flowsTo" }] : [];
    }),
  ]);
}

function channelOf(
  end: Value,
  { source: { namespace }, pipeline, node }: FlowStep,
): Node | undefined {
  const text = (...path: string[]) => asText(getIn(end, path));
  const [topic, subject] = [text("kafka", "topic"), text("stan", "subject")];
  if (topic) return channel("Kafka", topic, text("kafka", "name") || "default");
  if (subject) {
    const prefix = text("stan", "subjectPrefix");
    const scope = prefix === "NamespacedPipelineName"
      ? [namespace, pipeline]
      : [prefix === "NamespaceName" ? namespace : undefined];
    const fullSubject = [...scope, subject].filter(Boolean).join(".");
    return channel("STAN", fullSubject, text("stan", "name") || "default");
  }
  const schedule = text("cron", "schedule");
  return schedule ? channel("cron", schedule, node.key) : undefined;
}

/** Channels of one name are one only within the same `realm`, such as a broker. */
function channel(type: string, name: string, realm = ""): Node {
  return { key: JSON.stringify([type, realm, name]), shape: "channel", lines: [type, name] };
}
