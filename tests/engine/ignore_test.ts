import assert from "node:assert/strict";
import { defineFunction, toKrmFunction } from "../../src/library/define.ts";
import { parseYaml } from "../../src/yaml/read.ts";
import { writeYaml } from "../../src/yaml/write.ts";
import { scratch } from "../support/files.ts";
import { precast } from "../support/process.ts";
import { answer, assertMentions, precastConfig, resourceList, run } from "../support/run.ts";
import * as z from "zod/mini";

const MISSING = "snapshot/missing-reference";

const pod = (name, ignore?) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, annotations: { "precast.dev/snapshot": "true", "precast.dev/ignore": ignore } },
  spec: { volumes: [{ name: "ca", configMap: { name: "ca" } }] },
});

Deno.test("a warning has its code at the end of its line, and as a tag", async () => {
  const { warnings, text } = await run("snapshot", [pod("a")]);
  assertMentions(warnings, /stays live \[snapshot\/missing-reference\]$/);
  assert.deepEqual(parseYaml(text).results.map(({ tags }) => tags), [{ code: MISSING }]);
});

Deno.test("the setting ignores a code everywhere, and the annotation on one object", async () => {
  const warned = async (items, ignore?) =>
    (await run("snapshot", items, { spec: { ignore } })).warnings.map((line) =>
      /Pod (\w)/.exec(line)[1]
    );
  assert.deepEqual(await warned([pod("a"), pod("b")], [MISSING]), []);
  assert.deepEqual(await warned([pod("a"), pod("b")], ["input/empty"]), ["a", "b"]);
  assert.deepEqual(await warned([pod("a", `input/empty, ${MISSING}`), pod("b", "input/empty")]), [
    "b",
  ]);
});

Deno.test("an error cannot be ignored, and an unknown code is one", async () => {
  const strict = await run("snapshot", [pod("a", MISSING)], { settings: { onMissing: "error" } });
  assertMentions(strict.errors, "is not in the input");
  const typo = "snapshot/missing-refrence";
  for (const [items, spec] of [[[pod("a", typo)], {}], [[], { ignore: [typo] }]]) {
    assertMentions((await run("snapshot", items, { spec })).errors, `did you mean "${MISSING}"?`);
  }
});

Deno.test("what a host warns of can be ignored too, which satisfies --strict", async () => {
  const service = writeYaml({ apiVersion: "v1", kind: "Service", metadata: { name: "web" } });
  using dir = scratch({ "a.yaml": service, "b.yaml": service });
  const check = () => precast(["check", "--strict"], { cwd: dir.path });
  assertMentions((await check()).stderr, "[input/repeated-object]");
  dir.write({ "precast.yaml": writeYaml(precastConfig({ ignore: ["input/repeated-object"] })) });
  assert.equal((await check()).code, 0);
});

Deno.test("a function of the user's own can have the name or a setting called ignore", async () => {
  const fn = toKrmFunction(defineFunction({
    name: "ignore",
    settings: { appliedBy: z.string() },
    run: ({ settings, info }) => info(undefined, settings.appliedBy),
  }));
  const config = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "c" },
    data: { appliedBy: "hand" },
  };
  const { infos } = await answer(resourceList([], config), { functions: [fn], command: "ignore" });
  assert.deepEqual(infos, ["info: ConfigMap c: ignore: hand"]);
});
