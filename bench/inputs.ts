// The benchmark's inputs: ResourceLists in the form that kpt sends, and what must come of them.
import { asFields, type Fields } from "../src/data/value.ts";
import { writeBlock, writeYaml } from "../src/yaml/write.ts";

const ARGO = "argoproj.io/v1alpha1";

function object(apiVersion: string, kind: string, place: string, body: Fields): Fields {
  const [name = "", namespace] = place.split("/").reverse();
  const labels = {
    "app.kubernetes.io/name": name.startsWith("scripts") ? "project-delivery" : name,
  };
  return { apiVersion, kind, metadata: { name, namespace, labels }, ...body };
}

function deployment(namespace: string, i: number): Fields {
  const labels = { app: `app-${i}` };
  const container = {
    name: "main",
    image: `example.com/app:1.${i}.0`,
    args: ["--port", "3000"],
    env: [{ name: "MODE", value: "on" }],
    ports: [{ containerPort: 3000 }],
    resources: { requests: { cpu: "100m", memory: "128Mi" } },
  };
  return object("apps/v1", "Deployment", `${namespace}/app-${i}`, {
    spec: {
      replicas: 2,
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers: [container] } },
    },
  });
}

function configMap(
  place: string,
  script = `#!/bin/sh\nset -eu\nmake ${place} > build.log && make test\n`,
): Fields {
  return object("v1", "ConfigMap", place, { data: { "run.sh": script, level: "info" } });
}

function template(i: number, scripts = `scripts-${i}`, steps: readonly Fields[] = []): Fields {
  const container = {
    image: "alpine:3.20",
    command: ["sh", "/run/run.sh"],
    volumeMounts: [{ name: "scripts", mountPath: "/run" }],
  };
  return object(ARGO, "WorkflowTemplate", `ci/build-${i}`, {
    spec: {
      entrypoint: "main",
      podSpecPatch: writeYaml({
        containers: [{ name: "main", envFrom: [{ configMapRef: { name: scripts } }] }],
      }),
      volumes: [{ name: "scripts", configMap: { name: scripts } }],
      templates: [{ name: "main", container }, ...steps],
    },
  });
}

/** Ten objects, each of which gives some function work. */
function sources(i: number): Fields[] {
  return [
    ...[2 * i, 2 * i + 1].flatMap((
      j,
    ) => [deployment("meshed", j), template(j), configMap(`ci/scripts-${j}`)]),
    object(ARGO, "CronWorkflow", `ci/nightly-${i}`, {
      spec: {
        schedules: ["0 2 * * *"],
        workflowSpec: { workflowTemplateRef: { name: `build-${2 * i}` } },
      },
    }),
    object("dataflow.argoproj.io/v1alpha1", "Pipeline", `streams/flow-${i}`, {
      spec: {
        steps: [{
          name: "copy",
          cat: {},
          sources: [{ kafka: { topic: `in-${i}` } }],
          sinks: [{ log: {} }],
        }],
      },
    }),
    object("precast.dev/v1alpha1", "FlinkJob", `streams/job-${i}`, {
      spec: {
        mainClass: `com.example.Job${i}`,
        jarFiles: [`gs://jars/job-${i}.jar`],
        image: "flink:1.20",
        flinkVersion: "1.20",
        flinkProperties: { "state.checkpoints.dir": "gs://state/{{.Namespace}}/{{.ClusterName}}" },
      },
    }),
    object("eno.azure.io/v1", "Composition", `data/db-${i}`, {
      spec: { synthesizer: { name: "postgres" } },
    }),
  ];
}

/** Five objects that are no function's business. */
function unrelated(i: number): Fields[] {
  const namespace = `team-${i % 20}`;
  return [
    deployment(namespace, 2 * i),
    deployment(namespace, 2 * i + 1),
    object("v1", "Service", `${namespace}/app-${i}`, {
      spec: {
        selector: { app: `app-${i}` },
        ports: [{ name: "http", port: 80, targetPort: 3000 }],
      },
    }),
    configMap(`${namespace}/app-${i}`),
    object("rbac.authorization.k8s.io/v1", "Role", `${namespace}/app-${i}`, {
      rules: [{
        apiGroups: [""],
        resources: ["pods", "configmaps"],
        verbs: ["get", "list", "watch"],
      }],
    }),
  ];
}

function definition(i: number): Fields {
  const description =
    "What this field is for, at the length at which generated schemas say it.\nAnd more.";
  const level = (depth: number): Fields => ({
    type: "object",
    description,
    properties: depth === 0
      ? undefined
      : Object.fromEntries(times(6, (j) => [[`field${j}`, level(depth - 1)]])),
  });
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `things${i}.example.com`, {
    spec: { versions: [{ name: "v1", schema: { openAPIV3Schema: level(4) } }] },
  });
}

function times<T>(count: number, make: (i: number) => T[]): T[] {
  return Array.from({ length: count }, (_, i) => make(i)).flat();
}

export interface Shape {
  readonly objects: (count: number) => Fields[];
  /** How many objects a render adds, and how many workloads it injects. */
  readonly work: (count: number) => { generated: number; injected: number };
}

