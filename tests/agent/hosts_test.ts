// The function under the real kpt and kustomize.
import assert from "node:assert/strict";
import { writeYaml } from "../../src/yaml/write.ts";
import { readTree, scratch } from "../support/files.ts";
import { output, ROOT, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";
import { agent, podOf, sidecarOf, workload } from "./fixtures.ts";

const example = readTree(`${ROOT}/examples/agent`);

async function kpt({ path }) {
  const args = ["fn", "render", "--allow-exec", "--truncate-output=false", path];
  const { code, stderr } = await spawn("kpt", args);
  assert.equal(code, 0, stderr);
  return stderr;
}

async function kustomize(path) {
  return objects(
    await output("kustomize", ["build", "--enable-alpha-plugins", "--enable-exec", path]),
  );
}

testWith(["kpt"], "kpt: the package follows its Agent, and is restored without it", async () => {
  using dir = scratch(example);
  const upgrade = (text) => text.replace("tag: 2.1.0", "tag: 2.2.0\n  args: [--verbose]");
  using fresh = scratch({ ...example, "agent.yaml": upgrade(example["agent.yaml"]) });
  await Promise.all([kpt(dir), kpt(fresh)]);
  dir.write({ "agent.yaml": upgrade(dir.read("agent.yaml")) });
  await kpt(dir);
  assert.deepEqual(dir.files(), fresh.files());

  dir.remove("agent.yaml");
  await kpt(dir);
  const { "agent.yaml": _, ...rest } = example;
  assert.deepEqual(dir.files(), rest);
});

testWith(["kpt"], "kpt: a subpackage that runs the function keeps to itself", async () => {
  const settings = (functions) => example["precast.yaml"].replace("[agent]", functions);
  using dir = scratch({
    ...example,
    "team/Kptfile": example.Kptfile.replace("name: agent", "name: team"),
    "team/precast.yaml": settings("[agent]"),
    "team/web.yaml": writeYaml(workload()),
    "other/Kptfile": example.Kptfile.replace("name: agent", "name: other"),
    "other/precast.yaml": settings("[agent]"),
    "other/agent.yaml": writeYaml(agent({}, { name: "theirs" })),
  });
  assertMentions(await kpt(dir), "shop/web", "subpackage runs precast itself", '"functions"');
  assert.equal(dir.read("team/web.yaml"), writeYaml(workload()));

  dir.write({ "team/precast.yaml": settings("[synthesis]") });
  await kpt(dir);
  assert.match(sidecarOf(objects(dir.read("team/web.yaml"))[0]).image, /:2\.1\.0$/);
});

testWith(["kustomize"], "kustomize: references survive renaming in any layer", async () => {
  const secrets = { fluxNinjaExtension: { create: true } };
  const generators = {
    secretGenerator: [{ name: "edge-agent-apikey", literals: ["apiKey=test"] }],
    configMapGenerator: [{ name: "aperture-agent", literals: ["aperture-agent.yaml={}"] }],
  };
  const transformers = ["precast.yaml"];
  for (
    const [base, overlay] of [
      [{ transformers }, {}],
      [{}, { transformers }],
      [{ transformers }, { transformers }],
      [{ configMapGenerator: generators.configMapGenerator }, { transformers }],
    ]
  ) {
    using dir = scratch({
      "base/all.yaml": [agent({ secrets }), workload()].map(writeYaml).join("---\n"),
      "base/precast.yaml": example["precast.yaml"],
      "base/kustomization.yaml": writeYaml({
        resources: ["all.yaml"],
        namespace: "shop",
        namePrefix: "a-",
        secretGenerator: generators.secretGenerator,
        ...base,
      }),
      "eu/precast.yaml": example["precast.yaml"],
      "eu/kustomization.yaml": writeYaml({
        resources: ["../base"],
        namespace: "eu",
        nameSuffix: "-eu",
        ...overlay,
      }),
    });
    const built = await kustomize(`${dir.path}/eu`);
    const namesOf = (kind) =>
      built.filter((object) => object.kind === kind && object.metadata.namespace === "eu")
        .map(({ metadata }) => metadata.name);
    const web = built.find(({ kind }) => kind === "Deployment");
    assert.deepEqual(namesOf("ConfigMap"), [podOf(web).spec.volumes[0].configMap.name]);
    assert.deepEqual(namesOf("Secret"), [sidecarOf(web).env.at(-1).valueFrom.secretKeyRef.name]);
  }
});
