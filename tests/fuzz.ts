// `deno task fuzz [SECONDS]`: the properties with fresh seeds, and damaged input that must fail cleanly.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../src/data/error.ts";
import { FUNCTIONS } from "../src/functions/pipeline.ts";
import { renderTemplate } from "../src/go/template/mod.ts";
import { parseYaml } from "../src/yaml/read.ts";
import templates from "./conformance/go-template.json" with { type: "json" };
import { readTree } from "./support/files.ts";
import { run } from "./support/run.ts";
import { mutated, value } from "./yaml/arbitraries.ts";
import { PROPERTIES } from "./yaml/properties.ts";

const TEMPLATE_PIECES = [
  "{{",
  "}}",
  "{{-",
  "-}}",
  " ",
  ".",
  "$",
  "$x",
  ":=",
  "|",
  "(",
  ")",
  '"',
  "`",
  "'",
  "/*",
  "%",
  "%999999d",
  "0x",
  "1e9",
  "{{end}}",
  "{{else}}",
  "{{range 99999}}",
  "{{range .Artifacts}}",
  "{{with .}}",
  "nil",
  "index ",
  "printf ",
  ".__proto__",
];
const DATA = {
  Namespace: "shop",
  Labels: { strings: { team: "data" } },
  Artifacts: ["gs://a.jar", "s3://b.jar"],
  ArtifactsByScheme: { lists: { gs: ["gs://a.jar"] } },
};

const damagedTemplate = fc.property(
  mutated(fc.constantFrom(...templates.map(({ template }) => template)), TEMPLATE_PIECES),
  (text) => {
    try {
      assert.equal(typeof renderTemplate(text, DATA), "string");
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  },
);

const CASES = FUNCTIONS.flatMap(({ name }) =>
  Object.values(readTree(`${import.meta.dirname}/conformance/${name}`)).map((text) => ({
    name,
    ...parseYaml(text),
  }))
);

/** Replaces the part of `root` that `rolls` lead to. */
function withDamage(root, rolls, part) {
  const keys = typeof root === "object" && root !== null ? Object.keys(root) : [];
  if (keys.length === 0 || rolls.length === 0) return part;
  const key = keys[rolls[0] % keys.length];
  const child = withDamage(root[key], rolls.slice(1), part);
  return Array.isArray(root) ? root.with(Number(key), child) : { ...root, [key]: child };
}

const rolls = fc.array(fc.nat(), { minLength: 3, maxLength: 10, size: "max" });
const damagedObject = fc.property(
  fc.constantFrom(...CASES),
  rolls,
  value,
  async ({ name, items, settings = {} }, rolls, part) => {
    const damaged = withDamage({ items, again: items, settings }, rolls, part);
    const input = damaged.again === items ? damaged.items : damaged.again;
    const first = await run(name, input, { settings: damaged.settings });
    if (first.errors.length > 0) return assert.deepEqual(first.items, []);
    assert.deepEqual(
      (await run(name, first.items, { settings: damaged.settings })).items,
      first.items,
    );
  },
);

const targets = {
  ...PROPERTIES,
  "a damaged template renders or fails cleanly": damagedTemplate,
  "a damaged object renders the same twice, or fails cleanly": damagedObject,
};
const [seconds = "180", only = ""] = Deno.args;
const chosen = Object.entries(targets).filter(([name]) => name.includes(only));
for (const [name, property] of chosen) {
  const deadline = Date.now() + Number(seconds) * 1000 / chosen.length;
  let runs = 0;
  for (; Date.now() < deadline; runs += 500) await fc.assert(property, { numRuns: 500 });
  console.log(`${runs} inputs: ${name}`);
}