/** Of `sources`: two snapshots with a copy each, two Pods and a FlinkCluster; then one ConfigMap. */
const groupWork = (groups: number) => ({ generated: 7 * groups + 1, injected: 2 * groups });

export const SHAPES = {
  mixed: {
    objects: (count) =>
      times(count / 100, (i) => [...sources(i), ...times(18, (j) => unrelated(18 * i + j))]),
    work: (count) => groupWork(count / 100),
  },
  active: {
    objects: (count) => times(count / 10, sources),
    work: (count) => groupWork(count / 10),
  },
  inject: {
    objects: (count) => times(count, (i) => [deployment("meshed", i)]),
    work: (count) => ({ generated: 1, injected: count }),
  },
  /** Each template calls the one before it. */
  chain: {
    objects: (count) => [
      configMap("ci/scripts"),
      ...times(count, (i) => {
        const call = {
          name: "call",
          templateRef: { name: `build-${Math.max(0, i - 1)}`, template: "main" },
        };
        return [template(i, "scripts", [{ name: "library", steps: [[call]] }])];
      }),
    ],
    work: (count) => ({ generated: 2 * count, injected: 0 }),
  },
  /** Workloads that all use one ConfigMap of nearly 1 MB. */
  shared: {
    objects: (count) => [
      configMap("shop/settings", "a line of a long settings file, 40 long\n".repeat(24_000)),
      ...times(count, (i) => [{
        apiVersion: "v1",
        kind: "Pod",
        metadata: {
          name: `user-${i}`,
          namespace: "shop",
          annotations: { "precast.dev/snapshot": "true" },
        },
        spec: {
          containers: [{
            name: "main",
            image: "app",
            envFrom: [{ configMapRef: { name: "settings" } }],
          }],
        },
      }]),
    ],
    work: () => ({ generated: 1, injected: 0 }),
  },
  /** CRDs of half a megabyte each. */
  crds: {
    objects: (count) => times(count, (i) => [definition(i)]),
    work: () => ({ generated: 0, injected: 0 }),
  },
} satisfies Record<string, Shape>;

export const CONFIG: Fields = {
  apiVersion: "precast.dev/v1alpha1",
  kind: "Precast",
  metadata: { name: "bench" },
  spec: {
    functions: ["step", "flink", "synthesis", "agent", "snapshot"],
    synthesis: { executorImage: "example.com/eno-controller:v0.1.30" },
    // Written out, so that the last release does the same work.
    snapshot: { configMapSelector: {}, pin: true, pinSources: false, workloadMode: "copy" },
  },
};

/** Every object of an input, by the path of its file. */
export function inputFiles(shape: Shape, count: number): Map<string, Fields> {
  const sidecar = { enabled: true, enableNamespacesByDefault: ["meshed"] };
  return new Map([
    object("fluxninja.com/v1alpha1", "Agent", "aperture-system/edge", {
      spec: { sidecar, image: { tag: "2.1.0" } },
    }),
    object("eno.azure.io/v1", "Synthesizer", "postgres", {
      spec: { image: "example.com/postgres-synth:1.4.0" },
    }),
    ...shape.objects(count),
  ].map((item) => {
    const { namespace = "cluster", name } = asFields(item.metadata);
    return [`${namespace}/${item.kind}-${name}.yaml`.toLowerCase(), item];
  }));
}

export function writeList(files: ReadonlyMap<string, Fields>): string {
  const items = [...files].map(([path, item], i) => {
    const metadata = asFields(item.metadata);
    const annotations = {
      ...asFields(metadata.annotations),
      "config.kubernetes.io/index": "0",
      "config.kubernetes.io/path": path,
      "internal.config.kubernetes.io/index": "0",
      "internal.config.kubernetes.io/path": path,
      "internal.config.kubernetes.io/id": String(i + 1),
      "config.k8s.io/id": String(i + 1),
    };
    return writeBlock([{ ...item, metadata: { ...metadata, annotations } }], "", "literal");
  });
  const head = writeYaml({ apiVersion: "config.kubernetes.io/v1", kind: "ResourceList" });
  return `${head}items:\n${items.join("")}${writeYaml({ functionConfig: CONFIG })}`;
}

export const KPTFILE: Fields = {
  apiVersion: "kpt.dev/v1",
  kind: "Kptfile",
  metadata: { name: "bench" },
  pipeline: { mutators: [{ exec: "precast", configPath: "precast.yaml" }] },
};

/** Packages side by side, or each inside the one before. Each runs snapshot on a template of its own. */
export function packageFiles(layout: "sibling" | "nested", count: number): Map<string, Fields> {
  const settings = { ...CONFIG, spec: { functions: ["snapshot"] } };
  return new Map(times(count, (i): [string, Fields][] => {
    const dir = layout === "sibling" ? `p${i}/` : "p/".repeat(i);
    return [
      [`${dir}Kptfile`, KPTFILE],
      [`${dir}precast.yaml`, settings],
      [`${dir}build.yaml`, template(i)],
      [`${dir}scripts.yaml`, configMap(`ci/scripts-${i}`)],
    ];
  }));
}
