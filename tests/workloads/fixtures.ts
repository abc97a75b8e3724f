import { run } from "../support/run.ts";

export const SECRETS = "precast.dev/secret-checksum";
export const CONFIG_MAPS = "precast.dev/configmap-checksum";
export const LOCAL = { "config.kubernetes.io/local-config": "true" };
export const OPTED_OUT = { "precast.dev/snapshot": "false" };

export const ALL = { workloadSelector: {}, secretSelector: {}, secretSalt: "salt-of-the-test" };
export const COPIES = { ...ALL, workloadMode: "copy" };

export function object(apiVersion, kind, name, rest = {}) {
  return { apiVersion, kind, ...rest, metadata: { name, namespace: "default", ...rest.metadata } };
}

export const annotated = (item, annotations) => ({
  ...item,
  metadata: { ...item.metadata, annotations: { ...item.metadata.annotations, ...annotations } },
});

export const secret = (name, password = "hunter2") =>
  object("v1", "Secret", name, { stringData: { password } });

export const configMap = (name, level = "info") =>
  object("v1", "ConfigMap", name, { data: { level } });

export const withSecret = (name) => ({ secretRef: { name } });
export const withConfigMap = (name) => ({ configMapRef: { name } });

export const podTemplate = (app, ...envFrom) => ({
  metadata: { labels: { app } },
  spec: { containers: [{ name: "main", image: "app:1", envFrom }] },
});

export const deployment = (name, ...envFrom) =>
  object("apps/v1", "Deployment", name, {
    spec: { selector: { matchLabels: { app: name } }, template: podTemplate(name, ...envFrom) },
  });

export const job = (name, ...envFrom) =>
  object("batch/v1", "Job", name, { spec: { template: podTemplate(name, ...envFrom) } });

export const prometheus = (...configMaps) =>
  object("monitoring.coreos.com/v1", "Prometheus", "main", { spec: { configMaps } });

export const ROW = { group: "monitoring.coreos.com", kind: "Prometheus", path: "spec/configMaps" };

export const snapshot = (items, settings = ALL, view = "list") =>
  run("snapshot", items, { settings, view });

export const checksum = (workload, key = SECRETS) =>
  workload.spec.template.metadata.annotations?.[key];

/** The ConfigMap that a workload's first `envFrom` names. */
export const configMapName = ({ spec }) =>
  spec.template.spec.containers[0].envFrom[0].configMapRef.name;
