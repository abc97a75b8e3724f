// How a request gets to the server: directly or through a proxy, on a socket that is kept for more.
import http from "node:http";
import https from "node:https";
import tls from "node:tls";
import { type Cluster, readAuthority } from "./kubeconfig.ts";
import { findPinned, verifyPinned } from "./pinning.ts";
import { findProxy, hostOf } from "./proxy.ts";

/** Sends one request, and returns as soon as the answer's headers have come. */
export type Connection = (
  path: string,
  options: https.RequestOptions,
  payload: Uint8Array,
) => Promise<http.IncomingMessage>;

export async function createConnection(cluster: Cluster): Promise<Connection> {
  const authority = readAuthority(cluster);
  const server = new URL(cluster.server);
  const isSecure = server.protocol === "https:";
  const agent = await createAgent(isSecure, findProxy(cluster), authority);
  const pinned = isSecure && !cluster["insecure-skip-tls-verify"] ? findPinned(authority) : [];
  const name = cluster["tls-server-name"] || hostOf(server);

  return (path, options, payload) =>
    new Promise((resolve, reject) => {
      const request = (isSecure ? https : http).request(cluster.server.replace(/\/$/, "") + path, {
        ...options,
        agent,
        // Through a proxy, the certificate of a server named by IP is held against "localhost".
        checkServerIdentity: (_, certificate) => tls.checkServerIdentity(name, certificate),
        ...pinned.length > 0 && { rejectUnauthorized: false },
      }, resolve).on("error", reject);
      // Otherwise the proxy's refusal would pass for the server's.
      request.on("proxyConnect", ({ statusCode = 200, statusText }) => {
        if (statusCode !== 200) reject(new Error(`the proxy answered ${statusCode} ${statusText}`));
      });
      if (pinned.length === 0) return void request.end(payload);
      // Nothing is written, not even the headers, until the server has been verified.
      verifyPinned(request, pinned, name)
        .then(() => request.end(payload), (error) => request.destroy(error));
    });
}

/** The proxies' libraries are loaded only for those who have a proxy. */
async function createAgent(
  isSecure: boolean,
  proxy: URL | undefined,
  authority: string,
): Promise<http.Agent> {
  const keepAlive = true;
  if (!proxy) return new (isSecure ? https : http).Agent({ keepAlive });
  if (proxy.protocol.startsWith("socks")) {
    const { SocksProxyAgent } = await import("socks-proxy-agent");
    // kubectl leaves it to the proxy to look up the server's name.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, "socks5h:"), { keepAlive });
  }
  // kubectl trusts the cluster's authority for an https proxy too.
  const options = { keepAlive, ca: [authority, ...tls.getCACertificates()] };
  return isSecure
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, options)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, options);
}
