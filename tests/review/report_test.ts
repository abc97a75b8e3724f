// What a report shows once, and what it says first.
import assert from "node:assert/strict";
import { setIn } from "../../src/data/path.ts";
import { writeJsonReport } from "../../src/review/report/json.ts";
import { writeMarkdown } from "../../src/review/report/markdown.ts";
import { writeText } from "../../src/review/report/terminal.ts";
import { configMap, edits, headlines, object, reviewOf, section, workload } from "./support.ts";

const report = (versions) => ({ stdout: writeText(reviewOf(versions), false) });
const single = (before, after) => report({ ".": [before, after] });
const inNamespace = (namespace) => (each) => setIn(each, ["metadata", "namespace"], namespace);

Deno.test("a chart's version bump is one edit, and a real edit beside it stands out", () => {
  const version = (number, replicas) =>
    Array.from({ length: 30 }, (_, i) => {
      const labels = { version: number };
      const metadata = { labels, annotations: { "checksum/cm": `sum-${number}-${i}` } };
      const web = workload("Deployment", `web-${i}`, {}, { replicas: i === 7 ? replicas : 1 });
      return [
        object("v1", "Service", `web-${i}`, { metadata: { labels } }),
        setIn(
          setIn(web, ["metadata", "labels"], labels),
          ["spec", "template", "metadata"],
          metadata,
        ),
      ];
    }).flat();
  const result = single(version("v1", 1), version("v2", 3));
  assert.deepEqual(headlines(result), [
    "~ Deployment ci/web-7",
    "~ 30 objects (30 Deployment)",
    "~ 60 objects (30 Service, 30 Deployment)",
  ]);
  assert.deepEqual(edits(result), [
    "-  replicas: 1",
    "+  replicas: 3",
    "-version: v1",
    "+version: v2",
  ]);
  assert.match(
    result.stdout,
    /@@ metadata.labels.version, spec.template.metadata.labels.version @@/,
  );
});

Deno.test("an image bump is shown once for all overlays, and different bumps are not", () => {
  const web = (env, image) =>
    [workload("Deployment", "web", { containers: [{ name: "a", image }] })].map(inNamespace(env));
  const bump = (env, image) => [web(env, "web:1"), web(env, image)];
  const versions = { a: bump("a", "web:2"), b: bump("b", "web:2"), c: bump("c", "web:3") };
  const result = report(versions);
  assert.deepEqual(headlines(result), ["~ Deployment c/web in c", "~ Deployment web in a, b"]);
  assert.deepEqual(section(result, "Will roll"), ["Deployment web in a, b, c"]);
  assert.equal(writeMarkdown(reviewOf(versions)).split("web:2").length, 2);
  const { environments } = JSON.parse(writeJsonReport(reviewOf(versions)));
  assert.deepEqual(environments.map(({ changes }) => changes[0].hunks.length), [1, 1, 1]);
});

Deno.test("an object that a base adds is shown whole once", () => {
  const added = (env, level) => [[], [inNamespace(env)(configMap("a", { level, size: "big" }))]];
  const result = report({ a: added("a", "low"), b: added("b", "low"), c: added("c", "high") });
  assert.deepEqual(headlines(result), [
    "+ ConfigMap a in a, b",
    "+ ConfigMap c/a in c (like ConfigMap a/a in a, but for these lines)",
  ]);
  assert.deepEqual(edits(result).slice(-2), ["-  level: low", "+  level: high"]);
});

Deno.test("a new definition is shown without its schema", () => {
  const versions = [{ name: "v1", schema: { openAPIV3Schema: { type: "object" } }, served: true }];
  const definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "a", {
    spec: { versions },
  });
  assert.deepEqual(edits(single([], [definition])).slice(-3), [
    "+  - name: v1",
    "+    schema: (left out here; JSON has it)",
    "+    served: true",
  ]);
});

Deno.test("broken and stale workloads lead every report", () => {
  const reading = (name, key) =>
    workload("Deployment", name, {
      containers: [{ env: [{ name: "A", valueFrom: { configMapKeyRef: { name: "a", key } } }] }],
    });
  const version = (data) => [configMap("a", data), reading("kept", "x"), reading("lost", "z")];
  const review = reviewOf({ ".": [version({ x: "1", z: "1" }), version({ x: "2" })] });
  for (const text of [writeText(review, false), writeMarkdown(review).replaceAll("`", "")]) {
    const [, broken, lost, stale, kept] = text.split(/\n+/);
    assert.match(`${broken}${lost}`, /\(broken\).*Deployment ci\/lost: reads z of ConfigMap a; \w/);
    assert.match(`${stale}${kept}`, /\(stale\).*Deployment ci\/kept: reads x of ConfigMap a; \w/);
  }
  const [{ readers }] = JSON.parse(writeJsonReport(review)).environments;
  assert.deepEqual({ ...readers[1], cure: typeof readers[1].cure }, {
    apiVersion: "apps/v1",
    kind: "Deployment",
    namespace: "ci",
    name: "kept",
    source: { apiVersion: "v1", kind: "ConfigMap", namespace: "ci", name: "a" },
    keys: ["x"],
    effect: "stale",
    cure: "string",
  });
});

Deno.test("objects are paired as the cluster knows them", () => {
  const definition = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "as.a.io", {
    spec: { group: "a.io", names: { kind: "A" }, scope: "Cluster" },
  });
  const signs = (each, from, to) => {
    const version = (namespace) => [definition, inNamespace(namespace)(each)];
    return headlines(single(version(from), version(to))).map((line) => line[0]).join("");
  };
  assert.equal(signs(object("rbac.authorization.k8s.io/v1", "ClusterRole", "a"), "ci", null), "~");
  assert.equal(signs(object("a.io/v1", "A", "a"), "ci", "prod"), "~");
  assert.equal(signs(configMap("a", {}), null, "default"), "~");
  assert.equal(signs(configMap("a", {}), "ci", "prod"), "+-");
});

Deno.test("a hook that is made anew is not refused", () => {
  const isRefused = (annotations) => {
    const job = (image) => [object("batch/v1", "Job", "a", {
      metadata: { annotations },
      spec: { template: { spec: { containers: [{ name: "a", image }] } } },
    })];
    return section(single(job("a:1"), job("a:2")), "Cannot be updated").length > 0;
  };
  const [helm, argo] = ["helm.sh/hook", "argocd.argoproj.io/hook"];
  assert.ok(!isRefused({ [helm]: "pre-upgrade" }));
  assert.ok(!isRefused({ [argo]: "PreSync", [`${argo}-delete-policy`]: "HookSucceeded" }));
  assert.ok(isRefused({ [helm]: "pre-upgrade", [`${helm}-delete-policy`]: "hook-failed" }));
  assert.ok(isRefused({}));
});
