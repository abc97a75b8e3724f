// Credentials, rights, and what is said when either is lacking.
import assert from "node:assert/strict";
import { argo, configMap, mounting, object, template } from "../../snapshot/fixtures.ts";
import { kubeconfigFor } from "../../support/cluster.ts";
import { output, PRECAST, ROOT } from "../../support/process.ts";
import { assertMentions } from "../../support/run.ts";
import { apiFor, clusterWide, NO_CLUSTER } from "../world.ts";
import { copy, snapshot } from "./prune.ts";

export function assertOneLine({ code, stdout, stderr }, pattern) {
  assert.deepEqual([code, stdout, stderr.split("\n").length], [1, "", 2], stderr);
  assert.match(stderr, pattern);
}

/** Writes a kubeconfig for a service account. Gives its path. */
export async function loginAs({ cluster, dir }, namespace, account) {
  const token = await cluster.kubectl(["create", "token", account, "-n", namespace]);
  dir.write({ [account]: kubeconfigFor({ ...cluster, token: token.trim() }) });
  return `${dir.path}/${account}`;
}

/** A client for an account that may do only what `rules` allow, in the whole cluster. */
export async function apiWithRules(world, rules) {
  const { put, namespace } = world;
  const rbac = (kind, body) =>
    object("rbac.authorization.k8s.io/v1", kind, namespace, body, clusterWide);
  // Not by `put`, after which disposing of the world would delete every object of these kinds.
  const items = [
    rbac("ClusterRole", { rules }),
    rbac("ClusterRoleBinding", {
      roleRef: { kind: "ClusterRole", name: namespace },
      subjects: [{ kind: "ServiceAccount", name: "limited", namespace }],
    }),
  ];
  await world.cluster.kubectl(["create", "--validate=false", "-f", "-"], {
    stdin: JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  });
  await put(object("v1", "ServiceAccount", "limited", {}));
  const kubeconfig = await loginAs(world, namespace, "limited");
  await untilAllowed(world, kubeconfig, "list", "configmaps");
  return { api: await apiFor({ kubeconfig }), kubeconfig };
}

/** The server learns of a new binding a moment after it has stored it. */
export async function untilAllowed({ cluster }, kubeconfig, ...what) {
  for (let tries = 0; tries < 100; tries++) {
    const { code } = await cluster.tryKubectl([
      "--kubeconfig",
      kubeconfig,
      "auth",
      "can-i",
      ...what,
    ]);
    if (code === 0) return;
  }
}

export const WITHOUT_ARGO = {
  async "without Argo's CRDs, publish says so and prune still collects copies"(
    { put, run, prune },
  ) {
    assertOneLine(await run(["publish"]), /has no workflowtemplates.argoproj.io; install that CRD/);
    await put(copy("c"));
    assert.deepEqual((await prune()).entries, { c: "deleted" });
  },
};

