// Some programs load every ConfigMap that has a certain label. They would load each copy as well.
import { asFields, asList, asText, type Value } from "../../../data/mod.ts";
import { getPodSpec, type Resource, workloadsIn } from "../../../kube/mod.ts";

/** Those of Grafana, Loki, Prometheus, Jenkins, OPA and the consoles. */
const KNOWN_KEY =
  /^grafana|^openpolicyagent\.org\/|(^|[/_.-])(dashboards?|datasources?|rules?|jenkins-config)$/;

/** Those of Argo's plugins and of Prometheus, where the key alone says nothing. */
const KNOWN_VALUE = /^(ExecutorPlugin|alert-rules|prometheus-rulefiles)$/;

export function isDiscoveryLabel(
  key: string,
  value: Value | undefined,
  resources: readonly Resource[],
): boolean {
  if (key.startsWith("app.kubernetes.io/")) return false;
  const text = asText(value) ?? "";
  // A plain flag describes nothing, and so is there to be searched for.
  const isFlag = !key.includes("/") && key !== "version" && (text === "1" || text === "true");
  return isFlag || KNOWN_KEY.test(key) || KNOWN_VALUE.test(text) ||
    watchedLabels.getOrInsertComputed(resources, findWatchedLabels).has(key);
}

const watchedLabels = new WeakMap<readonly Resource[], ReadonlySet<Value | undefined>>();

/** k8s-sidecar, which loads ConfigMaps for many charts, takes its label from the variable LABEL. */
function findWatchedLabels(resources: readonly Resource[]): Set<Value | undefined> {
  const containers = workloadsIn(resources).map(getPodSpec)
    .flatMap((
      { initContainers, containers },
    ) => [...asList(initContainers), ...asList(containers)]);
  return new Set(
    containers.map(asFields).filter(({ image }) => asText(image)?.includes("sidecar"))
      .flatMap(({ env }) => asList(env).map(asFields))
      .filter(({ name }) => name === "LABEL").map(({ value }) => value),
  );
}
