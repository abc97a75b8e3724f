// The plugin on plain directories and kpt packages, and its manifests.
import assert from "node:assert/strict";
import { readTree, scratch } from "../support/files.ts";
import { output, precast, ROOT, testWith } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";
import {
  assertRefused,
  configMap,
  generated,
  isDiscovered,
  PIPELINE,
  PLUGIN,
  titles,
} from "./argocd_server.ts";
import { settings } from "./kustomize_package.ts";

const STEP = settings({ functions: ["step"] });

const kptfile = (...mutators) =>
  JSON.stringify({
    apiVersion: "kpt.dev/v1",
    kind: "Kptfile",
    metadata: { name: "app" },
    pipeline: { mutators },
  });

Deno.test("discovery claims a directory that has settings, even broken ones, and no other", async () => {
  using repo = scratch({
    "plain/settings.yml": `${configMap("a")}---\n${STEP}`,
    "json/settings.json": JSON.stringify(objects(STEP)[0]),
    "broken/precast.yaml": `${STEP}\t: [`,
    "package/Kptfile": kptfile({ exec: "precast step" }),
    "base/kustomization.yaml": "transformers: [config/precast.yaml]",
    "base/config/precast.yaml": STEP,
    "overlay/kustomization.yaml": "resources: [../base]",
    "other/a.yaml": `# kind: Precast\n${configMap("a")}`,
    "other/broken.yaml": "\t: [",
    "other/Kptfile": kptfile({ image: "set-labels:v1" }),
    "other/kustomization.yaml": "resources: [a.yaml, ../missing, ../../..]",
  });
  for (const path of ["plain", "json", "broken", "package", "base", "overlay"]) {
    assert.ok(await isDiscovered(repo.path, path), path);
  }
  for (const path of ["other", "."]) assert.ok(!await isDiscovered(repo.path, path), path);
});

Deno.test("a plain directory gives only what is to be applied, for the destination", async () => {
  using repo = scratch({
    "app/precast.yaml": settings({ functions: ["flink"] }).replace(
      "spec:",
      `spec:\n  flink: {flinkPropertiesOverride: {dir: "gs://{{.Namespace}}"}}`,
    ),
    "app/pipeline.yaml": PIPELINE,
    "app/job.yaml": `apiVersion: precast.dev/v1alpha1
kind: FlinkJob
metadata: {name: totals}
spec: {mainClass: M, jarFiles: [a.jar], image: flink, flinkVersion: "1.20"}`,
  });
  const found = await generated(repo.path, "app");
  assert.deepEqual(titles(found).sort(), ["FlinkCluster/totals", "Pipeline/clicks"]);
  assert.equal(
    found.find(({ kind }) => kind === "FlinkCluster").spec.flinkProperties.dir,
    "gs://shop",
  );
});

Deno.test("a kpt package is rendered with the settings of its Kptfile", async () => {
  using repo = scratch({
    "Kptfile": kptfile({ exec: "precast step", configMap: { workload: "StatefulSet" } }),
    "pipeline.yaml": PIPELINE,
  });
  assert.deepEqual(titles(await generated(repo.path, ".")), ["StatefulSet/clicks-main"]);
});

Deno.test("a Kptfile's other mutators are refused, as they cannot be run", async () => {
  using repo = scratch({ Kptfile: kptfile({ exec: "precast step" }, { exec: "./stamp" }) });
  await assertRefused(repo.path, ".", ["pipeline.mutators[1]", "kpt fn render"]);
});

Deno.test("the functions must be named, in every package", async () => {
  using repo = scratch({
    "plain/precast.yaml": settings({}),
    "plain/pipeline.yaml": PIPELINE,
    "nested/Kptfile": kptfile({ exec: "precast step" }),
    "nested/child/Kptfile": kptfile({ exec: "precast" }),
  });
  await assertRefused(repo.path, "plain", ["precast.yaml", "spec.functions: is required"]);
  await assertRefused(repo.path, "nested", ["child/Kptfile", "functions: is required"]);
});

Deno.test("each announced parameter takes effect, as does any setting by its key", async () => {
  using repo = scratch({
    "precast.yaml": STEP,
    "pipeline.yaml": PIPELINE,
    "job.yaml": `apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: build}
spec: {volumes: [{name: v, configMap: {name: absent}}]}`,
  });
  const given = async (...parameters) => titles(await generated(repo.path, ".", { parameters }));
  const snapshot = { name: "functions", array: ["snapshot"] };
  assert.deepEqual(
    PLUGIN.spec.parameters.static.map(({ name }) => name).slice(0, 4),
    ["functions", "defaultNamespace", "set", "strict"],
  );

  assertMentions(await given(snapshot), "Pipeline/clicks");
  for (
    const parameter of [
      { name: "set", map: { "step.workload": "StatefulSet" } },
      { name: "step", map: { workload: "StatefulSet" } },
      { name: "step.workload", string: "StatefulSet" },
    ]
  ) assertMentions(await given(parameter), "StatefulSet/clicks-main");
  await assertRefused(repo.path, ".", ["defaultNamespace"], {
    parameters: [{ name: "defaultNamespace", string: "Not Valid" }],
  });
  await assertRefused(repo.path, ".", ["warning", "absent"], {
    parameters: [snapshot, { name: "strict", string: "true" }],
  });
});

