// A repository of apps, each with a base and two overlays.
import type { Fields } from "../src/data/value.ts";
import { PRECAST } from "../src/engine/mod.ts";

/** With `hasSettings`, each overlay has a precast.yaml. */
export function monorepoFiles(apps: number, hasSettings: boolean): [string, Fields][] {
  return Array.from({ length: apps }, (_, i) => appFiles(`app-${i}`, hasSettings)).flat();
}

function appFiles(name: string, hasSettings: boolean): [string, Fields][] {
  const [metadata, labels] = [{ name }, { app: name }];
  const container = { name, image: "example.com/web:1", envFrom: [{ configMapRef: { name } }] };
  const base: Record<string, Fields> = {
    "config.yaml": { apiVersion: "v1", kind: "ConfigMap", metadata, data: { LOG_LEVEL: "info" } },
    "service.yaml": {
      apiVersion: "v1",
      kind: "Service",
      metadata,
      spec: { selector: labels, ports: [{ port: 80 }] },
    },
    "deployment.yaml": {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata,
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [container] } },
      },
    },
  };
  const overlay = (namespace: string, count: number) => (
    { resources: ["../../base"], namespace, replicas: [{ name, count }] }
  );
  const files: [string, Fields][] = [
    ...Object.entries(base).map(([file, object]): [string, Fields] => [`base/${file}`, object]),
    ["base/kustomization.yaml", { resources: Object.keys(base) }],
    ["overlays/dev/kustomization.yaml", overlay("dev", 1)],
    ["overlays/prod/kustomization.yaml", overlay("prod", 3)],
  ];
  const spec = { functions: ["snapshot"], snapshot: { workloadSelector: {} } };
  for (const overlay of hasSettings ? ["dev", "prod"] : []) {
    files.push([`overlays/${overlay}/precast.yaml`, { ...PRECAST, metadata, spec }]);
  }
  return files.map(([path, object]) => [`apps/${name}/${path}`, object]);
}
