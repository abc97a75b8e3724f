// The commands as a user runs them.
import assert from "node:assert/strict";
import { argo, configMap, cron, mounting, template } from "../../snapshot/fixtures.ts";
import { output, PATH, PRECAST, ROOT, spawn } from "../../support/process.ts";
import { assertMentions, precastConfig } from "../../support/run.ts";
import { once } from "../proxy.ts";
import { NO_CLUSTER } from "../world.ts";
import { snapshot } from "./prune.ts";

export const COMMANDS = {
  async "publish prints a table, and --wait sees it through"({ put, run, dir, namespace }) {
    await put(template("build", mounting("scripts")), configMap("scripts"));
    const config = precastConfig({
      step: {},
      snapshot: { annotationPrefix: "a.b" },
    });
    dir.write({ "precast.yaml": JSON.stringify(config) });
    const args = ["publish", "-n", namespace, "--config", `${dir.path}/precast.yaml`];

    const first = await run(args);
    assert.deepEqual([first.code, first.stderr], [0, ""]);
    assert.match(first.stdout, /^TEMPLATE +WANTED +PUBLISHED +STATE +WAITING FOR\n/);
    assert.match(first.stdout, /\/build +tpl-\w+ +- +pending +the quiet period/);

    const waited = await run([
      ...args,
      "--wait",
      "--set",
      "snapshot.templateQuiet=3s",
      "-o",
      "json",
    ]);
    const [{ state, wanted, published }] = JSON.parse(waited.stdout).templates;
    assert.deepEqual([waited.code, state, published], [0, "published", wanted]);
  },

  async "--wait shows progress, and fails when its time is up"({ put, run, namespace }) {
    await put(template("build"), argo("Workflow", "w", { workflowTemplateRef: { name: "build" } }));
    const { code, stderr } = await run([
      "publish",
      "-n",
      namespace,
      "--wait",
      "--timeout=3s",
      "--set=templateQuiet=0s",
    ]);
    assert.equal(code, 1);
    assertMentions(stderr, "1 of 1 pending", "/w to finish");
    assertMentions(stderr, "error", "within 3s");
  },

  async "prune prints its plan, and --yes carries it out"({ put, run, namespace, frozen }) {
    await put(snapshot("old"), snapshot("used"), cron("nightly", "used"));
    const byDefault = await run(["prune", "-n", namespace, "--yes", "-o", "json"]);
    assert.equal(JSON.parse(byDefault.stdout).objects[0].reason, "among the 3 newest of build");

    const args = ["prune", "-n", namespace, "--keep", "0", "--min-age", "0s"];
    const plan = await run(args);
    assert.match(
      plan.stdout,
      /\/used +build +keep +named by CronWorkflow.*\n.*\/old +build +delete +unused/,
    );
    assertMentions(plan.stderr, "1 to delete, 1 to keep", "--yes");
    assert.equal((await frozen()).length, 2);
    assert.equal((await run([...args, "--yes"])).stderr, "1 deleted, 1 kept\n");
    assert.equal((await frozen()).length, 1);
  },

  async "a prune that is told to end says what it has deleted"(world) {
    const { put, proxy, namespace, kubeconfig, frozen } = world;
    await put(...[..."abcde"].map((name) => snapshot(name)));
    const child = new Deno.Command(PRECAST, {
      args: ["prune", "-n", namespace, "--yes", "--keep=0", "--min-age=0s", "-o", "json"],
      env: { ...NO_CLUSTER, PATH, KUBECONFIG: kubeconfig },
      stdout: "piped",
      stderr: "piped",
    }).spawn();
    proxy.intercept = once(() => proxy.writes().length === 2, () => child.kill("SIGTERM"));
    const { code, stdout, stderr } = await child.output();

    const { objects } = JSON.parse(new TextDecoder().decode(stdout));
    const left = (await frozen()).map(({ metadata }) => metadata.name);
    assert.ok(left.length > 0 && left.length < 4, `${left}`);
    assert.deepEqual(
      Object.fromEntries(objects.map(({ name, action }) => [name, action])),
      Object.fromEntries(
        [..."abcde"].map((name) => [name, left.includes(name) ? "delete" : "deleted"]),
      ),
    );
    assert.deepEqual([code, new TextDecoder().decode(stderr)], [1, "error: stopped by SIGTERM\n"]);
  },

  async "the bundle publishes too, with no cache and no home"({ put, dir, cluster, namespace }) {
    await put(template("build"));
    await output(Deno.execPath(), ["task", "build", `${dir.path}/dist`], { cwd: ROOT });
    const { code, stdout, stderr } = await spawn(
      `${dir.path}/dist/precast`,
      ["publish", "-n", namespace, "--set=templateQuiet=0s"],
      { clearEnv: true, env: { ...NO_CLUSTER, ...cluster.env, DENO_DIR: `${dir.path}/empty` } },
    );
    assert.deepEqual([code, stderr], [0, ""]);
    assert.match(stdout, /\/build .* published/);
  },
};