Deno.test("a parameter is never an option, and a bad one gets a message", async () => {
  using repo = scratch({ "precast.yaml": STEP });
  for (
    const [parameter, ...words] of [
      [{ name: "--allow-exec", string: "true" }, "unknown field"],
      [{ name: "set", map: { "--config": "../other.yaml" } }, "unknown field"],
      [{ name: "strict", string: "yes" }, '"true" or "false"'],
      [{ name: "functions", array: "step" }, "ARGOCD_APP_PARAMETERS[0].array", "must be a list"],
    ]
  ) await assertRefused(repo.path, ".", words, { parameters: [parameter] });
  await assertRefused(repo.path, ".", ["destination namespace"], {
    env: { ARGOCD_APP_NAMESPACE: "--allow-exec" },
  });
});

Deno.test("neither the settings nor a parameter can ask for a synthesizer to be run", async () => {
  using repo = scratch({
    "precast.yaml": settings({ functions: ["synthesis"], synthesis: { run: "local" } }),
    "eno.yaml": `apiVersion: eno.azure.io/v1
kind: Synthesizer
metadata: {name: s}
spec: {image: s, command: [touch, ran]}
---
apiVersion: eno.azure.io/v1
kind: Composition
metadata: {name: c, namespace: shop}
spec: {synthesizer: {name: s}}`,
  });
  const parameters = [{ name: "synthesis.run", string: "local" }];
  await assertRefused(repo.path, ".", ["--allow-exec"], { parameters });
  assert.ok(!("ran" in repo.files()));
});

Deno.test("a plain directory's links and settings cannot lead out of it", async () => {
  using dir = scratch({
    "outside.yaml": configMap("outside"),
    "repo/linked/precast.yaml": STEP,
    "repo/ignoring/precast.yaml": STEP,
    "repo/package/Kptfile": kptfile({ exec: "precast", configPath: "../../outside.yaml" }),
  });
  Deno.symlinkSync("../../outside.yaml", `${dir.path}/repo/linked/a.yaml`);
  Deno.symlinkSync("../../outside.yaml", `${dir.path}/repo/ignoring/.krmignore`);
  await assertRefused(`${dir.path}/repo`, "linked", ["a.yaml", "leads out"]);
  await assertRefused(`${dir.path}/repo`, "ignoring", [".krmignore", "link out"]);
  await assertRefused(`${dir.path}/repo`, "package", ["configPath", "inside the package"]);
});

Deno.test("precast argocd wants one action", async () => {
  for (const args of [[], ["sync"], ["generate", "--allow-exec"], ["generate", "/"]]) {
    assert.equal((await precast(["argocd", ...args])).code, 2, args.join(" "));
  }
});

testWith(["kustomize"], "the component adds the sidecar to the repo server", async () => {
  const component = readTree(`${ROOT}/deploy/argocd`);
  using dir = scratch({
    ...Object.fromEntries(
      Object.entries(component).map(([name, text]) => [`precast/${name}`, text]),
    ),
    "kustomization.yaml": `namespace: argocd
resources: [install.yaml]
components: [precast]
images: [{name: precast, newName: registry.example.com/precast, newTag: "1"}]`,
    "install.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: argocd-repo-server}
spec:
  template:
    spec:
      containers: [{name: argocd-repo-server, image: argocd, volumeMounts: [{name: tmp, mountPath: /tmp}]}]
      volumes: [{name: tmp}, {name: var-files}, {name: plugins}, {name: ssh-known-hosts}]`,
  });
  const built = objects(await output("kustomize", ["build", dir.path]));
  const [config, deployment] = ["ConfigMap", "Deployment"].map((wanted) =>
    built.find(({ kind }) => kind === wanted)
  );
  const { containers: [server, sidecar], volumes } = deployment.spec.template.spec;
  const volumeAt = ({ volumeMounts }, path) =>
    volumes.find(({ name }) => name === volumeMounts.find((it) => it.mountPath === path).name);

  assert.equal(server.image, "argocd");
  assert.equal(sidecar.image, "registry.example.com/precast:1");
  assert.equal(sidecar.securityContext.runAsUser, 999);
  for (const { mountPath } of sidecar.volumeMounts) assert.ok(volumeAt(sidecar, mountPath));
  assert.notEqual(volumeAt(sidecar, "/tmp"), volumeAt(server, "/tmp"));
  assert.equal(
    volumeAt(sidecar, "/home/argocd/cmp-server/config/plugin.yaml").configMap.name,
    config.metadata.name,
  );
  assert.deepEqual(objects(config.data["plugin.yaml"]), [PLUGIN]);
});
