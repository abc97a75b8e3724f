// Kubeconfigs that are out of the ordinary. Where kubectl can judge, it gets the same file.
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { template } from "../../snapshot/fixtures.ts";
import { kubeconfigFor } from "../../support/cluster.ts";
import { spawn } from "../../support/process.ts";
import { assertMentions } from "../../support/run.ts";
import { startHttpProxy } from "../http_proxy.ts";
import { startSocks } from "../socks.ts";
import { apiFor } from "../world.ts";
import { assertOneLine } from "./access.ts";

const apiVersion = "client.authentication.k8s.io/v1";
const POD = { apiVersion: "v1", kind: "Pod" };

/** Points the world's kubeconfig straight at the server, with these entries. */
function configure({ cluster: { url, caFile }, dir }, user, cluster = {}) {
  dir.write({
    kubeconfig: JSON.stringify({
      ...JSON.parse(kubeconfigFor({})),
      clusters: [{
        name: "test",
        cluster: { server: url, "certificate-authority": caFile, ...cluster },
      }],
      users: [{ name: "test", user }],
    }),
  });
}

/** A user whose plugin is this shell script. */
function withPlugin({ dir }, script, more = {}) {
  dir.write({ plugin: `#!/bin/sh\ncd "\${0%/*}"\n${script}\n` });
  Deno.chmodSync(`${dir.path}/plugin`, 0o755);
  return { exec: { apiVersion, command: "./plugin", interactiveMode: "IfAvailable", ...more } };
}

const credential = (status) => JSON.stringify({ apiVersion, kind: "ExecCredential", status });
const printToken = ({ cluster: { token } }) => `echo '${credential({ token })}'`;
const certificate = ({ cluster: { certificates } }, name, more?) =>
  credential({
    clientCertificateData: certificates.read(`${name}.crt`),
    clientKeyData: certificates.read("admin.key"),
    ...more,
  });

const kubectl = ({ cluster, kubeconfig }, args = ["get", "--raw", "/api/v1/pods"], env = {}) =>
  spawn("kubectl", ["--kubeconfig", kubeconfig, ...args], { env: { ...cluster.env, ...env } });

async function assertBothGetIn(world, env?) {
  const [theirs, ours] = [await kubectl(world, undefined, env), await world.run(["publish"], env)];
  assert.deepEqual([theirs.code, ours.code], [0, 0], theirs.stderr + ours.stderr);
  return [theirs, ours];
}

const listPods = (api) => api.list(POD, "default", (live) => live);

