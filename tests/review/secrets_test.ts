// No format of a diff shows a Secret's values, wherever they stand.
import assert from "node:assert/strict";
import { writeJsonReport } from "../../src/review/report/json.ts";
import { writeMarkdown } from "../../src/review/report/markdown.ts";
import { writeText } from "../../src/review/report/terminal.ts";
import { writeYaml } from "../../src/yaml/write.ts";
import { output, testWith } from "../support/process.ts";
import { configMap, object, reviewOf, workspace } from "./support.ts";

const secret = (rest, annotations?) =>
  object("v1", "Secret", "a", { ...rest, metadata: { annotations } });
const holding = (value) => secret({ stringData: { token: value } });
const annotated = (text) => object("v1", "Service", "b", { metadata: { annotations: { text } } });

/** Each gives the objects that hold a value. */
const PLACES = {
  "data": (value) => [secret({ data: { token: btoa(value) } })],
  "malformed data": (
    value,
  ) => [secret({ stringData: value, data: [value], StringData: { value } })],
  "another object": (value) => [object("a.io/v1", "Bundle", "a", { of: [holding(value)] })],
  "a list in another object": (value) => [
    object("a.io/v1", "Bundle", "a", { of: { kind: "SecretList", items: [{ data: { value } }] } }),
  ],
  "a SealedSecret": (value) => [
    object("bitnami.com/v1alpha1", "SealedSecret", "a", {
      spec: { encryptedData: { value }, template: { data: { value } } },
    }),
  ],
  "a stale copy in an annotation": (value) => [
    secret({}, { "a.io/was": JSON.stringify({ data: { value } }), "a.io/applied": value }),
  ],
  "the Secret's own annotation": (value) => [
    secret({ data: { token: btoa(value) } }, { note: `it is ${value}` }),
  ],
  "another's annotation": (value) => [holding(value), annotated(`${btoa(value)} or ${value}`)],
  "another's field": (value) => [holding(value), configMap("b", { url: `db://a:${value}@b` })],
  "YAML in text": (value) => [configMap("b", { manifest: writeYaml(holding(`a\n${value}\n`)) })],
  "JSON in text": (value) =>
    [0, 2].map((indent) => annotated(JSON.stringify(holding(value), undefined, indent))),
  "JSON in JSON": (value) => [annotated(JSON.stringify([JSON.stringify(holding(value))]))],
  "a key that lost its indentation": (value) => [secret({ stringData: null, password: value })],
  "a kind in lower case": (value) => [{ ...secret({ data: { value } }), kind: "secret" }],
  "a flow map, after a comma": (value) => [secret({ stringData: { p: "ab", [value]: null } })],
  "another's key": (value) => [holding(value), configMap("b", { [value]: "admin" })],
  "a header": (value) => [holding(value), configMap("b", { h: `Basic ${btoa(`bo:${value}`)}` })],
  "lines that are indented anew": (value) => [
    holding(`-----BEGIN-----\n${value}\n-----END-----\n`),
    configMap("b", { file: `key: |\n  -----BEGIN-----\n  ${value}\n  -----END-----\n` }),
  ],
  ...Object.fromEntries(
    ["# rotated in May", "{{- if .Values.db }}", "=======", "user: a"].map((line) => [
      `text, after "${line}"`,
      (value) => [configMap("b", { m: `kind: Secret\nstringData:\n${line}\n  p: ${value}\n` })],
    ]),
  ),
  "a manifest in base64": (value) => [configMap("b", { m: btoa(writeYaml(holding(value))) })],
  "SOPS in text": (value) => [configMap("b", { env: `A=ENC[AES256_GCM,data:${value},type:str]` })],
};

function reports(before, after) {
  const review = reviewOf({ ".": [before, after] });
  return [writeText(review, false), writeMarkdown(review), writeJsonReport(review)];
}

for (const [name, place] of Object.entries(PLACES)) {
  Deno.test(`a value in ${name} is hidden, and its change is not`, () => {
    const [old, current] = ["TOPSECRET1", "TOPSECRET2"].map(place);
    const changed = reports(old, current);
    for (const report of [...changed, ...reports([], current), ...reports(old, [])]) {
      assert.doesNotMatch(report, new RegExp(`TOPSECRET|${btoa("TOPSECRET")}`));
    }
    for (const report of changed) assert.match(report, /hidden \(old\).*hidden \(new\)/s);
  });
}

Deno.test("a value is hidden as a number", () => {
  const version = (pin) => [holding(String(pin)), object("a.io/v1", "Lock", "b", { pin })];
  for (const report of reports(version(91827364501), version(91827364502))) {
    assert.doesNotMatch(report, /9182736450/);
    assert.match(report, /pin: \W*hidden \(new\)/);
  }
});

Deno.test("a short last line is hidden with the lines before it", () => {
  const file = "key: |\n  MIIEvQIBADANBgkq\n  Ag\nend: 1\n";
  const [text] = reports([], [holding("MIIEvQIBADANBgkq\nAg\n"), configMap("b", { file })]);
  assert.match(text, /key: \|\n.* hidden\n.* hidden\n.* end: 1\n/);
});

Deno.test("even the shortest value is hidden in the Secret's own annotations", () => {
  const [text] = reports([], [secret({ stringData: { pin: "q7" } }, { note: "pin=q7, or so" })]);
  assert.match(text, /note: hidden$/m);
});

Deno.test("what is no secret is still shown", () => {
  const version = (word) => [
    secret({ stringData: { user: "postgres" } }, { wave: word }),
    configMap("b", {
      image: `postgres:${word}`,
      script: `echo ${word}\ncat <<END\n${writeYaml(holding("a"))}END\nexit ${word}\n`,
    }),
    object("external-secrets.io/v1", "ExternalSecret", "a", { spec: { data: [{ key: word }] } }),
  ];
  const [text] = reports(version("one"), version("two"));
  for (const line of ["wave: two", "postgres:two", "echo two", "exit two", "key: two"]) {
    assert.ok(text.includes(line), line);
  }
});

testWith(["sops", "age-keygen"], "nothing that sops writes is shown", async () => {
  using dir = workspace({ "plain.yaml": writeYaml(holding("TOPSECRET")) });
  const [recipient] = /age1\w+/.exec(await output("age-keygen"));
  for (const scope of [["--encrypted-regex=^stringData$"], []]) {
    for (const file of ["old.yaml", "new.yaml"]) {
      const args = ["--encrypt", `--age=${recipient}`, ...scope, "plain.yaml"];
      dir.write({ [file]: await output("sops", args, { cwd: dir.path }) });
    }
    const { code, stdout, stderr } = await dir.precast("diff", "old.yaml", "new.yaml");
    assert.equal(code, 1, stderr);
    assert.doesNotMatch(stdout + stderr, /ENC\[|AGE ENCRYPTED|age1/);
  }
});
