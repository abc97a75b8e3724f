// What a user writes inside an injected container stays, or is an error.
import assert from "node:assert/strict";
import { writeYaml } from "../../src/yaml/write.ts";
import { readTree, scratch } from "../support/files.ts";
import { kptfile } from "../support/kpt.ts";
import { output, ROOT, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects, precastConfig, run } from "../support/run.ts";
import {
  agent,
  APP,
  assertAccepted,
  assertRefused,
  injected,
  podOf,
  RECORD,
  render,
  renderIgnoring,
  sidecarOf,
  STUB,
  workload,
} from "./fixtures.ts";

const SPEC = {
  args: ["-v"],
  resources: { limits: { memory: "256Mi" } },
  initContainers: [{ name: "fetch", image: "fetch:1" }],
  secrets: { fluxNinjaExtension: { secretKeyRef: { name: "key" } } },
};

const configVolume = (pod) => podOf(pod).spec.volumes[0].configMap;
const apiKey = (pod) => sidecarOf(pod).env.at(-1).valueFrom.secretKeyRef;
const secret = (name) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name, namespace: "shop" },
});

const ADDITIONS = {
  "resources.limits.cpu": (pod) => sidecarOf(pod).resources.limits.cpu = "2",
  "args": (pod) => sidecarOf(pod).args.push("--debug"),
  "livenessProbe.httpGet.host": (pod) => sidecarOf(pod).livenessProbe.httpGet.host = "a",
  "ports.server.hostPort": (pod) => sidecarOf(pod).ports[0].hostPort = 8080,
  "readOnly": (pod) => sidecarOf(pod).volumeMounts[0].readOnly = true,
  "configMap.optional": (pod) => podOf(pod).spec.volumes[0].configMap.optional = true,
  "initContainers.fetch.tty": (pod) => podOf(pod).spec.initContainers[0].tty = true,
};

const CHANGES = {
  "image": (pod) => sidecarOf(pod).image = "mine",
  "resources.limits.memory": (pod) => sidecarOf(pod).resources.limits.memory = "1Gi",
  "configMap.name": (pod) => configVolume(pod).name = "web-aperture-agent",
  "secretKeyRef.name": (pod) => apiKey(pod).name = "key-v2",
};

function withOlderRecord(object, ...lacking) {
  const record = JSON.parse(object.metadata.annotations[RECORD]);
  for (const key of lacking) delete record[key];
  object.metadata.annotations[RECORD] = JSON.stringify(record);
  return object;
}

Deno.test("an edit of an injected value is an error that names it", async () => {
  for (const source of [workload(), workload({ containers: [APP, STUB] })]) {
    const fresh = await injected(agent(SPEC), source);
    for (const [path, edit] of Object.entries({ ...ADDITIONS, ...CHANGES })) {
      const object = structuredClone(fresh);
      edit(object);
      const items = [agent(SPEC), object, secret("key-v2")];
      assertMentions((await render(items)).errors, "shop/web", `${path};`, "[agent/lost-edit]");
      assert.deepEqual((await renderIgnoring("agent/lost-edit", items)).one("Deployment"), fresh);
      assertMentions((await render([object], { uninject: true })).warnings, "[agent/lost-edit]");
    }
  }
});

Deno.test("so is an edited name in envFrom, which the Agent's entry would override", async () => {
  const source = agent({ extraEnvVarsSecret: "env" });
  const object = await injected(source);
  sidecarOf(object).envFrom[0].secretRef.name = "mine";
  await assertRefused([source, object], "agent/lost-edit", "secret/env");
  await assertAccepted([agent({ extraEnvVarsSecret: "mine" }), object]);
});

Deno.test("a change of the Agent, or a deleted value, is no edit", async () => {
  const object = await injected(agent({ ...SPEC, resources: { limits: { cpu: 1, memory: 1 } } }));
  const secrets = { fluxNinjaExtension: { secretKeyRef: { name: "other" } } };
  for (const spec of [SPEC, { image: { tag: "9" } }, { ...SPEC, secrets, name_override: "new" }]) {
    await assertAccepted([agent(spec), object]);
  }
  await assertAccepted([object], { uninject: true });

  const trimmed = await injected(agent(SPEC));
  delete sidecarOf(trimmed).image;
  assert.deepEqual(await injected(agent(SPEC), trimmed), await injected(agent(SPEC)));
});

Deno.test("a name that snapshot has pinned is no edit", async () => {
  const config = { ...secret("aperture-agent"), kind: "ConfigMap", data: { a: "b" } };
  const snapshot = { workloadSelector: {}, configMapSelector: {}, workloadMode: "copy" };
  const spec = { functions: ["agent", "snapshot"], snapshot };
  const { items, one } = await run(undefined, [agent(), config, workload()], { spec });
  assert.match(configVolume(one("Deployment")).name, /^aperture-agent-./);
  await assertAccepted(items);
  assert.deepEqual((await run(undefined, items, { spec })).items, items);
});

testWith(["kustomize"], "a name that kustomize has changed is no edit", async () => {
  const { one } = await render([agent(SPEC), workload()]);
  using dir = scratch({
    "all.yaml": [one("ConfigMap"), one("Deployment")].map(writeYaml).join("---\n"),
    "kustomization.yaml": writeYaml({
      resources: ["all.yaml"],
      namePrefix: "eu-",
      nameSuffix: "-1",
      secretGenerator: [{ name: "key", namespace: "shop", literals: ["apiKey=test"] }],
    }),
  });
  const built = objects(await output("kustomize", ["build", dir.path]));
  assert.match(apiKey(built.find(({ kind }) => kind === "Deployment")).name, /^eu-key-1-/);
  await assertAccepted([agent(SPEC), ...built]);
  await assertAccepted(built, { uninject: true });
});

