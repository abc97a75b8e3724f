import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fc from "fast-check";
import { writeYaml } from "../../src/yaml/write.ts";
import { answer, precastConfig } from "../support/run.ts";
import { calling, configMap, deployment, mounting, note, render, template } from "./fixtures.ts";

const SEEDED = { seed: 20, numRuns: 40 };

const nameOf = async (items, source = "t") => (await render(items)).of(source).metadata.name;

/** The naming rule, by another SHA-256 and another base32. */
function hash(text) {
  const bits = [...createHash("sha256").update(text).digest()]
    .map((byte) => byte.toString(2).padStart(8, "0")).join("");
  return bits.match(/.{5}/g).slice(0, 16)
    .map((group) => "abcdefghijklmnopqrstuvwxyz234567"[parseInt(group, 2)]).join("");
}

const nameFor = (spec) => `tpl-${hash(`{"configs":null,"name":"t","spec":${spec}}`)}`;

const withSpec = (spec) =>
  answer(
    `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- {apiVersion: argoproj.io/v1alpha1, kind: WorkflowTemplate, metadata: {name: t}, spec: ${spec}}
`,
    { command: "snapshot" },
  );

Deno.test("numbers are exact outside a patch and doubles inside one", async () => {
  const numbers = "[1.0, 9007199254740993]";
  const { items } = await withSpec(`{"n": ${numbers}, podSpecPatch: "n: ${numbers}"}`);
  assert.equal(items[1].metadata.name, "tpl-3uirg3yshvv4xyjz");
});

Deno.test("negative zero and integers past int64 are hashed as Go holds them", async () => {
  const { items: [, { metadata, spec }] } = await withSpec(
    '{a: [-0, -0.0, 9223372036854775807, 18446744073709551615], podSpecPatch: "[-0, -0.0]"}',
  );
  assert.equal(
    metadata.name,
    nameFor('{"a":[0,0,9223372036854775807,18446744073709552000],"podSpecPatch":[0,-0]}'),
  );
  assert.equal(spec.a[3], 18446744073709551615n);
  assert.equal(spec.podSpecPatch, "[0,-0]");
});

Deno.test("nulls, empty values and keys such as __proto__ are content", async () => {
  const { items } = await withSpec("{a: null, b: {}, c: [], __proto__: {constructor: 1}}");
  assert.equal(
    items[1].metadata.name,
    nameFor('{"__proto__":{"constructor":1},"a":null,"b":{},"c":[]}'),
  );
});

Deno.test("a full name adds the sorted base names of all that a template reaches", async () => {
  const specs = { a: calling("b", "c"), b: calling("d"), c: calling("d"), d: calling("c") };
  const document = (name) => {
    const [{ steps }] = specs[name].templates;
    return { configs: null, name, spec: { templates: [{ name: "main", steps }] } };
  };
  const full = (name, reached) => {
    const templates = reached.map((name) => `tpl-${hash(JSON.stringify(document(name)))}`).sort();
    return `tpl-${hash(JSON.stringify({ ...document(name), templates }))}`;
  };
  const { of } = await render(Object.entries(specs).map(([name, spec]) => template(name, spec)));
  assert.equal(of("a").metadata.name, full("a", ["b", "c", "d"]));
  assert.equal(of("c").metadata.name, full("c", ["c", "d"]));
});

Deno.test("a change at the end of a long chain renames all of it", async () => {
  const chain = (last) => [
    ...Array.from({ length: 600 }, (_, i) => template(`t${i}`, calling(`t${i + 1}`))),
    template("t600", last),
  ];
  const names = async (last) =>
    (await render(chain(last))).items.flatMap((item) => note(item, "snapshot-name") ?? []);
  assert.equal(new Set([...await names({ a: 1 }), ...await names({ a: 2 })]).size, 1202);
});

Deno.test("a workload's copy has a name that fits, and that labels do not change", async () => {
  const name = `${"a".repeat(234)}-.${"b".repeat(17)}`;
  const items = (labels) => [deployment("web", [name]), configMap(name, { k: "v" }, { labels })];
  const expected = `${"a".repeat(234)}-${hash(JSON.stringify({ data: { k: "v" }, name }))}`;
  assert.equal(await nameOf(items({}), name), expected);
  assert.equal(await nameOf(items({ team: "x" }), name), expected);
});

const key = fc.stringMatching(/^[a-z0-9]{1,4}$/);
const text = fc.string({ unit: "grapheme", maxLength: 8 });
const { map: tree } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, text, fc.integer(), fc.boolean(), tie("map"), tie("list")),
  list: fc.array(tie("value"), { maxLength: 3 }),
  map: fc.dictionary(key, tie("value"), { maxKeys: 4, noNullPrototype: true }),
}));
const content = fc.record({
  spec: tree,
  patch: tree,
  library: tree,
  data: fc.dictionary(key, text, { maxKeys: 3, noNullPrototype: true }),
});

const itemsOf = ({ spec, patch, library, data }, patchText = JSON.stringify(patch)) => [
  template("t", { ...spec, ...mounting("c"), ...calling("lib"), podSpecPatch: patchText }),
  template("lib", library),
  configMap("c", data),
];

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).reverse().map(([k, v]) => [k, reversed(v)]));
}

Deno.test("names ignore key order, formatting and host annotations", () =>
  fc.assert(
    fc.asyncProperty(content, async (content) => {
      const patch = `# a comment\n${writeYaml(reversed(content.patch))}`;
      const items = reversed(itemsOf(content, patch)).reverse().map((item, i) => ({
        ...item,
        metadata: {
          ...item.metadata,
          annotations: {
            "internal.config.kubernetes.io/path": `${i}.yaml`,
            "config.k8s.io/id": `${i}`,
          },
        },
      }));
      const functionConfig = precastConfig({ snapshot: { configMapSelector: {} } });
      const list = { apiVersion: "config.kubernetes.io/v1", kind: "ResourceList" };
      const other = await answer(JSON.stringify({ ...list, items, functionConfig }, null, 3), {
        command: "snapshot",
      });
      assert.equal(
        note(other.one("WorkflowTemplate", "t"), "snapshot-name"),
        await nameOf(itemsOf(content)),
      );
    }),
    SEEDED,
  ));

Deno.test("names change with any content", () =>
  fc.assert(
    fc.asyncProperty(
      content,
      fc.constantFrom("spec", "patch", "library", "data"),
      key,
      text,
      async (content, part, key, value) => {
        fc.pre(content[part][key] !== value);
        const changed = { ...content, [part]: { ...content[part], [key]: value } };
        assert.notEqual(await nameOf(itemsOf(changed)), await nameOf(itemsOf(content)));
      },
    ),
    SEEDED,
  ));
