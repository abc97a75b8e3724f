// What publish, prune and history refuse before they reach for a cluster.
import assert from "node:assert/strict";
import { loadKubeContext } from "../../src/io/kubernetes/kubeconfig.ts";
import { scratch } from "../support/files.ts";
import { precast } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import { NO_CLUSTER } from "./world.ts";

for (
  const [line, exitCode, words] of [
    ["publish --timeout 1m", 2, "--timeout needs --wait"],
    ["publish --wait --dry-run", 2, "would never end"],
    ["publish --deliveries deliveries", 2, "RESOURCE.GROUP"],
    ["publish --deliveries a.b build", 2, "not both"],
    ["publish -n a/b", 2, "DNS label"],
    ["publish --set templateQuite=1s", 1, 'did you mean "templateQuiet"'],
    ["prune build --yes", 2, "too many arguments"],
    ["prune --keep all", 2, "whole number"],
    ["prune --min-age 7d", 2, "--min-age: cannot parse duration"],
    ["prune --tracking-label app=shop", 2, "the key of a label"],
    ["history", 2, "missing required argument 'name'"],
    ["history a b", 2, "too many arguments"],
    ["prune", 1, "no cluster is configured"],
  ]
) {
  Deno.test(`precast ${line} is refused`, async () => {
    const { code, stderr } = await precast(line.split(" "), { env: NO_CLUSTER });
    assert.equal(code, exitCode);
    assertMentions(stderr, words);
  });
}

Deno.test("a kubeconfig that is at fault is named, and never quoted", async () => {
  using dir = scratch({
    broken: "users: [{user: {token: s3cret",
    mistyped: "users: s3cret",
    commandless: "current-context: a\ncontexts: [{name: a, context: {user: u}}]\n" +
      "users: [{name: u, user: {exec: {args: [s3cret]}}}]",
    serverless: "current-context: prod\ncontexts: [{name: prod}]",
  });
  for (
    const [file, context, pattern] of [
      ["absent", undefined, /absent: no such file/],
      ["broken", undefined, /broken: line 1/],
      ["mistyped", undefined, /users must be a list/],
      ["commandless", undefined, /context "a", user.exec.command is required/],
      ["serverless", undefined, /"prod" has no cluster/],
      ["serverless", "prd", /did you mean "prod"/],
    ]
  ) {
    await assert.rejects(
      loadKubeContext({ kubeconfig: `${dir.path}/${file}`, context }),
      ({ message }) => pattern.test(message) && !message.includes("s3cret"),
    );
  }
});
