// The GitHub Actions job of docs/review.md.
import assert from "node:assert/strict";
import { parseYaml } from "../../src/yaml/read.ts";
import { output, PATH, ROOT, spawn, testWith } from "../support/process.ts";
import { workspace } from "./support.ts";

const [, WORKFLOW] = /```yaml\n(# \.github\/workflows[^]*?)```/.exec(
  Deno.readTextFileSync(`${ROOT}/docs/review.md`),
);

testWith(["actionlint"], "the job passes actionlint", async () => {
  assert.equal(await output("actionlint", ["-"], { stdin: WORKFLOW }), "");
});

/** Lists the comments of a file, and prints any other request. */
const GH = `#!/bin/sh
if [ "$2" = --paginate ]; then jq "$5" comments.json; else echo "$3 $4"; fi
`;

testWith(["jq"], "the job edits its own comment, and no other of the same user", async () => {
  const { run, env: { MARK } } = parseYaml(WORKFLOW).jobs.diff.steps.at(-1);
  const comment = (id, login, body) => ({ id, user: { login }, body });
  const others = [comment(2, "github-actions[bot]", "Coverage"), comment(3, "user", MARK)];
  const request = async (comments) => {
    using dir = workspace({ gh: GH, "comments.json": JSON.stringify(comments), "diff.md": "a\n" });
    Deno.chmodSync(`${dir.path}/gh`, 0o755);
    const env = {
      MARK,
      RUNNER_TEMP: dir.path,
      ISSUES: "i",
      NUMBER: "7",
      PATH: `${dir.path}:${PATH}`,
    };
    const said = await output("bash", ["-ec", run], { env });
    assert.equal(dir.read("comment.md"), `${MARK}\na\n`);
    return said.trim();
  };
  assert.equal(await request(others), "POST i/7/comments");
  const own = comment(1, "github-actions[bot]", `${MARK}\nold`);
  assert.equal(await request([own, ...others]), "PATCH i/comments/1");
});

Deno.test("a launcher that cannot start does not say that something differs", async () => {
  using dir = workspace({ "bin/precast": Deno.readTextFileSync(`${ROOT}/bin/precast`) });
  const codeOf = async (command) =>
    (await spawn("/bin/sh", [`${dir.path}/bin/precast`, command], { env: { PATH: dir.path } }))
      .code;
  assert.deepEqual([await codeOf("diff"), await codeOf("check")], [2, 1]);
});
