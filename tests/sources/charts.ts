// Charts for tests, and a chart repository on loopback.
import { formatResult } from "../../src/engine/results.ts";
import { DISK } from "../../src/io/mod.ts";
import { pack } from "../../src/sources/chart/archive.ts";
import { findSources, isApplied } from "../../src/sources/mod.ts";
import { writeYaml } from "../../src/yaml/write.ts";
import { scratch } from "../support/files.ts";
import { PATH } from "../support/process.ts";

Deno.env.set("PATH", PATH);

export const metadata = (name, more = {}) =>
  writeYaml({ apiVersion: "v2", name, version: "1.0.0", ...more });

export const under = (dir, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${dir}/${path}`, text]));

/** A chart of one ConfigMap, named after it, that holds its version and all its values. */
export const smallChart = (name, more = {}) => ({
  "Chart.yaml": metadata(name, more),
  "values.yaml": "{}\n",
  "templates/config.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Chart.Name }}}
data: {version: {{ .Chart.Version }}, values: {{ toJson .Values | quote }}}
`,
});

/** A chart that shows all that helm was told, and has a CRD, a hook and a test. */
export const SHOP = {
  "Chart.yaml": metadata("shop"),
  "values.yaml": "greeting: one\n",
  "crds/widgets.yaml": `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
`,
  "templates/config.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: web, namespace: {{ .Release.Namespace }}}
data:
  release: {{ .Release.Name }}
  kube: {{ .Capabilities.KubeVersion.Version }}
  hasWidgets: "{{ .Capabilities.APIVersions.Has "example.com/v1/Widget" }}"
  values: |
    {{ toJson .Values }}
`,
  "templates/web.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web, envFrom: [{configMapRef: {name: web}}]}]
`,
  "templates/hooks.yaml": `{{ range list "pre-install" "test" }}
---
apiVersion: v1
kind: Pod
metadata: {name: {{ . }}, annotations: {helm.sh/hook: {{ . }}}}
spec: {containers: [{name: main, image: main}]}
{{ end }}`,
};

export const ROLLS = `apiVersion: precast.dev/v1alpha1
kind: Precast
metadata: {name: settings}
spec: {functions: [snapshot], snapshot: {workloadSelector: {}}}
`;

export const find = (objects, kind, name?) =>
  objects.find((each) => each.kind === kind && (!name || each.metadata.name === name));

export const valuesOf = (objects, name?) =>
  JSON.parse(find(objects, "ConfigMap", name).data.values);

export const checksumOf = (objects) =>
  Object.values(find(objects, "Deployment").spec.template.metadata.annotations ?? {})[0];

export function archive(name, files) {
  const entries = Object.entries(under(name, files)).map((
    [path, content],
  ) => [path, typeof content === "string" ? new TextEncoder().encode(content) : content]);
  return pack(new Map(entries));
}

/** A scratch directory whose `repo/` passes for a Git repository. All else is outside that. */
export function checkout(files, outside = {}) {
  const dir = scratch({ "repo/.git/HEAD": "", ...under("repo", files), ...outside });
  const repo = `${dir.path}/repo`;
  const source = (path) => findSources(DISK, [`${repo}/${path}`])[0];
  return Object.assign(dir, {
    repo,
    source,
    link: (path, target) => Deno.symlinkSync(target, `${repo}/${path}`),
    async render(path, options = {}) {
      const { items, results } = await source(path).render(options);
      return {
        objects: items.filter(isApplied).map(({ object }) => object),
        errors: results.filter(({ severity }) => severity === "error").map(formatResult),
      };
    },
  });
}

/** Serves charts, each given by its files. `files` are served as they are. */
export async function startChartRepository(charts, { files = {}, authorization } = {}) {
  const served = { ...files };
  const entries = {};
  for (const { name, version, files } of charts) {
    const file = `${name}-${version}.tgz`;
    served[file] = await archive(name, { ...smallChart(name, { version }), ...files });
    (entries[name] ??= []).push({ apiVersion: "v2", name, version, urls: [file] });
  }
  served["index.yaml"] = writeYaml({ apiVersion: "v1", entries });
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const body = served[new URL(request.url).pathname.slice(1)];
    if (authorization && request.headers.get("authorization") !== authorization) {
      return new Response("", { status: 401 });
    }
    return new Response(body, { status: body ? 200 : 404 });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
