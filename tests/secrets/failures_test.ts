// What a tool says on failing keeps its meaning, and loses its secrets.
import assert from "node:assert/strict";
import { hideInFailure } from "../../src/secrets/mod.ts";
import { scratch } from "../support/files.ts";
import { spawn, testWith } from "../support/process.ts";

const VALUE = "hunter2Hunter2x";
const HEAD = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: s\n";
const SECRET = `${HEAD}stringData:\n  p: ${VALUE}\n`;
const generator = (rest) => `secretGenerator:\n- name: g\n  ${rest}\n`;
const patched = (patch) => `resources: [s.yaml]\npatches:\n- patch: ${JSON.stringify(patch)}\n`;
const replacing = (name) =>
  `replacements:
- source: {kind: Secret, name: ${name}, fieldPath: data.p, options: {delimiter: ":", index: 3}}
  targets: [{select: {kind: Secret}, fieldPaths: [data.p]}]
`;

/** The kustomization, the other files, and what the message must still say. */
const BUILDS = {
  "a literal": [generator(`literals: [a=b, "password:${VALUE}"]`), {}, /invalid literal source/],
  "a literal beside a bad one": [generator(`literals: [a=${VALUE}, b]`), {}, /expected key=value/],
  "a literal with a hash sign": [generator(`literals: ["pw=a #${VALUE}", b]`), {}, /key=value/],
  "an env file": [
    generator("envs: [a.env]"),
    { "a.env": Uint8Array.from(`A=1\nX=caf\xe9${VALUE}\n`, (char) => char.charCodeAt(0)) },
    /\[a\.env\].*invalid utf8/,
  ],
  "a generator's file": [
    generator("files: [p=in/it.txt]") + replacing("g"),
    { "in/it.txt": VALUE },
    /out of bounds/,
  ],
  "a replacement": [
    `resources: [s.yaml]\n${replacing("s")}`,
    { "s.yaml": `${HEAD}data: {p: ${VALUE}}` },
    /out of bounds/,
  ],
  "a JSON patch": [
    patched(`- {op: replace, path: /data/p, value: ${VALUE}}`),
    { "s.yaml": HEAD },
    /must specify a target/,
  ],
  "a patch that does not parse": [
    patched(`${HEAD}stringData: {p: ["\\"<${VALUE}}\n`),
    { "s.yaml": HEAD },
    /unable to parse SM or JSON patch/,
  ],
  "an alias": [
    "resources: [s.yaml]",
    { "s.yaml": SECRET.replace(VALUE, `*${VALUE}`) },
    /unknown anchor/,
  ],
  "a tag": [
    "resources: [s.yaml]",
    { "s.yaml": SECRET.replace(VALUE, `!!int ${VALUE}`) },
    /cannot decode/,
  ],
};

const LEAK = new RegExp(`hunter2|${btoa("hunter")}|104 117 110|9\\.?1827364`, "i");

async function assertFiltered(command, args, files, kept) {
  using dir = scratch(files);
  const { stderr } = await spawn(command, args, { cwd: dir.path });
  assert.match(stderr, LEAK);
  const shown = hideInFailure(
    stderr,
    Object.keys(files).map((path) => ({ path, text: dir.read(path) })),
  );
  assert.doesNotMatch(shown, LEAK);
  assert.match(shown, kept);
}

for (const [name, [kustomization, files, kept]] of Object.entries(BUILDS)) {
  testWith(
    ["kustomize"],
    `kustomize does not get to quote ${name}`,
    () =>
      assertFiltered(
        "kustomize",
        ["build"],
        { "kustomization.yaml": kustomization, ...files },
        kept,
      ),
  );
}

/** The values, a template, and what the message must still say. */
const CHARTS = {
  "an alias": [`password: "*${VALUE}"`, "a: {{ .Values.password }}", /a\.yaml.*unknown anchor/],
  "a piece of a value": [`token: "{{ hunter2.x"`, "a: {{ tpl .Values.token . }}", /calling tpl/],
  "values in base64": [`apiKey: ${VALUE}`, "{{ fail (.Values.apiKey | b64enc) }}", /a\.yaml:1/],
  "a map of secrets": ["secrets: {a: hunter2}", "{{ fail (toJson .Values) }}", /"secrets"/],
  "a variable": [
    "env: [{name: DB_PASS, value: hunter2}]",
    "{{ fail (toYaml .Values) }}",
    /DB_PASS/,
  ],
  "a number": ["pin: 91827364502", "{{ fail (print .Values.pin) }}", /execution error/],
  "a random value": [`other: ${VALUE}`, "{{ fail .Values.other }}", /execution error/],
};

for (const [name, [values, template, kept]] of Object.entries(CHARTS)) {
  testWith(
    ["helm"],
    `helm does not get to quote ${name}`,
    () =>
      assertFiltered("helm", ["template", "."], {
        "Chart.yaml": "apiVersion: v2\nname: c\nversion: 0.1.0\n",
        "values.yaml": values,
        "templates/a.yaml": template,
      }, kept),
  );
}

Deno.test("the credentials of a URL are hidden, though no file shows them", () => {
  assert.equal(
    hideInFailure(
      "https://bob:abc@a.io/x https://abc@a.io/x?ref=v1&token=abc ssh://git@a.io/x",
      [],
    ),
    "https://hidden@a.io/x https://hidden@a.io/x?ref=v1&token=hidden ssh://git@a.io/x",
  );
});

Deno.test("a message that quotes no secret is left as it is", () => {
  const files = [
    { path: "s.yaml", text: `${SECRET}  config: |\n    name: web\n    file: a\n` },
    { path: "kustomization.yaml", text: "configMapGenerator:\n- literals: [level:verbose]\n" },
    { path: "values.yaml", text: "auth: {existingSecret: database, enabled: true}\n" },
  ];
  const message = `invalid literal source level:verbose in 's.yaml': no "name" for database: true`;
  assert.equal(hideInFailure(message, files), message);
});

Deno.test("a chart's parameters are judged by their whole path", () => {
  const text = "users[0].password=swordfish\nsecrets.smtp=tulip-4471\nimage.tag=release-4471\n";
  assert.equal(
    hideInFailure("swordfish tulip-4471 release-4471", [{ path: "parameters", text }]),
    "hidden hidden release-4471",
  );
});
