// For `precast graph`: the steps, joined by the topics and subjects that they read and write.
import { asFields, asList, asText, type Fields, getIn, type Value } from "../../data/mod.ts";
import type { Flow, GraphEdge, GraphNode } from "../../engine/mod.ts";
import { displayName, getLabels, isKind, objectId, type Resource } from "../../kube/mod.ts";
import { PIPELINE, PIPELINE_LABEL, STEP } from "./dataflow.ts";
import { isOwnOutput, replicaGroup } from "./output.ts";

interface FlowStep {
  readonly source: Resource;
  /** What its Pods and its Service are named after. */
  readonly fullName: string;
  readonly pipeline: string;
  readonly spec: Fields;
  readonly node: GraphNode;
}

export function flow(resources: readonly Resource[]): Flow {
  const steps = resources.flatMap(readFlowSteps);
  const nodes = new Map(
    steps.map(({ source, fullName, node }) => [`${source.namespace}/${fullName}`, node]),
  );
  return {
    nodes: steps.map(({ node }) => node),
    edges: flowEdges(steps, nodes),
    origin: (output) =>
      isOwnOutput(output)
        ? nodes.get(`${output.namespace}/${replicaGroup(output) ?? output.name}`)
        : undefined,
    replicaGroup,
  };
}

/** They are read leniently, since the step function, which checks them, may not have run. */
function readFlowSteps(source: Resource): FlowStep[] {
  const isPipeline = isKind(source, PIPELINE);
  if (!isPipeline && !isKind(source, STEP)) return [];
  const specs = isPipeline ? asList(getIn(source.object, ["spec", "steps"])) : [source.object.spec];
  return specs.map(asFields).map((spec) => {
    const name = asText(spec.name) || "default";
    const key = `${objectId(source)}/${name}`;
    return {
      source,
      fullName: isPipeline ? `${source.name}-${name}` : source.name,
      pipeline: asText(getLabels(source.object)[PIPELINE_LABEL]) ?? source.name,
      spec,
      node: { key, shape: "step", lines: [`step ${name}`, displayName(source)] },
    };
  });
}

/** `services` holds the node of each step, by namespace and full name. */
function flowEdges(
  steps: readonly FlowStep[],
  services: ReadonlyMap<string, GraphNode>,
): GraphEdge[] {
  /** An HTTP sink leads to the step whose Service it names. The rest of a URL may be secret. */
  const httpEndpoint = (sink: Value, { source }: FlowStep): GraphNode | undefined => {
    const host = URL.parse(asText(getIn(sink, ["http", "url"])) ?? "")?.hostname;
    if (!host) return undefined;
    const [name, namespace = source.namespace] = host.split(".");
    return services.get(`${namespace}/${name}`) ?? channel("HTTP", host);
  };

  return steps.flatMap((step) => [
    ...asList(step.spec.sources).flatMap((source): GraphEdge[] => {
      const from = brokerChannel(source, step);
      return from ? [{ from, to: step.node, arrow: "flowsTo" }] : [];
    }),
    ...asList(step.spec.sinks).flatMap((sink): GraphEdge[] => {
      const to = brokerChannel(sink, step) ?? httpEndpoint(sink, step);
      return to ? [{ from: step.node, to, arrow: "flowsTo" }] : [];
    }),
  ]);
}

function brokerChannel(
  end: Value,
  { source: { namespace }, pipeline, node }: FlowStep,
): GraphNode | undefined {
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
function channel(type: string, name: string, realm = ""): GraphNode {
  return { key: JSON.stringify([type, realm, name]), shape: "channel", lines: [type, name] };
}
