// How a request gets to the server: directly or through a proxy, on a socket that is kept for more.
import http from "node:http";
import https from "node:https";
import tls from "node:tls";
import { findPinned, readAuthority, verifyPinned } from "./authority.ts";
import type { Cluster } from "./kubeconfig.ts";
import { findProxy, hostOf } from "./proxy.ts";

/** Sends one request, and returns as soon as the answer's headers have come. */
export type Connection = (
  path: string,
  options: https.RequestOptions,
  payload: Uint8Array,
) => Promise<http.IncomingMessage>;

export async function createConnection(cluster: Cluster): Promise<Connection> {
  const server = new URL(cluster.server);
  const isSecure = server.protocol === "https:";
  const isVerified = isSecure && !cluster["insecure-skip-tls-verify"];
  const authority = isVerified ? readAuthority(cluster) : [];
  const pinned = findPinned(authority);
  const ca = authority.map(String);
  const name = cluster["tls-server-name"] || hostOf(server);
  const connectionOptions: https.RequestOptions = {
    agent: await createAgent(cluster, ca),
    ca: ca.length > 0 ? ca : undefined,
    rejectUnauthorized: isVerified && pinned.length === 0,
    // Through a proxy, the certificate of a server named by IP is held against "localhost".
    checkServerIdentity: (_, certificate) => tls.checkServerIdentity(name, certificate),
  };

  return (path, options, payload) =>
    new Promise((resolve, reject) => {
      const url = cluster.server.replace(/\/$/, "") + path;
      const request = (isSecure ? https : http)
        .request(url, { ...options, ...connectionOptions }, resolve)
        .on("error", reject);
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
async function createAgent(cluster: Cluster, ca: readonly string[]): Promise<http.Agent> {
  const isSecure = cluster.server.startsWith("https:");
  const proxy = findProxy(cluster);
  const keepAlive = true;
  if (!proxy) return new (isSecure ? https : http).Agent({ keepAlive });
  if (proxy.protocol.startsWith("socks")) {
    const { SocksProxyAgent } = await import("socks-proxy-agent");
    // kubectl leaves it to the proxy to look up the server's name.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, "socks5h:"), { keepAlive });
  }
  // kubectl verifies an https proxy by the cluster's settings.
  const options = {
    keepAlive,
    ca: [...ca, ...tls.getCACertificates()],
    rejectUnauthorized: !cluster["insecure-skip-tls-verify"],
  };
  return isSecure
    ? new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, options)
    : new (await import("http-proxy-agent")).HttpProxyAgent(proxy, options);
}
