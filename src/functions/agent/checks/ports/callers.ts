// The Services and Prometheus monitors that send traffic to a port of the pods that they select.
import {
  asFields,
  asList,
  asText,
  type Fields,
  getIn,
  nonEmpty,
  presentEntries,
  type Value,
} from "../../../../data/mod.ts";
import {
  annotationText,
  getLabels,
  type Kind,
  matches,
  type Resource,
  type Selector,
  selector,
  validate,
} from "../../../../kube/mod.ts";
import type { AppliedFinder } from "../applied.ts";

const SERVICE: Kind = { apiVersion: "v1", kind: "Service" };
const POD_MONITOR: Kind = { apiVersion: "monitoring.coreos.com/v1", kind: "PodMonitor" };
const SERVICE_MONITOR: Kind = { apiVersion: "monitoring.coreos.com/v1", kind: "ServiceMonitor" };

/** On a pod or a Service: the port that Prometheus scrapes. */
export const SCRAPED_PORT = "prometheus.io/port";

type Namespace = string | undefined;

/** A port's number or its name. */
type Port = number | string;

/** An object that calls a port of some pods. */
export interface Caller {
  readonly resource: Resource;
  readonly port: Port;
  readonly pods: Selector;
}

/** Returns the callers of `ports` in the pods of a namespace that have these labels. */
export type CallerFinder = (labels: Fields) => Caller[];

export function callerFinder(
  findApplied: AppliedFinder,
  namespace: Namespace,
  ports: readonly Port[],
): CallerFinder {
  const callersOf = (
    resource: Resource,
    called: readonly (Value | undefined)[],
    pods: () => Selector[],
  ) =>
    // One that is named after Aperture is meant for the agent.
    ports.filter((port) => called.includes(port) && !resource.name.includes("aperture"))
      .flatMap((port) => pods().map((pods) => ({ resource, port, pods })));
  const monitors = (kind: Kind) =>
    [...findApplied(kind)].flatMap(([home, all]) =>
      all.filter((monitor) => watches(monitor, home, namespace))
    );
  const services = findApplied(SERVICE).get(namespace) ?? [];
  const behindServices = (monitor: Resource) =>
    readSelector(getSpec(monitor).selector).flatMap((wanted) =>
      services.filter(({ object }) => matches(wanted, getLabels(object))).flatMap(podsBehind)
    );

  return indexByLabel([
    ...services.flatMap((each) => callersOf(each, targetPorts(each), () => podsBehind(each))),
    ...monitors(POD_MONITOR).flatMap((each) =>
      callersOf(each, scrapedPorts(each), () => readSelector(getSpec(each).selector))
    ),
    ...monitors(SERVICE_MONITOR).flatMap((each) =>
      callersOf(each, scrapedPorts(each), () => behindServices(each))
    ),
  ]);
}

/** Files each caller under the rarest label that it requires, so that no pod is tried against all. */
function indexByLabel(callers: readonly Caller[]): CallerFinder {
  if (callers.length === 0) return () => [];
  const pairs = (labels: Fields = {}) =>
    presentEntries(labels).map(([key, value]) => `${key}=${asText(value)}`);
  const uses = Map.groupBy(callers.flatMap(({ pods }) => pairs(pods.matchLabels)), (pair) => pair);
  const count = (pair: string) => uses.get(pair)?.length ?? 0;
  const byLabel = Map.groupBy(
    callers,
    ({ pods }) => pairs(pods.matchLabels).sort((a, b) => count(a) - count(b)).at(0),
  );
  return (labels) =>
    [undefined, ...pairs(labels)]
      .flatMap((pair) => byLabel.get(pair) ?? [])
      .filter(({ pods }) => matches(pods, labels));
}

function getSpec({ object }: Resource): Fields {
  return asFields(object.spec);
}

function targetPorts(service: Resource): (Value | undefined)[] {
  const isForApp = ({ name, protocol }: Fields) =>
    (protocol || "TCP") === "TCP" && !/aperture|^agent/.test(asText(name) ?? "");
  return [
    ...asList(getSpec(service).ports).map(asFields).filter(isForApp)
      .map(({ port, targetPort }) => targetPort || port),
    Number(annotationText(service, SCRAPED_PORT)),
  ];
}

function scrapedPorts(monitor: Resource): (Value | undefined)[] {
  const { podMetricsEndpoints, endpoints } = getSpec(monitor);
  return asList(podMetricsEndpoints ?? endpoints).map(asFields)
    .map(({ portNumber, targetPort }) => portNumber ?? targetPort);
}

/** A Service with no selector has no pods. */
function podsBehind(service: Resource): Selector[] {
  const matchLabels = nonEmpty(asFields(getSpec(service).selector));
  return matchLabels ? readSelector({ matchLabels }) : [];
}

/** One that is not valid selects nothing. */
function readSelector(value: Value | undefined): Selector[] {
  const checked = validate(selector, value);
  return checked.ok ? [checked.value] : [];
}

function watches({ object }: Resource, home: Namespace, namespace: Namespace): boolean {
  const { any, matchNames } = asFields(getIn(object, ["spec", "namespaceSelector"]));
  const names = nonEmpty(asList(matchNames));
  return any === true || (names ? names.includes(namespace ?? null) : home === namespace);
}
