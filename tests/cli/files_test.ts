// `precast render` on files as people save them.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { scratch } from "../support/files.ts";
import { precast } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";

const configMap = (name) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  text: |\n    é\n`;
const CLEAN = configMap("a");
const utf16 = (text) => Buffer.from(text, "utf16le");

async function render(files, ...args) {
  using dir = scratch(files);
  return await precast(["render", ...args], { cwd: dir.path });
}

const namesIn = ({ stdout }) => objects(stdout).map(({ metadata }) => metadata.name);

const SAME_AS_CLEAN = {
  "CRLF and a byte order mark": { "a.yaml": `\ufeff${CLEAN.replaceAll("\n", "\r\n")}` },
  "UTF-16 from PowerShell": { "a.yaml": utf16(`\ufeff${CLEAN.replaceAll("\n", "\r\n")}`) },
  "big-endian UTF-16": { "a.yaml": utf16(`\ufeff${CLEAN}`).swap16() },
  "empty and comment-only documents": {
    "a.yaml": `%YAML 1.1\n---\n---\n# only this\n---  \n${CLEAN}...\n---\n`,
    "b.yaml": "",
  },
  "an upper-case extension, spaces and accents": { "my café/A B.YML": CLEAN },
  "JSON with tabs and every escape": {
    "a.json":
      '{\n\t"apiVersion": "v\\u0031",\n\t"kind": "ConfigMap",\n\t"metadata": {"name": "a"},\n\t"data": {"text": "\\u00e9\\n"}\n}',
  },
  "a List in a List": {
    "a.yaml": `apiVersion: v1\nkind: List\nitems:\n- kind: ConfigMapList\n  items:\n  - ${
      CLEAN.replace(/\n(?!$)/g, "\n    ")
    }`,
  },
  "host annotations": {
    "a.yaml": CLEAN.replace(
      "data:\n  text",
      "  annotations:\n    config.kubernetes.io/index: '0'\ndata:\n  text",
    ),
  },
  "hidden, ignored and local files": {
    "a.yaml": CLEAN,
    ".git/b.yaml": "[",
    "._a.yaml": "\0\x05",
    "notes.txt": "[",
    ".krmignore": "drafts/\r\n*.bak.yaml\r\n",
    "drafts/c.yaml": "[",
    "sub/d.bak.yaml": "[",
    "e.yaml":
      "apiVersion: v1\nkind: A\nmetadata: {name: e, annotations: {config.kubernetes.io/local-config: 'true'}}\n",
  },
};

for (const [name, files] of Object.entries(SAME_AS_CLEAN)) {
  Deno.test(`the clean file's result: ${name}`, async () => {
    assert.deepEqual(await render(files), { code: 0, stdout: CLEAN, stderr: "" });
  });
}

const nested = (depth) => `${"[".repeat(depth)}${"]".repeat(depth)}`;
const aliases = [..."bcdefghij"].map((name, i) =>
  `${name}: &${name} [${Array(9).fill(`*${"abcdefghi"[i]}`)}]\n`
);

const REFUSED = {
  "a tab indent": [`${CLEAN}---\nmetadata:\n\tname: b\n`, "line 10, column 1", "tab"],
  "a merge conflict": [
    `${CLEAN}<<<<<<< HEAD\n  a: b\n=======\n  a: c\n>>>>>>> main\n`,
    "line 8",
    "merge-conflict",
  ],
  "a Helm value": [configMap("{{ .Release.Name }}"), "line 4, column 9", "Helm"],
  "a Helm condition": [`{{- if .Values.on }}\n${CLEAN}{{- end }}\n`, "Helm"],
  "an open bracket": [`${CLEAN}list: [a, b\nnext: 1\n`, "line 9", "bracket or quote"],
  "a code fence": [`\`\`\`yaml\n${CLEAN}\`\`\`\n`, "line 1", "Markdown"],
  "a no-break space": [CLEAN.replace(": ", ":\u00a0"), "line 1, column 12", "no-break space"],
  "Latin-1": [Buffer.from(CLEAN, "latin1"), "line 7", "UTF-8"],
  "no kind": ["apiVersion: v2\nname: chart\n", "kind: is required"],
  "misspelt keys": ["apiversion: v1\nKind: Pod\nmetadata: {name: a}\n", "apiVersion: is required"],
  "no name": ["apiVersion: v1\nkind: Pod\n", "metadata.name: is required"],
  "a bare list of objects": [
    '[{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}]',
    "not a list",
  ],
  "a number for a name": [configMap("2024"), "metadata.name", "quotes"],
  "a tab after a bracket that closes under its key": [
    `${CLEAN}a: &a [\n  b,\n]\nc:\n\td: 1\n`,
    "line 12",
    "tab",
  ],
  "too many documents": ["---\n".repeat(300_000), "over 200000 documents"],
  "too many values for the full parser": [
    `${CLEAN}a: &a [${"1,".repeat(1_000_001)}]\n`,
    "too many list items and fields",
  ],
  "deep nesting": [`${CLEAN}x: ${nested(100_000)}\n`, "nested more than 200"],
  "deep nesting through aliases": [
    `${CLEAN}a: &a ${nested(150)}\nb: ${nested(150).replace("[]", "*a")}\n`,
    "nested more than 200",
  ],
  "aliases that multiply": [
    `${CLEAN}a: &a [x]\n${aliases.join("")}`,
    "aliases expand past the limit of 4 MiB",
  ],
};

