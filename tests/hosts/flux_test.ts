// Flux replaces each ${variable} after precast has run. This is the real `flux build`.
import assert from "node:assert/strict";
import { configMap, deployment, template } from "../snapshot/fixtures.ts";
import { scratch } from "../support/files.ts";
import { kptfile, kptRender, stream } from "../support/kpt.ts";
import { output, PRECAST, precast, testWith } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";

const SETTINGS = `apiVersion: precast.dev/v1alpha1
kind: Precast
metadata:
  name: settings
  annotations: {config.kubernetes.io/local-config: "true"}
spec:
  functions: [snapshot]
  appliedBy: flux
  snapshot: {workloadSelector: {}, workloadMode: copy}
`;

const SOURCES = `apiVersion: v1
kind: ConfigMap
metadata:
  name: script
  namespace: shop
  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}
data: {run.sh: 'ls "\${WORKDIR}/cache"'}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: labelled
  namespace: shop
  labels: {kustomize.toolkit.fluxcd.io/substitute: disabled}
data: {run.sh: 'echo "\${HOME}"'}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: env, namespace: shop}
data: {REGION: "\${region}"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web, envFrom: [{configMapRef: {name: env}}]}]
      volumes: [{name: a, configMap: {name: script}}, {name: b, configMap: {name: labelled}}]
---
apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata:
  name: build
  namespace: shop
  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}
spec:
  volumes: [{name: a, configMap: {name: script}}]
  templates: [{name: main, script: {image: alpine, source: 'cd "\${HOME}"'}}]
`;

async function fluxBuild(dir, region) {
  dir.write({
    "sync.yaml": `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: shop, namespace: flux-system}
spec:
  interval: 5m
  prune: true
  sourceRef: {kind: GitRepository, name: shop}
  postBuild: {substitute: {region: ${region}, UID: "1000"}}
`,
  });
  const args = [
    "build",
    "kustomization",
    "shop",
    "--dry-run",
    "--path=app",
    "--kustomization-file=sync.yaml",
  ];
  return objects(await output("flux", args, { cwd: dir.path }));
}

async function assertSafeUnderFlux(dir) {
  const [east, west] = [await fluxBuild(dir, "east"), await fluxBuild(dir, "west")];
  const content = ({ data, spec }) => data ?? spec.templates;
  const sourceName = ({ metadata }) => metadata.annotations?.["precast.dev/snapshot-of"];

  const copies = east.filter(sourceName);
  assert.deepEqual(copies.map(sourceName).filter((name) => name !== "env").sort(), [
    "build",
    "labelled",
    "script",
    "script",
  ]);
  for (const copy of copies) {
    const source = east.find(({ metadata }) => metadata.name === sourceName(copy));
    assert.deepEqual(content(copy), content(source));
    assert.equal(copy.metadata.annotations["kustomize.toolkit.fluxcd.io/prune"], "disabled");
    assert.equal(copy.metadata.annotations["argocd.argoproj.io/sync-options"], undefined);
  }
  assert.equal(east.filter(({ data }) => data?.["run.sh"] === 'ls "${WORKDIR}/cache"').length, 3);

  // The API server would refuse a change to any of these.
  const sealed = (items) => items.filter(({ immutable }) => immutable);
  assert.deepEqual(sealed(east), sealed(west));
  const [{ envFrom }] =
    west.find(({ kind }) => kind === "Deployment").spec.template.spec.containers;
  assert.equal(
    west.find(({ metadata }) => metadata.name === envFrom[0].configMapRef.name).data.REGION,
    "west",
  );
}

testWith(
  ["flux"],
  "after flux build, each copy that render printed equals its source",
  async () => {
    using dir = scratch({ "src/precast.yaml": SETTINGS, "src/shop.yaml": SOURCES });
    dir.write({ "app/shop.yaml": await output(PRECAST, ["render", "src"], { cwd: dir.path }) });
    await assertSafeUnderFlux(dir);
  },
);

testWith(["flux", "kpt"], "the same holds for a package that kpt rendered in place", async () => {
  using dir = scratch({
    "app/Kptfile": kptfile("{exec: precast, configPath: precast.yaml}"),
    "app/precast.yaml": SETTINGS,
    "app/shop.yaml": SOURCES,
  });
  await kptRender(dir, "app");
  await assertSafeUnderFlux(dir);
});

/** Returns what Flux applies of `sources`, and the messages of their render. */
async function throughFlux(sources, ...flags) {
  using dir = scratch({ "src/precast.yaml": SETTINGS, "src/shop.yaml": sources });
  const { stdout, stderr } = await precast(["render", "src", ...flags], { cwd: dir.path });
  dir.write({ "app/shop.yaml": stdout });
  return { stderr, items: await fluxBuild(dir, "east") };
}

testWith(["flux"], "a name is not cut inside a variable", async () => {
  const name = "the-settings-of-the-checkout-service-in-${region}";
  const { items } = await throughFlux(
    stream(configMap(name), deployment("web", [name])),
    "--set=snapshot.naming=source",
  );
  const { volumes } = items.find(({ kind }) => kind === "Deployment").spec.template.spec;
  assert.match(volumes[0].configMap.name, /-in-east-\w{16}$/);
  assert.ok(items.some(({ metadata }) => metadata.name === volumes[0].configMap.name));
});

testWith(
  ["flux"],
  "a variable in a patch keeps its type, and its template is warned of",
  async () => {
    const podSpecPatch = "securityContext:\n  runAsUser: ${UID}\n  supplementalGroups: [${UID}]\n";
    const { items, stderr } = await throughFlux(stream(template("build", { podSpecPatch })));
    const expected = [{ securityContext: { runAsUser: 1000, supplementalGroups: [1000] } }];
    assert.deepEqual(items.map(({ spec }) => objects(spec.podSpecPatch)), [expected, expected]);
    assertMentions(stderr, "ci/build", "[snapshot/flux-variable]");
  },
);
