// Whom precast trusts, and how it talks to proxies. kubectl gets the same kubeconfig, and must agree.
import assert from "node:assert/strict";
import { kubeconfigFor } from "../support/cluster.ts";
import { spawn, testWith } from "../support/process.ts";
import { serverCertificates } from "./certificates.ts";
import { startHttpProxy } from "./http_proxy.ts";
import { startSocks } from "./socks.ts";
import { apiFor } from "./world.ts";

const PROGRAMS = ["kubectl", "openssl"];

/** With `headers` of "connection: close", each request needs a handshake of its own. */
function startServer(tlsOptions, headers = {}) {
  const clientPorts = [];
  const options = { hostname: "127.0.0.1", port: 0, onListen() {}, ...tlsOptions };
  const server = Deno.serve(options, (_, { remoteAddr }) => {
    clientPorts.push(remoteAddr.port);
    return Response.json({}, { headers });
  });
  return { port: server.addr.port, clientPorts, [Symbol.asyncDispose]: () => server.shutdown() };
}

const identity = (dir, name) => ({ cert: dir.read(`${name}.crt`), key: dir.read("server.key") });

/** Returns whether kubectl got in, and a function that sends one request of precast's. */
async function clients(dir, authorities, cluster) {
  const authority = authorities.map((name) => dir.read(`${name}.crt`)).join("");
  const config = JSON.parse(kubeconfigFor({ token: "s3cret" }));
  config.clusters[0].cluster = { ...cluster, "certificate-authority-data": btoa(authority) };
  dir.write({ kubeconfig: JSON.stringify(config) });
  const kubeconfig = `${dir.path}/kubeconfig`;
  const { code } = await spawn("kubectl", ["--kubeconfig", kubeconfig, "get", "--raw", "/api"]);
  const api = await apiFor({ kubeconfig });
  return [code === 0, () => api.send({ method: "GET", path: "/api", purpose: "look" })];
}

testWith(PROGRAMS, "a server's own certificate as the authority admits it alone", async (t) => {
  using dir = await serverCertificates();
  dir.write({ "damaged.crt": "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n" });
  for (
    const [served, authorities, refusal] of [
      ["server", ["server"]],
      ["server", ["other-ca", "server"]],
      ["server", ["damaged", "server"]],
      ["server", ["damaged", "ca"]],
      ["server", ["damaged"], /holds no PEM certificate/],
      ["sibling", ["server", "ca"]],
      ["sibling", ["server"], /not trusted/],
      ["sibling", ["other-ca", "server"], /not trusted/],
      ["expired", ["expired"], /has expired/],
      ["misnamed", ["misnamed"], /does not match/],
    ]
  ) {
    await t.step(`${served}, by ${authorities.join(" and ")}`, async () => {
      await using server = startServer(identity(dir, served), { connection: "close" });
      const cluster = { server: `https://127.0.0.1:${server.port}` };
      const [kubectlGotIn, send] = await clients(dir, authorities, cluster);
      assert.equal(kubectlGotIn, !refusal);
      // A second handshake may resume the first, and must come to the same verdict.
      for (let i = 0; i < 2; i++) await (refusal ? assert.rejects(send, refusal) : send());
      if (refusal) assert.deepEqual(server.clientPorts, [], "the token was not sent");
    });
  }
});

testWith(PROGRAMS, "each kind of proxy is asked as kubectl asks it", async (t) => {
  using dir = await serverCertificates();
  for (const serverScheme of ["https", "http"]) {
    for (
      const [proxyScheme, authority] of [
        ["http", "ca"],
        ["http", "server"],
        ["https", "ca"],
        ["socks5", "server"],
      ]
    ) {
      if (serverScheme === "http" && proxyScheme === "https") continue;
      await t.step(`${serverScheme} through ${proxyScheme}, trusting ${authority}`, async () => {
        const secureIf = (scheme) => scheme === "https" ? identity(dir, "server") : undefined;
        await using server = startServer(secureIf(serverScheme));
        using proxy = proxyScheme === "socks5"
          ? await startSocks(server.port)
          : await startHttpProxy(server.port, secureIf(proxyScheme));
        const [kubectlGotIn, send] = await clients(dir, [authority], {
          server: `${serverScheme}://cluster.test:6443`,
          "proxy-url": proxy.url ?? `${proxyScheme}://me:p%40ss@${proxy.address}`,
        });
        assert.ok(kubectlGotIn);
        const asked = proxy.requests ?? proxy.hosts;
        const theirs = asked.splice(0).at(-1);
        await send();
        assert.deepEqual(asked, [theirs]);
        await send();
        if (serverScheme === "https") assert.equal(asked.length, 1, "the tunnel is used again");
      });
    }
  }
});

testWith(PROGRAMS, "a proxy's refusal is not taken for the server's", async () => {
  using dir = await serverCertificates();
  await using server = startServer(identity(dir, "server"));
  using proxy = await startHttpProxy(server.port);
  proxy.status = 404;
  const [kubectlGotIn, send] = await clients(dir, ["ca"], {
    server: "https://cluster.test:6443",
    "proxy-url": `http://me:s3cret@${proxy.address}`,
  });
  assert.ok(!kubectlGotIn);
  await assert.rejects(send, {
    name: "ConnectionError",
    message:
      `cannot reach the cluster at https://cluster.test:6443 through the proxy ${proxy.address} to look: the proxy answered 404 Not Found`,
  });
});
