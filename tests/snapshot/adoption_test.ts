// The settings by which runs keep their names: naming, pinSources and external.
import assert from "node:assert/strict";
import { frozenNamesIn, isGeneratedName } from "../../src/functions/snapshot/core/names.ts";
import { writeYaml } from "../../src/yaml/write.ts";
import { scratch } from "../support/files.ts";
import { kptfile, kptRender, objectsIn } from "../support/kpt.ts";
import { output, PRECAST, precast, testWith } from "../support/process.ts";
import { assertMentions, objects, precastConfig, sortObjects } from "../support/run.ts";
import {
  calling,
  configMap,
  cron,
  deployment,
  LOCAL,
  mounting,
  note,
  PIN_REFERRERS,
  render,
  replacing,
  template,
} from "./fixtures.ts";

const LABEL = "precast.dev/snapshot-of";
const patch = (name) => `# settings\nvolumes:\n- name: env\n  configMap: {name: ${name}}\n`;
const sources = [
  template("build", { ...mounting("scripts"), ...calling("lib", "build") }),
  template("lib", { podSpecPatch: patch("env"), ...calling("build") }),
  configMap("scripts"),
  configMap("env"),
  cron("nightly", "build"),
];

Deno.test("naming: source puts the source's name before the hash, and in a label", async () => {
  const own = { workflowMetadata: { labels: { team: "a" } } };
  const items = [...sources, template("own", own), deployment("web", ["web"]), configMap("web")];
  const { of, one } = await render(items, { settings: { naming: "source" } });
  for (const source of ["build", "lib", "scripts", "env", "web"]) {
    assert.match(of(source).metadata.name, new RegExp(`^${source}-[a-z2-7]{16}$`));
    assert.deepEqual(of(source).metadata.labels, { [LABEL]: source });
  }
  assert.deepEqual(of("build").spec.workflowMetadata, { labels: { [LABEL]: "build" } });
  assert.deepEqual(of("own").spec.workflowMetadata, { labels: { team: "a", [LABEL]: "own" } });
  assert.deepEqual(one("WorkflowTemplate", "own").spec, own);
  assert.deepEqual(one("CronWorkflow").spec, cron("", of("build").metadata.name).spec);
});

Deno.test("long names are cut to fit a label, and stay apart", async () => {
  const [a, b] = ["a", "b"].map((end) => `${"x".repeat(45)}.${"y".repeat(16)}-${end}`);
  const { items } = await render([
    ...[a, b].flatMap((name) => [template(name, mounting(a, b)), configMap(name)]),
    deployment("web", [a, b]),
  ], { settings: { naming: "source" } });
  const outputs = items.filter((item) => note(item, "snapshot-of")).map(({ metadata }) => metadata);
  assert.equal(new Set(outputs.map(({ name }) => name)).size, 4);
  for (const { name, labels } of outputs) {
    assert.match(name, /^x{45}-[a-z2-7]{16}$/);
    assert.equal(labels[LABEL], a.slice(0, 62));
  }
});

Deno.test("naming: source refuses a workflowMetadata that it would have to overwrite", async () => {
  const items = [template("t", { workflowMetadata: { labels: ["a"] } })];
  const { errors } = await render(items, { settings: { naming: "source" } });
  assertMentions(errors, "ci/t", "spec.workflowMetadata.labels", "must be a map");
});

Deno.test("generated names of both styles are recognised, alone and in text", async () => {
  for (const naming of ["hash", "source"]) {
    const { of } = await render(sources, { settings: { naming } });
    for (const { metadata: { name } } of [of("build"), of("scripts")]) {
      assert.ok(isGeneratedName(name));
      for (const text of [name, `--from wt/${name} -w`, `a\\n${name}`, `\${T:-${name}}`]) {
        assert.ok(frozenNamesIn(text).has(name), text);
      }
    }
  }
  assert.ok(!isGeneratedName("build"));
  assert.deepEqual(frozenNamesIn("argo submit --from workflowtemplate/build"), new Set());
});

Deno.test("pinSources points live templates at what is frozen, and changes no output", async () => {
  const plain = await render(sources, { settings: { pin: false } });
  const { of, one } = await render(sources, { settings: { pin: false, pinSources: true } });
  const frozen = (source) => of(source).metadata.name;
  for (const source of ["build", "lib", "scripts", "env"]) {
    assert.deepEqual(of(source), plain.of(source));
  }
  assert.deepEqual(one("WorkflowTemplate", "build").spec, of("build").spec);
  assert.deepEqual(one("WorkflowTemplate", "lib").spec, {
    podSpecPatch: patch(frozen("env")),
    ...calling(frozen("build")),
  });
  assert.deepEqual(JSON.parse(note(one("WorkflowTemplate", "lib"), "pins")), {
    [frozen("env")]: "env",
    [frozen("build")]: "build",
  });
  assert.deepEqual(one("CronWorkflow"), sources.at(-1));
});

Deno.test("with pinSources, a render after an edit equals a fresh one", async () => {
  const options = { settings: { pinSources: true } };
  const edit = (items) => replacing(items, configMap("env", { k: "new" }));
  const { items } = await render(sources, options);
  assert.deepEqual(
    (await render(edit(items), options)).items,
    (await render(edit(sources), options)).items,
  );
});

