// Chooses the proxy for a server by the rules of Go, and so of kubectl. The npm libraries for this
// follow curl: they know no address ranges, prefer lower case, and send loopback to the proxy.
import { BlockList, isIP } from "node:net";
import { ConnectionError } from "./errors.ts";
import type { Cluster } from "./kubeconfig.ts";

const LOOPBACK = ["127.0.0.0/8", "::1"];

/** Returns the proxy to go through, if any. Throws if it is not one that can be used. */
export function findProxy(
  cluster: Cluster,
  env: Pick<Deno.Env, "get"> = Deno.env,
): URL | undefined {
  if (cluster["proxy-url"]) return parseProxy(cluster["proxy-url"], "the kubeconfig's proxy-url");
  const read = (name: string) => env.get(name) || env.get(name.toLowerCase()) || "";
  const server = new URL(cluster.server);
  const variable = server.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const address = read(variable);
  if (!address || isExempt(server, read("NO_PROXY"))) return undefined;
  return parseProxy(address.includes("://") ? address : `http://${address}`, variable);
}

/** Returns a URL's host, without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "");
}

/** The message does not quote the address, which may hold a password. */
function parseProxy(address: string, origin: string): URL {
  const proxy = URL.parse(address);
  if (proxy?.hostname && /^(https?|socks5h?):$/.test(proxy.protocol)) return proxy;
  throw new ConnectionError(`${origin} is not an http, https or socks5 URL`);
}

function isExempt(server: URL, noProxy: string): boolean {
  const host = hostOf(server);
  const port = server.port || (server.protocol === "https:" ? "443" : "80");
  const rules = noProxy.toLowerCase().split(",").map((rule) => rule.trim());
  return host === "localhost" || [...LOOPBACK, ...rules].some((rule) => {
    if (rule === "*") return true;
    const [, pattern = rule, onlyPort = port] = /^\[(.+)\]:(\d+)$/.exec(rule) ??
      /^([^:/]+):(\d+)$/.exec(rule) ?? [];
    return onlyPort === port && (isIP(host) ? isInRange(host, pattern) : isInDomain(host, pattern));
  });
}

/** `range` is a CIDR or one address. Anything else holds no address. */
function isInRange(address: string, range: string): boolean {
  const [, network = "", prefix] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
  const width = isIP(network) === 4 ? 32 : 128;
  const bits = Number(prefix ?? width);
  if (isIP(network) !== isIP(address) || bits > width) return false;
  const family = width === 32 ? "ipv4" : "ipv6";
  const list = new BlockList();
  list.addSubnet(network, bits, family);
  return list.check(address, family);
}

/** `example.com` covers itself and its subdomains; `.example.com` and `*.example.com` only those. */
function isInDomain(host: string, domain: string): boolean {
  const suffix = domain.replace(/^(\*?\.)?/, ".");
  return domain !== "" && (host === domain || host.endsWith(suffix));
}