for (const [name, [content, ...words]] of Object.entries(REFUSED)) {
  Deno.test(`refused, naming the cause: ${name}`, async () => {
    const { code, stdout, stderr } = await render({
      "good.yaml": configMap("good"),
      "dir/bad.yaml": content,
    });
    assertMentions(stderr, "error: dir/bad.yaml: ", ...words);
    assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
  });
}

Deno.test("a syntax error does not quote the text, which may be secret", async () => {
  const secret = (value) => `apiVersion: v1\nkind: Secret\nstringData:\n  password: ${value}\n`;
  const values = [
    "*hunter2",
    "!hunter2^%",
    "!x!hunter2",
    "@hunter2",
    "hunter2: :",
    "!!int hunter2",
    '"hunter2\\q"',
  ];
  const { stderr } = await render(
    Object.fromEntries(values.map((value, i) => [`${i}.yaml`, secret(value)])),
  );
  assert.equal(stderr.match(/^error: /gm).length, values.length);
  assert.doesNotMatch(stderr, /hunter2/);
});

Deno.test("input past the limit is refused before it is read", async () => {
  using dir = scratch({ "huge.yaml": "" });
  Deno.truncateSync(`${dir.path}/huge.yaml`, 2 ** 32);
  assertMentions(
    (await precast(["render"], { cwd: dir.path })).stderr,
    "huge.yaml",
    "limit of 128 MiB",
  );
});

Deno.test("hundreds of brackets may close under their keys", async () => {
  const lists = Array.from({ length: 400 }, (_, i) => `list${i}: [\n  a,\n]\n`).join("");
  for (const text of [CLEAN + lists, `${CLEAN}anchor: &a 1\n${lists}`]) {
    assert.equal((await render({ "a.yaml": text })).stdout, text);
  }
});

Deno.test("a values file is skipped with a note, and generateName passes", async () => {
  const job = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  generateName: hook-\n";
  const { code, stdout, stderr } = await render(
    { "values.yaml": "replicas: 2\n", "job.yaml": job },
    "--strict",
  );
  assertMentions(stderr, "info: values.yaml", "skipped");
  assert.deepEqual({ code, stdout }, { code: 0, stdout: job });
});

Deno.test("a repeated key or object warns, which --strict makes a failure", async () => {
  const files = { "a.yaml": `${CLEAN}  text: again\n`, "b.yaml": CLEAN };
  const { code, stderr } = await render(files);
  assertMentions(stderr, "warning: a.yaml: line 8, column 3", 'duplicate key "text"');
  assertMentions(stderr, "warning: b.yaml: ConfigMap a", "also in a.yaml");
  assert.equal(code, 0);
  const strict = await render(files, "--strict");
  assert.deepEqual([strict.code, strict.stdout], [1, ""]);
});

Deno.test("a comment on a marker stays, and text that ends a file gets its line break, as in kubectl", async () => {
  const { stdout } = await render({
    "a.yaml": CLEAN.trimEnd(),
    "b.yaml": `--- # note\n${configMap("b")}`,
  });
  assert.deepEqual(objects(stdout).map(({ data }) => data.text), ["é\n", "é\n"]);
  assert.match(stdout, /^# note$/m);
});

Deno.test("links are followed once, and never out of the tree", async () => {
  using dir = scratch({
    "app/real/a.yaml": CLEAN,
    "app/.store/b.yaml": configMap("b"),
    "outside.yaml": configMap("c"),
  });
  const link = (target, name) => Deno.symlinkSync(target, `${dir.path}/app/${name}`);
  link("..", "real/loop");
  link("real/a.yaml", "twin.yaml");
  link(".store/b.yaml", "z.yaml");
  assert.deepEqual(namesIn(await precast(["render", "app"], { cwd: dir.path })), ["a", "b"]);

  link("../outside.yaml", "out.yaml");
  link("nowhere.yaml", "broken.yaml");
  const { stdout, stderr } = await precast(["render", "app"], { cwd: dir.path });
  assertMentions(stderr, "app/out.yaml", "leads out");
  assertMentions(stderr, "app/broken.yaml", "No such file");
  assert.equal(stdout, "");
});

Deno.test("a directory with no objects warns", async () => {
  assertMentions((await render({ "a.yaml": "# Nothing yet.\n" })).stderr, "warning", "no objects");
});

Deno.test("the items of a typed List take their kind from it, and keep their text", async () => {
  const { stdout } = await render({
    "a.yaml": "apiVersion: v1\nkind: SecretList\nitems:\n- metadata: {name: a} # kept\n",
  });
  assert.deepEqual(objects(stdout), [{
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "a" },
  }]);
  assert.match(stdout, /# kept/);
});

Deno.test("a file with a line break or a control character in its name is read, and named safely", async () => {
  assert.deepEqual(namesIn(await render({ "a\nb.yaml": CLEAN })), ["a"]);
  const { stderr } = await render({
    "a\n\u009b\u202e.yaml": 'apiVersion: v1\nmetadata: {name: "b\\u009b\\u202e"}\n',
  });
  assertMentions(stderr, String.raw`a\n\u009b\u202e.yaml`, String.raw`b\u009b\u202e`, "kind");
});
