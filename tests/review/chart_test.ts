// diff of a repository of charts, with real git and helm.
import assert from "node:assert/strict";
import { testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import { edits, headlines, repository, section, stream, workload } from "./support.ts";

const test = (name, fn) => testWith(["git", "helm"], name, fn);
const chart = (name, rest = "") => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n${rest}`;

const SECRET = `apiVersion: v1
kind: Secret
metadata: {name: login, namespace: ci}
data:
  url: {{ printf "db://%s@%s" (randAlphaNum 16) .Values.host | b64enc }}
  ca: {{ (genCA "ca" 1).Cert | b64enc }}
`;

const CONFIG = `apiVersion: v1
kind: ConfigMap
metadata: {name: "run-{{ randAlphaNum 8 | lower }}", namespace: ci}
data:
  file: |
    id={{ uuidv4 }}
    level={{ .Values.level }}
`;

const WEB = stream(workload("Deployment", "web", {
  containers: [{ name: "a", envFrom: [{ secretRef: { name: "login" } }] }],
})).replace(
  /^ {4}metadata:\n/m,
  `$&      annotations:\n        checksum/secret: {{ include "shop/templates/secret.yaml" . | sha256sum }}\n`,
);

const CHARTS = {
  "charts/shop/Chart.yaml": chart("shop"),
  "charts/shop/values.yaml": "host: db\nlevel: low\n",
  "charts/shop/values-prod.yaml": "level: high\n",
  "charts/shop/templates/secret.yaml": SECRET,
  "charts/shop/templates/config.yaml": CONFIG,
  "charts/shop/templates/web.yaml": WEB,
  "charts/shop/charts/sub/Chart.yaml": chart("sub"),
  "charts/common/Chart.yaml": chart("common", "type: library\n"),
  "charts/common/templates/_names.tpl": '{{ define "name" }}a{{ end }}\n',
};

test("what a chart draws at random is no change, and an edit beside it is", async () => {
  using repo = await repository(CHARTS);
  repo.edit("charts/shop/values.yaml", /^/, "# a comment\n");
  const stderr = "info: charts/shop: has changed, but renders the same with these values\n";
  assert.deepEqual(await repo.diff(), { code: 0, stdout: "", stderr });

  repo.edit("charts/shop/values.yaml", "low", "mid");
  assert.deepEqual(edits(await repo.diff()).slice(0, 2), ["-    level=low", "+    level=mid"]);

  repo.write({ "charts/shop/values.yaml": "host: other\nlevel: low\n" });
  const result = await repo.diff("--strict");
  assert.deepEqual([result.code, headlines(result)], [1, ["~ Secret ci/login"]]);
  assert.deepEqual(section(result, "Will roll"), ["Deployment ci/web"]);
});

test("a chart at the root hides no file of the repository, and misses none that it reads", async () => {
  const configMap = (name, value) =>
    `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata:\n  a: ${value}\n`;
  using repo = await repository({
    "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
    "values.yaml": `text: '{{ .Files.Get "rules.yaml" }}'\n`,
    "templates/a.yaml": configMap("a", "{{ tpl .Values.text . | quote }}"),
    "templates/b.yaml": configMap("b", '{{ .Files.Get (printf "%s.txt" "motd") }}'),
    "rules.yaml": "rule: old",
    "motd.txt": "old b",
    "deploy/c.yaml": configMap("c", "old c"),
    "deploy/main.jsonnet": "'old'",
  });
  const diffAfter = async (file) => {
    await repo.git("checkout", ".");
    repo.edit(file, "old", "new");
    return await repo.diff();
  };
  for (const file of ["rules.yaml", "motd.txt", "deploy/c.yaml"]) {
    assert.match((await diffAfter(file)).stdout, /^1 object.*: 1 changed\n/, file);
  }
  const program = await diffAfter("deploy/main.jsonnet");
  assert.deepEqual(section(program, "Changed, but not read"), ["deploy/main.jsonnet"]);
});

test("values that are not given, and a library that nothing uses, are unread", async () => {
  using repo = await repository(CHARTS);
  repo.edit("charts/shop/values-prod.yaml", "high", "top");
  repo.edit("charts/common/templates/_names.tpl", "}}a", "}}b");
  assert.deepEqual(section(await repo.diff(), "Changed, but not read"), [
    "charts/common/templates/_names.tpl",
    "charts/shop/values-prod.yaml",
  ]);
  const given = await repo.diff("--values", "charts/shop/values-prod.yaml", "charts/shop");
  assert.deepEqual(edits(given).slice(0, 2), ["-    level=high", "+    level=top"]);
  assertMentions((await repo.precast("check")).stderr, "ok: 3 objects", "checked 1 source,");
});