export const KUBECONFIG = {
  async "kubeconfig: a plugin that reads stdin finds it closed, and its stderr is shown"(world) {
    configure(
      world,
      withPlugin(world, `cat; echo "visit the login page" >&2; ${printToken(world)}`),
    );
    for (const { stderr } of await assertBothGetIn(world)) assert.match(stderr, /visit the login/);

    configure(world, withPlugin(world, printToken(world), { interactiveMode: "Always" }));
    assert.match((await kubectl(world)).stderr, /standard input is not a terminal/);
    assertOneLine(await world.run(["publish"]), /standard input is not a terminal/);
  },

  async "kubeconfig: provideClusterInfo gives a plugin what kubectl gives it"(world) {
    const script = `printf '%s\\n' "$KUBERNETES_EXEC_INFO" > info; ${printToken(world)}`;
    const extensions = [{
      name: "client.authentication.k8s.io/exec",
      extension: { audience: "a" },
    }];
    for (
      const [provideClusterInfo, cluster] of [
        [true, { extensions, "tls-server-name": "kubernetes", "disable-compression": true }],
        [true, { "certificate-authority": undefined, "insecure-skip-tls-verify": true }],
        [false, { extensions }],
      ]
    ) {
      configure(world, withPlugin(world, script, { provideClusterInfo }), cluster);
      await kubectl(world);
      const expected = JSON.parse(world.dir.read("info"));
      world.dir.write({ info: "" });
      await listPods(await apiFor(world));
      assert.deepEqual(JSON.parse(world.dir.read("info")), expected);
    }
  },

  async "kubeconfig: a missing plugin shows its installHint, unless it is not needed"(world) {
    const more = { command: "no-such-plugin", installHint: "Get it with\n  brew install it" };
    configure(world, withPlugin(world, "", more));
    assert.match((await kubectl(world)).stderr, /brew install it/);
    assertOneLine(await world.run(["publish"]), /"no-such-plugin".*not installed.*brew install it/);

    configure(world, { ...withPlugin(world, "", more), token: world.cluster.token });
    await assertBothGetIn(world);
  },

  async "kubeconfig: a plugin may print YAML"(world) {
    world.dir.write({
      credential: `apiVersion: ${apiVersion}
kind: ExecCredential
spec: {interactive: false}
status:
  token: ${world.cluster.token} # for an hour
  clientKeyData: null
  expirationTimestamp: 2020-01-01T00:00:00Z
`,
    });
    configure(world, withPlugin(world, "cat credential; echo >> runs"));
    await assertBothGetIn(world);
    world.dir.write({ runs: "" });
    const api = await apiFor(world);
    await listPods(api);
    await listPods(api);
    assert.equal(world.dir.read("runs"), "\n\n", "a credential that has expired is fetched again");
  },

  async "kubeconfig: a plugin's bad output is described, and never quoted"(world) {
    for (
      const [script, pattern] of [
        ["echo s3cret", /gave no ExecCredential/],
        ["echo 'status: {token: *s3cret}'", /gave no ExecCredential/],
        [`echo '${credential({ clientKeyData: "s3cret" })}'`, /neither a token nor/],
        ["echo s3cret; exit 3", /exited with status 3/],
      ]
    ) {
      configure(world, withPlugin(world, script));
      await assert.rejects(
        listPods(await apiFor(world)),
        ({ message }) => pattern.test(message) && !message.includes("s3cret"),
      );
    }
  },

  async "kubeconfig: the server sees the user, groups and extras that it sees from kubectl"(world) {
    const review = { apiVersion: "authentication.k8s.io/v1", kind: "SelfSubjectReview" };
    const { token } = world.cluster;
    configure(world, {
      token,
      as: "someone",
      "as-uid": "7",
      "as-groups": ["a, b", "system:masters"],
      "as-user-extra": { "example.com/reason": ["x", "y"] },
    });
    await assertBothGetIn(world);
    const theirs = JSON.parse((await kubectl(world, ["auth", "whoami", "-o", "json"])).stdout);
    const { status } = await (await apiFor(world)).send({
      method: "POST",
      path: `/apis/${review.apiVersion}/selfsubjectreviews`,
      body: review,
    });
    assert.equal(status.userInfo.username, "someone");
    assert.deepEqual(status, theirs.status);

    configure(world, { token, "as-groups": ["readers"] });
    assert.equal((await kubectl(world)).code, 1);
    assertOneLine(await world.run(["publish"]), /as-groups.* need a user name/);
  },

  async "kubeconfig: through a SOCKS proxy, the certificate is held against the server's name"(
    world,
  ) {
    const { port } = new URL(world.cluster.url);
    using socks = await startSocks(Number(port));
    const through = (host, more?) =>
      configure(world, { token: world.cluster.token }, {
        server: `https://${host}:${port}`,
        "proxy-url": socks.url,
        ...more,
      });
    // The certificate has the first two names, and only the proxy knows the second.
    for (
      const [host, more] of [
        ["127.0.0.1"],
        ["kubernetes.default.svc"],
        ["127.0.0.2", { "tls-server-name": "kubernetes" }],
      ]
    ) {
      socks.hosts.length = 0;
      through(host, more);
      await assertBothGetIn(world);
      assert.deepEqual([...new Set(socks.hosts)], [host]);
    }
    through("127.0.0.2");
    assert.match((await kubectl(world)).stderr, /certificate/);
    assertOneLine(await world.run(["publish"]), /cannot reach.*127\.0\.0\.2.*127\.0\.0\.2/);
  },

  async "kubeconfig: HTTPS_PROXY is used, and the server's own certificate is its authority"(
    world,
  ) {
    const { url, caFile, token } = world.cluster;
    const { port } = new URL(url);
    using proxy = await startHttpProxy(Number(port));
    const [own] = Deno.readTextFileSync(caFile).split(/(?=-----BEGIN)/);
    configure(world, { token }, {
      server: `https://kubernetes.default.svc:${port}`,
      "certificate-authority": undefined,
      "certificate-authority-data": btoa(own),
    });
    const env = { HTTPS_PROXY: `me:p%40ss@${proxy.address}`, NO_PROXY: "other.example" };
    await assertBothGetIn(world, env);
    assert.deepEqual([...new Set(proxy.requests)], [
      `CONNECT kubernetes.default.svc:${port} me:p@ss`,
    ]);

    proxy.status = 403;
    assertOneLine(
      await world.run(["publish"], env),
      /cannot reach .* through the proxy 127[\d.:]+ .*: the proxy answered 403 Forbidden/,
    );
  },

  async "kubeconfig: a rotated certificate is used, during publish --wait too"(world) {
    const { dir, put, run, namespace } = world;
    const lapsed = { expirationTimestamp: "2020-01-01T00:00:00Z" };
    const user = withPlugin(world, "cat first; cp next first");
    configure(world, user);

    dir.write({ first: certificate(world, "admin", lapsed), next: certificate(world, "nobody") });
    const api = await apiFor(world);
    await listPods(api);
    await assert.rejects(listPods(api), /User "nobody" cannot list/);

    // The server refuses the first, as it would one that had expired before its time.
    dir.write({ first: certificate(world, "stranger"), next: certificate(world, "admin", lapsed) });
    await put(template("build"));
    const { code, stderr } = await run([
      "publish",
      "-n",
      namespace,
      "--wait",
      "--set=templateQuiet=1s",
    ]);
    assert.equal(code, 0, stderr);

    dir.write({ first: certificate(world, "stranger"), next: certificate(world, "stranger") });
    await assert.rejects(listPods(await apiFor(world)), /refused the credentials/);
  },

  async "kubeconfig: a certificate that is rotated on disk is read again"(world) {
    const { dir, cluster: { certificates } } = world;
    configure(world, {
      "client-certificate": "crt",
      "client-key": `${certificates.path}/admin.key`,
    });
    dir.write({ crt: certificates.read("stranger.crt") });
    const api = await apiFor(world);
    await assert.rejects(listPods(api), /refused the credentials/);
    dir.write({ crt: certificates.read("admin.crt") });
    assert.deepEqual(await listPods(api), []);
  },

  async "kubeconfig: a wait for a plugin or for a reply is told of, and ends"(world) {
    const notices = [];
    const wait = {
      requestTimeoutMs: 300,
      pluginTimeoutMs: 300,
      progressIntervalMs: 50,
      onProgress: (line) => notices.push(line),
    };
    configure(world, withPlugin(world, "exec sleep 600"));
    await assert.rejects(
      listPods(await apiFor(world, wait)),
      /plugin.*no complete answer in 0.3s/,
    );
    assertMentions(notices, "still waiting for the credential plugin");

    for (
      const stall of [
        () => {},
        (response) => response.write('{"items": ['),
        (response) => {
          const timer = setInterval(() => response.write(" "), 20);
          response.on("close", () => clearInterval(timer));
        },
      ]
    ) {
      notices.length = 0;
      let count = 0;
      const server = createServer((_, response) => (count++, stall(response)));
      await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
      try {
        configure(world, {}, { server: `http://127.0.0.1:${server.address().port}` });
        await assert.rejects(
          listPods(await apiFor(world, wait)),
          /to list Pods in namespace default: no complete answer/,
        );
        assertMentions(notices, "still waiting for the cluster to list Pods");
        assert.ok(count <= 1);
      } finally {
        server.closeAllConnections();
        server.close();
      }
    }
  },
};
