// Which program stands in for a Synthesizer's image, where it runs, and for how long.
import assert from "node:assert/strict";
import { writeYaml } from "../../src/yaml/write.ts";
import { scratch } from "../support/files.ts";
import { kptfile, kptRender, objectsIn } from "../support/kpt.ts";
import { output, precast, testWith } from "../support/process.ts";
import { assertMentions, objects, precastConfig } from "../support/run.ts";
import { composition, LOCAL_CONFIG, names, render, synthesizer } from "./fixtures.ts";

const pair = (name, spec = {}) => [
  synthesizer({ image: `${name}:1`, ...spec }, { name }),
  composition({ synthesizer: { name } }, { name }),
];

/** Also gives the requests to run a program. */
async function plan(items, settings = {}) {
  const requests = [];
  const exec = (request) => (requests.push(request), Promise.resolve("{}"));
  return { ...await render(items, { run: "local", ...settings }, { exec }), requests };
}

Deno.test("two images with the default command are an error, and nothing runs", async () => {
  const cases = [
    [{}, {}],
    [{ command: ["synthesize"] }, {}],
    [{}, { web: { directory: "a" }, db: { directory: "a" } }],
  ];
  for (const [spec, programs] of cases) {
    const { errors, requests } = await plan([...pair("web"), ...pair("db", spec)], { programs });
    assertMentions(errors, "Synthesizer db", '"web"', "synthesis.programs");
    assert.deepEqual(requests, []);
  }
});

Deno.test("Synthesizers that are told apart, or have one image, all run", async () => {
  const cases = [
    [{ image: "web:1" }, {}],
    [{ command: ["make-db"] }, {}],
    [{}, { db: { command: ["synthesize"] } }],
    [{}, { web: { directory: "a" }, db: { directory: "b" } }],
  ];
  for (const [spec, programs] of cases) {
    const idle = synthesizer({}, { name: "idle" });
    const result = await plan([...pair("web"), ...pair("db", spec), idle], { programs });
    assert.deepEqual([result.errors, result.warnings, result.requests.length], [[], [], 2]);
  }
});

Deno.test("a program that no Synthesizer has is a warning", async () => {
  const { warnings } = await plan(pair("postgres"), { programs: { postgress: {} } });
  assertMentions(warnings, "programs.postgress", 'did you mean "postgres"');
});

Deno.test("an execTimeout applies only if it is written", async () => {
  const timeout = async (spec, settings?) =>
    (await plan(pair("web", spec), settings)).requests[0].timeoutMs;
  assert.equal(await timeout({}), 300_000);
  assert.equal(await timeout({}, { timeout: "20m" }), 1_200_000);
  assert.equal(await timeout({ execTimeout: "10s" }, { timeout: "20m" }), 10_000);
  for (const timeout of ["0s", "-1s", "5", 5]) {
    assertMentions((await plan(pair("web"), { timeout })).errors, "synthesis.timeout");
  }
});

/** A package in `app/` whose two programs each print a file of their own directory. */
function twoPrograms(settingsFile, up) {
  const settings = precastConfig({
    functions: ["synthesis"],
    synthesis: {
      run: "local",
      programs: {
        web: { command: ["./print"], directory: `${up}web` },
        db: { directory: `${up}db` },
      },
    },
  });
  settings.metadata.annotations = {
    [LOCAL_CONFIG]: "true",
    "config.kubernetes.io/function": "exec: {path: precast, args: [--allow-exec]}",
  };
  const list = (name) =>
    JSON.stringify({ items: [{ apiVersion: "v1", kind: "Secret", metadata: { name } }] });
  const dir = scratch({
    "app/Kptfile": kptfile(`{exec: precast --allow-exec, configPath: ${settingsFile}}`),
    [`app/${settingsFile}`]: writeYaml(settings),
    "app/all.yaml": [...pair("web"), ...pair("db", { command: ["cat", "list"] })].map(writeYaml)
      .join("---\n"),
    "web/print": "#!/bin/sh\ncat list\n",
    "web/list": list("of-web"),
    "db/list": list("of-db"),
  });
  Deno.chmodSync(`${dir.path}/web/print`, 0o755);
  return dir;
}

const assertBothRan = (items) =>
  assert.deepEqual(names(items.filter(({ kind }) => kind === "Secret")).sort(), [
    "of-db",
    "of-web",
  ]);

Deno.test("precast render starts a directory at the settings file", async () => {
  using dir = twoPrograms("config/precast.yaml", "../../");
  const render = (...args) => precast(["render", "--allow-exec", ...args], { cwd: dir.path });
  assertBothRan(objects((await render("app")).stdout));
  const config = `${dir.path}/app/config/precast.yaml`;
  assertBothRan(objects((await render("--config", config, "app/all.yaml")).stdout));

  dir.remove("web/print");
  dir.remove("db");
  const { stderr } = await render("app");
  assertMentions(stderr, '"./print"', "no such file", "the directory that the settings give");
  assertMentions(stderr, '"cat"', "directory", "does not exist");
});

testWith(["kpt"], "kpt starts a directory at the settings file, wherever it is run", async () => {
  using dir = twoPrograms("config/precast.yaml", "../../");
  assertBothRan(objectsIn(await kptRender(dir, "app")));

  // As a subpackage, with its settings in its Kptfile.
  const { programs } = objects(dir.read("app/config/precast.yaml"))[0].spec.synthesis;
  const configMap = {
    run: "local",
    programs: JSON.stringify(programs).replaceAll("../../", "../"),
  };
  dir.remove("app/config");
  dir.remove("app/all.synthesis.precast.yaml");
  dir.write({
    "Kptfile": kptfile("{exec: precast agent --allow-exec}"),
    "app/Kptfile": kptfile(JSON.stringify({ exec: "precast synthesis --allow-exec", configMap })),
  });
  await output("kpt", ["fn", "render", "--allow-exec", dir.path], { cwd: `${dir.path}/db` });
  assertBothRan(objectsIn(dir.files()));
});

testWith(["kustomize"], "so does precast render, when it builds a kustomization", async () => {
  using dir = twoPrograms("config/precast.yaml", "../../");
  dir.remove("app/Kptfile");
  dir.write({
    "app/kustomization.yaml": "resources: [all.yaml]\ntransformers: [config/precast.yaml]\n",
  });
  assertBothRan(
    objects(await output("precast", ["render", "--allow-exec"], { cwd: `${dir.path}/app` })),
  );
});

testWith(["kustomize"], "kustomize starts it at the kustomization, and may rename", async () => {
  using dir = twoPrograms("config/precast.yaml", "../");
  dir.write({
    "app/kustomization.yaml": writeYaml({
      resources: ["all.yaml"],
      namePrefix: "eu-",
      transformers: ["config/precast.yaml"],
    }),
  });
  const args = ["build", "--enable-alpha-plugins", "--enable-exec", "app"];
  assertBothRan(objects(await output("kustomize", args, { cwd: dir.path })));
});
