// What users have stored with an earlier release must open in this one. See tests/fixtures.
import assert from "node:assert/strict";
import { withoutAnnotation } from "../../src/kube/metadata.ts";
import { writeYaml } from "../../src/yaml/write.ts";
import { readTree, scratch } from "../support/files.ts";
import { kptRender, objectsIn } from "../support/kpt.ts";
import { precast, ROOT, testWith } from "../support/process.ts";
import { assertMentions, objects, sortObjects } from "../support/run.ts";

/** With the settings that the changelog tells users to add. */
const upgraded = (text) =>
  text.replace(
    /^ {2}snapshot:\n/m,
    "$&    workloadMode: copy\n    pin: true\n    pinSources: false\n",
  );

function fixture(path) {
  const files = Object.entries(readTree(`${ROOT}/tests/fixtures/${path}`));
  return Object.fromEntries(
    files.map(([name, text]) => [name.replace("_Kptfile", "Kptfile"), upgraded(text)]),
  );
}

const generatedNames = (items) =>
  items.filter(({ metadata }) => metadata.annotations?.["precast.dev/generated-by"])
    .map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort();

/** Deleting one of these is what undoes step, flink and synthesis. */
const DELETED_KINDS = ["Pipeline", "FlinkJob", "Composition", "Symphony"];

const UNDO = {
  agent: { uninject: true },
  snapshot: { templateSelector: { matchLabels: { nothing: "has-this" } } },
};

function withUndoSettings(files) {
  return Object.fromEntries(
    Object.entries(files).map(([name, text]) => {
      if (name.endsWith("Kptfile")) return [name, text];
      const kept = objects(text).filter(({ kind }) => !DELETED_KINDS.includes(kind)).map((object) =>
        object.kind === "Precast"
          ? { ...object, spec: { ...object.spec, ...UNDO } }
          : withoutAnnotation(object, "precast.dev/snapshot")
      );
      return [name, kept.map(writeYaml).join("---\n")];
    }),
  );
}

for (const name of ["v1/platform", "v1/nested"]) {
  const [sources, rendered] = [fixture(`${name}/sources`), fixture(`${name}/rendered`)];

  Deno.test(`${name} passes check`, async () => {
    using dir = scratch(rendered);
    const { code, stderr } = await precast(["check", "--strict"], { cwd: dir.path });
    assertMentions(stderr, /^ok: .*compared \d packages? rendered in place/);
    assert.equal(code, 0);
  });

  Deno.test(`${name} gets the names that it has stored, from its sources alone`, async () => {
    using dir = scratch(sources);
    const { stdout } = await precast(["render"], { cwd: dir.path });
    const stored = generatedNames(objectsIn(rendered));
    assert.ok(stored.some((title) => title.includes("tpl-")));
    assert.deepEqual(generatedNames(objects(stdout)), stored);
  });

  testWith(["kpt"], `${name} is unchanged by a render, and can be undone`, async () => {
    using dir = scratch(rendered);
    assert.deepEqual(await kptRender(dir), rendered);
    dir.write(withUndoSettings(rendered));
    assert.deepEqual(
      sortObjects(objectsIn(await kptRender(dir))),
      sortObjects(objectsIn(withUndoSettings(sources))),
    );
  });
}