Deno.test("a pinned patch keeps its style, and gets its text back", async () => {
  for (
    const style of [
      (name) => `{"volumes":[{"configMap":{"name":"${name}"}}]}`,
      (name) => `{\n  "configMap": { "name": "${name}" },\n  "a": {{p}}\n}\n`,
      (name) => `env:\n  - configMapRef:\n      name: '${name}' # env\n  - a: "{{p}}"`,
      (name) => `configMap: {name: ${name}}\r\na: 1\r\n`,
    ]
  ) {
    const items = [template("t", { podSpecPatch: style("env") }), configMap("env")];
    const pinned = await render(items, { settings: { pinSources: true } });
    const written = ({ one }) => one("WorkflowTemplate", "t").spec.podSpecPatch;
    assert.equal(written(pinned), style(pinned.of("env").metadata.name));
    assert.equal(written(await render(pinned.items)), style("env"));
  }
});

Deno.test("external quiets what it lists, and nothing else", async () => {
  const items = [
    template("t", { ...mounting("ca", "other"), ...calling("lib", "ca") }),
    deployment("web", ["ca", "there"]),
  ];
  const external = [
    "ConfigMap/ca",
    "WorkflowTemplate/ci/lib",
    "ConfigMap/shop/there",
    "Secret/other",
  ];
  const { errors } = await render(items, { settings: { external, onMissing: "error" } });
  assert.deepEqual(errors.map((line) => /(\w+ \S+) is not in the input/.exec(line)[1]), [
    "ConfigMap ci/other",
    "WorkflowTemplate ci/ca",
    "ConfigMap ci/there",
  ]);
  for (const entry of ["ca", "configmap/ca", "Pod/a", "ConfigMap/", "ConfigMap/a/b/c"]) {
    const { errors } = await render([], { settings: { external: [entry] } });
    assertMentions(errors, "external[0]", "Kind/name");
  }
});

const stream = (items) => items.map((item) => writeYaml(item)).join("---\n");
const FUNCTION = { "config.kubernetes.io/function": "exec: {path: precast}" };
const settingsFile = (snapshot) => ({
  "precast.yaml": writeYaml({
    ...precastConfig({ functions: ["snapshot"], snapshot: { ...PIN_REFERRERS, ...snapshot } }),
    metadata: { name: "settings", annotations: { ...LOCAL, ...FUNCTION } },
  }),
});

/** Each renders a directory, so that the next render starts from its output. */
const HOSTS = {
  async kpt(dir) {
    dir.write({ Kptfile: kptfile("{exec: precast, configPath: precast.yaml}") });
    return objectsIn(await kptRender(dir)).filter(({ kind }) => kind !== "Precast");
  },
  async kustomize(dir) {
    dir.write({ "kustomization.yaml": "resources: [app.yaml]\ntransformers: [precast.yaml]\n" });
    const args = ["build", "--enable-alpha-plugins", "--enable-exec", dir.path];
    dir.write({ "app.yaml": await output("kustomize", args) });
    return objects(dir.read("app.yaml"));
  },
  async render(dir) {
    dir.write({ "app.yaml": await output(PRECAST, ["render", "--strict", dir.path]) });
    return objects(dir.read("app.yaml"));
  },
};

for (const [host, renderIn] of Object.entries(HOSTS)) {
  const programs = host === "render" ? [] : [host];
  testWith(
    programs,
    `under ${host}, the settings hold, settle and can be switched off`,
    async () => {
      // Each render fails unless `external` is heeded.
      const base = { onMissing: "error", external: ["ConfigMap/ca"] };
      const items = [...sources, template("other", mounting("ca"))];
      using dir = scratch({ "app.yaml": stream(items) });
      const renderWith = async (settings) => {
        dir.write(settingsFile(settings));
        assert.deepEqual(
          sortObjects(await renderIn(dir)),
          sortObjects((await render(items, { settings })).items),
        );
        return dir.files();
      };

      const recommended = { ...base, pinSources: true, pin: false, naming: "source" };
      const files = await renderWith(recommended);
      assert.match(files["app.yaml"], /configMap: \{name: env-[a-z2-7]{16}\}/);
      assert.deepEqual(await renderWith(recommended), files);
      await renderWith({ ...recommended, naming: "hash" });
      const undone = await renderWith({ ...base, templateSelector: { matchLabels: { no: "ne" } } });
      if (host === "kpt") assert.equal(undone["app.yaml"], stream(items));
      await assert.rejects(renderWith({ onMissing: "error" }), /ci\/ca is not in the input/);
    },
  );
}

Deno.test("diff follows a change through names of the source style", async () => {
  const tree = (items) => ({ "app.yaml": stream(items), ...settingsFile({ naming: "source" }) });
  const items = [template("build", mounting("a", "act")), configMap("a"), configMap("act")];
  using before = scratch(tree(items));
  using after = scratch(tree(replacing(items, configMap("act", { k: "new" }))));
  const { stdout } = await precast(["diff", before.path, after.path]);
  assertMentions(stdout, "new version", "ci/act (act-", "ci/build (build-");
  assertMentions(stdout, "3 objects: 1 changed, 2 new versions");
});