export const ACCESS = {
  async "the shipped CronJobs have the rights that their commands need"(world) {
    const { cluster, put, run, frozen, prune } = world;
    await prune({ scope: undefined });
    await cluster.kubectl(["apply", "--warnings-as-errors", "-k", `${ROOT}/deploy/cronjob`]);
    const asJob = async (name, verb, ...more) => {
      const KUBECONFIG = await loginAs(world, "precast", name);
      await untilAllowed(world, KUBECONFIG, verb, "configmaps", "-A");
      const job = JSON.parse(
        await cluster.kubectl(["get", "cronjob", name, "-n", "precast", "-o", "json"]),
      );
      const [{ args }] = job.spec.jobTemplate.spec.template.spec.containers;
      const { code, stdout, stderr } = await run([...args, ...more], { KUBECONFIG });
      assert.equal(code, 0, stderr);
      return stdout;
    };
    await put(
      template("build", mounting("scripts")),
      configMap("scripts"),
      argo("ClusterWorkflowTemplate", "shared", {}, clusterWide),
      snapshot("old"),
      copy("older"),
    );
    const published = await asJob("precast-publish", "create", "--set=templateQuiet=0s");
    assert.equal(published.match(/ published /g).length, 2);
    await asJob("precast-prune", "delete", "--keep=0", "--min-age=0s");
    assert.deepEqual((await frozen()).map(({ metadata }) => metadata.name.slice(0, 4)), [
      "tpl-",
      "act-",
    ]);
  },

  async "rights to one namespace are enough for it, and a forbidden list stops prune"(world) {
    const { put, run, prune, namespace, frozen } = world;
    const rbac = (kind, name, body) => object("rbac.authorization.k8s.io/v1", kind, name, body);
    const grant = (name, apiGroups) => [
      rbac("Role", name, { rules: [{ apiGroups, resources: ["*"], verbs: ["*"] }] }),
      rbac("RoleBinding", name, {
        roleRef: { kind: "Role", name },
        subjects: [{ kind: "ServiceAccount", name: "tenant" }],
      }),
    ];
    await put(
      object("v1", "ServiceAccount", "tenant", {}),
      ...grant("most", ["", "argoproj.io", "apps"]),
    );
    await put(template("build"), snapshot("old"));
    const KUBECONFIG = await loginAs(world, namespace, "tenant");
    await untilAllowed(world, KUBECONFIG, "list", "pods", "-n", namespace);

    assert.equal((await run(["publish", "-n", namespace], { KUBECONFIG })).code, 0);
    assertOneLine(
      await run(["prune", "-n", namespace, "--yes", "--keep=0", "--min-age=0s"], { KUBECONFIG }),
      /cannot list Jobs in namespace .*403.*forbidden/,
    );
    assert.equal((await frozen()).length, 1);

    await put(...grant("rest", ["batch"]));
    await untilAllowed(world, KUBECONFIG, "list", "jobs", "-n", namespace);
    const api = await apiFor({ kubeconfig: KUBECONFIG });
    assert.deepEqual((await prune({ api, keep: 1 })).messages, []);
    assertMentions((await prune({ api })).messages, "error", /Sensors.* outside/, "ignore=prune/");
    assert.equal((await frozen()).length, 1);
    assert.deepEqual(await prune({ api, ignored: ["prune/forbidden-list"] }), {
      entries: { old: "deleted" },
      messages: [],
    });
  },

  async "a wrong token gives one line, which does not hold it"({ cluster, dir, run }) {
    dir.write({ wrong: kubeconfigFor({ ...cluster, token: "s3cret" }) });
    const result = await run(["prune", "--kubeconfig", `${dir.path}/wrong`]);
    assertOneLine(result, /refused the credentials \(401\)/);
    assert.doesNotMatch(result.stderr, /s3cret/);
  },

  async "a server that cannot be trusted or reached gives one line"({ cluster, dir, run, proxy }) {
    dir.write({ untrusted: kubeconfigFor({ url: cluster.url, token: cluster.token }) });
    assertOneLine(
      await run(["prune", "--kubeconfig", `${dir.path}/untrusted`]),
      /cannot reach.*certificate/,
    );
    const system = { KUBECONFIG: `${dir.path}/untrusted`, SSL_CERT_FILE: cluster.caFile };
    assert.match((await run(["publish"], system)).stderr, /^no templates/);

    await proxy[Symbol.asyncDispose]();
    assertOneLine(
      await run(["publish"]),
      /cannot reach the cluster at http:\/\/127.0.0.1:\d+ to list .*ECONNREFUSED/,
    );
  },

  async "kubeconfigs are merged, and a credential plugin is run once"(
    { cluster, dir, run, put, namespace },
  ) {
    await put(template("a"), template("b"));
    const exec = { apiVersion: "client.authentication.k8s.io/v1", command: "./plugin" };
    const context = (name, user) => ({ name, context: { cluster: "test", user, namespace } });
    dir.write({
      "team/plugin": `#!/bin/sh
echo "$KUBERNETES_EXEC_INFO" >> "$0.log"
echo '{"status": {"token": "${cluster.token}"}}'`,
      "team/token": `${cluster.token}\n`,
      "team/config": JSON.stringify({
        "current-context": "plugin",
        contexts: [context("plugin", "test"), context("file", "file")],
        users: [{ name: "test", user: { exec } }, { name: "file", user: { tokenFile: "token" } }],
      }),
    });
    Deno.chmodSync(`${dir.path}/team/plugin`, 0o755);
    const KUBECONFIG = [`${dir.path}/absent`, `${dir.path}/team/config`, cluster.kubeconfig].join(
      ":",
    );
    for (const args of [[], ["--context", "file"]]) {
      const { stdout, stderr } = await run(["publish", ...args], { KUBECONFIG });
      assert.equal(stdout.match(/pending/g)?.length, 2, stderr);
    }
    assert.equal(JSON.parse(dir.read("team/plugin.log")).apiVersion, exec.apiVersion);
  },

  async "a client certificate works, however the server is trusted"({ cluster, dir, run }) {
    const { certificates, url, caFile } = cluster;
    const user = {
      "client-certificate": `${certificates.path}/admin.crt`,
      "client-key-data": btoa(certificates.read("admin.key")),
    };
    const authority = { "certificate-authority-data": btoa(Deno.readTextFileSync(caFile)) };
    for (
      const [trust, expected] of [
        [{ "insecure-skip-tls-verify": true }, /^no templates/],
        [{ ...authority, "tls-server-name": "kubernetes.default" }, /^no templates/],
        [{ ...authority, "tls-server-name": "other.example" }, /cannot reach/],
      ]
    ) {
      const clusters = [{ name: "test", cluster: { server: url, ...trust } }];
      const config = {
        ...JSON.parse(kubeconfigFor({})),
        clusters,
        users: [{ name: "test", user }],
      };
      dir.write({ kubeconfig: JSON.stringify(config) });
      assert.match((await run(["publish"])).stderr, expected);
    }
  },

  async "in a Pod, its own credentials and namespace are used"({ cluster, dir }) {
    const secrets = "var/run/secrets/kubernetes.io/serviceaccount";
    dir.write({
      [`${secrets}/token`]: cluster.token,
      [`${secrets}/ca.crt`]: Deno.readTextFileSync(cluster.caFile),
      [`${secrets}/namespace`]: "ops",
    });
    const { hostname, port } = new URL(cluster.url);
    const script = `
      import { loadKubeContext } from "${ROOT}/src/io/kubernetes/kubeconfig.ts";
      import { defaultWaitOptions } from "${ROOT}/src/io/kubernetes/pacing.ts";
      import { transportFor } from "${ROOT}/src/io/kubernetes/transport.ts";
      const context = await loadKubeContext({ root: Deno.args[0] });
      const send = transportFor(context, defaultWaitOptions(console.error));
      console.log(context.namespace, (await send({ method: "GET", path: "/api" })).kind);`;
    dir.write({ "pod.ts": script });
    // The command cannot be given another root, so its code runs here with its permissions.
    const [, permissions] = /publish \| prune\)\s+flags="(.*)"/.exec(
      Deno.readTextFileSync(PRECAST),
    );
    const args = [
      "run",
      `--config=${ROOT}/deno.json`,
      ...permissions.split(" "),
      "pod.ts",
      dir.path,
    ];
    const env = { ...NO_CLUSTER, KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port };
    assert.equal(
      await output(Deno.execPath(), args, { env, cwd: dir.path }),
      "ops APIVersions\n",
    );
  },
};
