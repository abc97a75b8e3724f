// Plants secrets in many places and encodings, and looks for them in all that the commands print.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { writeYaml } from "../../src/yaml/write.ts";
import { scratch } from "../support/files.ts";
import { precast, testWith } from "../support/process.ts";
import { base64, configMap, ENCODINGS, KEEPERS, object, REPEATERS } from "./support.ts";

const oneOf = (table) => fc.constantFrom(...Object.keys(table));
const word = fc.stringMatching(/^[G-Z][g-z]\d[a-zA-Z0-9]{9}$/);
const symbols = fc.string({ unit: fc.constantFrom(..."%+&<=/:@é-_"), maxLength: 2 });
const value = fc.tuple(word, symbols, word).map((parts) => parts.join(""));

/** A command takes long to start, so each run of one is given many secrets. */
const plantings = fc.array(
  fc.record({
    old: value,
    new: value,
    keeper: oneOf(KEEPERS),
    encoding: oneOf(ENCODINGS),
    repeater: oneOf(REPEATERS),
  }),
  { minLength: 120, maxLength: 120 },
);

const RUNS = { seed: 1, numRuns: 1, endOnFailure: true };

const stream = (objects) => objects.map(writeYaml).join("---\n");
const numbered = (object, i) => ({
  ...object,
  metadata: { ...object.metadata, name: `${object.metadata.name}-${i}` },
});

/** Pieces of the value that would show in any of the encodings, at any alignment. */
function traces(secret) {
  const piece = secret.slice(0, 12);
  const aligned = [0, 1, 2].map((skip) => base64(piece.slice(skip, skip + 9)));
  const whole = ["hexadecimal", "percent, every byte"].map((name) => ENCODINGS[name](piece));
  return [piece, secret.slice(-12), ...aligned, ...whole];
}

async function assertHidden(secrets, dir, args, code) {
  const ran = await precast(args, { cwd: dir.path });
  const printed = ran.stdout + ran.stderr;
  assert.equal(ran.code, code, ran.stderr);
  const leaks = secrets.flatMap(traces).filter((trace) => printed.includes(trace));
  const lines = printed.split("\n").filter((line) => leaks.some((leak) => line.includes(leak)));
  assert.deepEqual(lines, [], args.join(" "));
  assert.match(printed, /hidden/, args.join(" "));
  return ran.stdout;
}

Deno.test("no format of diff shows a planted secret", async () => {
  await fc.assert(
    fc.asyncProperty(plantings, async (all) => {
      const version = (side) =>
        stream(all.flatMap((each, i) =>
          [
            KEEPERS[each.keeper](each[side]),
            REPEATERS[each.repeater](ENCODINGS[each.encoding](each[side])),
            configMap(`named-${each[side]}`, {}),
          ].map((object) => numbered(object, i))
        ));
      using dir = scratch({ "old.yaml": version("old"), "new.yaml": version("new") });
      const secrets = all.flatMap((each) => [each.old, each.new]);
      const diff = (format) =>
        assertHidden(secrets, dir, ["diff", "-o", format, "old.yaml", "new.yaml"], 1);
      await diff("text");
      await diff("markdown");
      const { environments: [{ changes }] } = JSON.parse(await diff("json"));
      const changed = changes.filter(({ action }) => action === "changed");
      assert.equal(changed.length, 2 * all.length);
      assert.deepEqual(changed.filter(({ hunks, fields }) => !hunks.length || !fields.length), []);
    }),
    { ...RUNS, numRuns: 2 },
  );
});

const pipeline = (name, step) =>
  object("dataflow.argoproj.io/v1alpha1", "Pipeline", name, { spec: { steps: [step] } });

const SETTINGS = object("precast.dev/v1alpha1", "Precast", "settings", {
  spec: { functions: ["step"] },
});

/** Each returns an object about which there is an error that quotes the text. */
const FAULTS = [
  (text) => pipeline("field", { name: "a", cat: {}, [text]: 1 }),
  (text) => pipeline("word", { name: "a", cat: {}, restartPolicy: text }),
  (text) => pipeline(`name-${text}`, { name: "a" }),
];

/** The files of a package that keeps each secret, and repeats it in what `repeat` returns. */
function planted(all, repeat) {
  const objects = all.flatMap((each, i) =>
    [KEEPERS[each.keeper](each.new), repeat(ENCODINGS[each.encoding](each.new), i)]
      .map((object) => numbered(object, i))
  );
  return { "a.yaml": stream(objects), "precast.yaml": writeYaml(SETTINGS) };
}

Deno.test("no error of check, render or diff quotes a planted secret", async () => {
  await fc.assert(
    fc.asyncProperty(plantings, async (all) => {
      using dir = scratch(planted(all, (text, i) => FAULTS[i % FAULTS.length](text)));
      const secrets = all.map((each) => each.new);
      await assertHidden(secrets, dir, ["check"], 1);
      await assertHidden(secrets, dir, ["render", "."], 1);
      await assertHidden(secrets, dir, ["diff", "/dev/null", "."], 2);
    }),
    RUNS,
  );
});

Deno.test("no graph shows a planted secret", async () => {
  await fc.assert(
    fc.asyncProperty(plantings, async (all) => {
      const sinking = (text) =>
        pipeline("p", { name: "a", cat: {}, sinks: [{ kafka: { topic: text } }] });
      using dir = scratch(planted(all, sinking));
      await assertHidden(all.map((each) => each.new), dir, ["graph"], 0);
    }),
    RUNS,
  );
});

testWith(["kustomize"], "no failed build quotes a planted secret", async () => {
  await fc.assert(
    fc.asyncProperty(plantings, async (all) => {
      // kustomize quotes all the literals of a generator if one has no "=".
      const literals = all.map((each, i) => `k${i}=${ENCODINGS[each.encoding](each.new)}`);
      using dir = scratch({
        ...planted(all, () => configMap("other", {})),
        "kustomization.yaml": writeYaml({
          resources: ["a.yaml"],
          configMapGenerator: [{ name: "c", literals: [...literals, "bad"] }],
        }),
      });
      await assertHidden(all.map((each) => each.new), dir, ["render", "."], 1);
    }),
    RUNS,
  );
});

testWith(["helm"], "no failed chart quotes a planted secret", async () => {
  await fc.assert(
    fc.asyncProperty(plantings, async (all) => {
      const values = {
        auth: all.map((each) => ({ password: each.new })),
        copies: all.map((each) => ENCODINGS[each.encoding](each.new)),
      };
      using dir = scratch({
        "Chart.yaml": "apiVersion: v2\nname: c\nversion: 0.1.0\n",
        "values.yaml": writeYaml(values),
        "templates/a.yaml": "{{ fail (toJson .Values) }}",
      });
      await assertHidden(all.map((each) => each.new), dir, ["render", "."], 1);
    }),
    RUNS,
  );
});

testWith(["kustomize"], "the Secret of a source that fails stays hidden in another", async () => {
  const version = (side, text) => ({
    [`${side}/a/kustomization.yaml`]: writeYaml({
      secretGenerator: [{ name: "a", envs: ["a.env"], literals: [side] }],
    }),
    [`${side}/a/a.env`]: "P=tulip-4471\n",
    [`${side}/b/b.yaml`]: writeYaml(configMap("b", { text })),
  });
  using dir = scratch({ ...version("old", "none"), ...version("new", "tulip-4471") });
  const stdout = await assertHidden(["tulip-4471"], dir, ["diff", "old", "new"], 2);
  assert.match(stdout, /text: "hidden \(new\)"/);
});