Deno.test("a record with no names stays as it is, and an edited name under it warns", async () => {
  const stored = withOlderRecord(await injected(agent(SPEC)), "names");
  assert.deepEqual(await injected(agent(SPEC), stored), stored);
  await assertAccepted([agent({ ...SPEC, image: { tag: "9" } }), stored]);
  CHANGES["secretKeyRef.name"](stored);
  assertMentions((await render([agent(SPEC), stored])).warnings, "secretKeyRef.name;");
});

Deno.test("a field that is taken out of the record is the user's from then on", async () => {
  const object = await injected(agent(SPEC));
  ADDITIONS["resources.limits.cpu"](object);
  const { annotations } = object.metadata;
  annotations[RECORD] = annotations[RECORD].replace(',"resources.limits"', "");
  const { warnings, one } = await render([agent(SPEC), object]);
  assert.deepEqual(sidecarOf(one("Deployment")).resources.limits, { memory: "256Mi", cpu: "2" });
  assert.deepEqual(warnings, []);
});

Deno.test("a record with no digest stays until the sidecar changes, and then any difference warns", async () => {
  const stored = withOlderRecord(await injected(agent(SPEC)), "digest", "names");
  assert.deepEqual(await injected(agent(SPEC), stored), stored);
  const upgraded = agent({ image: { tag: "9" } });
  const { one, warnings } = await render([upgraded, stored]);
  assert.deepEqual(one("Deployment"), await injected(upgraded));
  assertMentions(warnings, "differ from the Agent's", "image");

  for (const [path, edit] of Object.entries({ ...ADDITIONS, ...CHANGES })) {
    const object = structuredClone(stored);
    edit(object);
    assertMentions((await render([agent(SPEC), object])).warnings, `${path};`, "[agent/lost-edit]");
  }
});

/** Renders in place, and gives what kpt printed. */
async function kpt({ path }) {
  const args = ["fn", "render", "--allow-exec", "--truncate-output=false", path];
  const { code, stderr } = await spawn("kpt", args);
  assert.equal(code, 0, stderr);
  return stderr;
}

function edit(dir, file, from, to) {
  const text = dir.read(file);
  assert.notEqual(text.replace(from, to), text);
  dir.write({ [file]: text.replace(from, to) });
}

testWith(["kpt"], "kpt: an edit fails the render, and stays in the file", async () => {
  using dir = scratch(readTree(`${ROOT}/examples/agent`));
  await kpt(dir);
  edit(dir, "stock-sync.yaml", /^( *)memory: 256Mi\n/m, '$&$1cpu: "2"\n');
  edit(dir, "stock-sync.yaml", /(configMap:\s+name:) aperture-agent/, "$1 mine");
  const edited = dir.read("stock-sync.yaml");
  await assert.rejects(kpt(dir), /stock-sync.*resources\.limits\.cpu.*configMap\.name/);
  assert.equal(dir.read("stock-sync.yaml"), edited);
});

testWith(["kpt"], "kpt: comments move with the sidecar, and do not go in silence", async () => {
  const settings = (agent) => ({
    "precast.yaml": writeYaml(precastConfig({ functions: ["agent"], agent })),
  });
  const comments = [
    "# above it",
    "# on its image",
    "# above mine",
    "# beside mine",
    "# on a built-in",
  ];
  for (const initContainers of [undefined, [{ name: "setup", image: "setup:1" }]]) {
    using dir = scratch({
      Kptfile: kptfile("{exec: precast, configPath: precast.yaml}"),
      ...settings({}),
      "agent.yaml": writeYaml(agent()),
      "web.yaml": writeYaml(workload({ initContainers })),
    });
    await kpt(dir);
    edit(dir, "web.yaml", /^( *)- name: aperture-agent\n.*/m, "$1# above it\n$& # on its image");
    edit(dir, "web.yaml", "- name: NODE_NAME", "$& # on a built-in");
    edit(dir, "web.yaml", /^( *) value: "false"\n/m, (line, indent) => {
      const dash = indent.slice(1);
      return `${line}${dash}# above mine\n${dash}- name: MINE\n${dash}  value: x # beside mine\n`;
    });

    for (const [nativeSidecar, list] of [["always", "initContainers"], ["never", "containers"]]) {
      dir.write(settings({ nativeSidecar }));
      assert.doesNotMatch(await kpt(dir), /warning/);
      const text = dir.read("web.yaml");
      assert.equal(podOf(objects(text)[0]).spec[list].at(-1).env[0].name, "MINE");
      assert.deepEqual(text.match(/# .*/g).sort(), comments.toSorted(), text);
      assert.match(text, /# above it\n *- name: aperture-agent\n *image: .* # on its image\n/);
      assert.match(text, /# above mine\n *- name: MINE\n *value: x # beside mine\n/);
      assert.match(text, /NODE_NAME # on a built-in\n/);
    }
    dir.write(settings({ uninject: true }));
    assertMentions(await kpt(dir), "shop/web", "loses 4 comments");
  }
});
