// Which requests go through a proxy. Each verdict is that of kubectl 1.32.
import assert from "node:assert/strict";
import { findProxy } from "../../src/io/kubernetes/proxy.ts";

const proxyFor = (server, env, more?) =>
  findProxy({ server, ...more }, new Map(Object.entries(env)))?.href;

/** A server, NO_PROXY, and whether the server is reached directly. */
const EXEMPTIONS = [
  ["api.cluster.test:6443", "", false],
  ["api.cluster.test:6443", "*", true],
  ["api.cluster.test:6443", "other.test, *", true],
  ["api.cluster.test:6443", "api.cluster.test", true],
  ["API.cluster.test:6443", " other.test , Cluster.TEST ,", true],
  ["api.cluster.test:6443", "other.test cluster.test", false],
  ["api.cluster.test:6443", ".cluster.test", true],
  ["api.cluster.test:6443", "*.cluster.test", true],
  ["api.cluster.test:6443", ".api.cluster.test", false],
  ["api.cluster.test:6443", "*.api.cluster.test", false],
  ["api.cluster.test:6443", "*cluster.test", false],
  ["api.cluster.test:6443", "luster.test", false],
  ["api.cluster.test:6443", "cluster.test:6443", true],
  ["api.cluster.test:6443", "cluster.test:443", false],
  ["api.cluster.test:6443", "*:6443", false],
  ["api.cluster.test:6443", "https://api.cluster.test", false],
  ["api.cluster.test:6443", "192.0.2.0/24", false],
  ["api.cluster.test", "cluster.test:443", true],
  ["192.0.2.9:6443", "192.0.2.9", true],
  ["192.0.2.9:6443", "192.0.2.9:6443", true],
  ["192.0.2.9:6443", "192.0.2.9:443", false],
  ["192.0.2.9:6443", "192.0.2.0/24", true],
  ["192.0.2.9:6443", "192.0.2.200/24", true],
  ["192.0.2.9:6443", "192.0.2.0/29", false],
  ["192.0.2.9:6443", "0.0.0.0/0", true],
  ["192.0.2.9:6443", "192.0.2.0/33", false],
  ["192.0.2.9:6443", "192.0.2.0/24:6443", false],
  ["192.0.2.9:6443", "192.0.2.*", false],
  ["192.0.2.9:6443", ".2.9", false],
  ["192.0.2.9:6443", "::/0", false],
  ["[2001:db8::9]:6443", "", false],
  ["[2001:db8::9]:6443", "2001:DB8:0::9", true],
  ["[2001:db8::9]:6443", "[2001:db8::9]:6443", true],
  ["[2001:db8::9]:6443", "[2001:db8::9]:443", false],
  ["[2001:db8::9]:6443", "2001:db8::/32", true],
  ["[2001:db8::9]:6443", "0.0.0.0/0", false],
  ["localhost:6443", "", true],
  ["127.0.0.2:6443", "", true],
  ["[::1]:6443", "", true],
];

Deno.test("NO_PROXY exempts hosts, domains, addresses, ranges and ports, and loopback always", () => {
  for (const [host, NO_PROXY, isDirect] of EXEMPTIONS) {
    const proxy = proxyFor(`https://${host}`, { HTTPS_PROXY: "proxy.test", NO_PROXY });
    assert.equal(proxy === undefined, isDirect, `${host} with NO_PROXY=${NO_PROXY}`);
  }
});

Deno.test("the server's scheme chooses the variable, and upper case wins unless it is empty", () => {
  const [a, b] = ["http://a.test:3128/", "socks5://b.test:1080"];
  for (
    const [scheme, env, expected] of [
      ["https", { HTTPS_PROXY: "a.test:3128" }, a],
      ["https", { https_proxy: b }, b],
      ["https", { HTTPS_PROXY: a, https_proxy: b }, a],
      ["https", { HTTPS_PROXY: "", https_proxy: b }, b],
      ["https", { HTTP_PROXY: a, ALL_PROXY: b }, undefined],
      ["https", { HTTPS_PROXY: a, no_proxy: "cluster.test" }, undefined],
      ["https", { HTTPS_PROXY: a, NO_PROXY: "other.test", no_proxy: "cluster.test" }, a],
      ["http", { http_proxy: a, HTTPS_PROXY: b }, a],
      ["http", { HTTPS_PROXY: b }, undefined],
    ]
  ) assert.equal(proxyFor(`${scheme}://cluster.test`, env), expected, JSON.stringify(env));
});

Deno.test("proxy-url wins over the environment, and holds for loopback", () => {
  const env = { HTTPS_PROXY: "http://a.test", NO_PROXY: "*" };
  assert.equal(
    proxyFor("https://127.0.0.1", env, { "proxy-url": "http://b.test" }),
    "http://b.test/",
  );
});

Deno.test("a proxy that cannot be used is an error, which does not show its password", () => {
  for (const HTTPS_PROXY of ["ftp://me:s3cret@a.test", "http://me:s3cret@a.test:port"]) {
    assert.throws(() => proxyFor("https://cluster.test", { HTTPS_PROXY }), {
      message: "HTTPS_PROXY is not an http, https or socks5 URL",
    });
  }
});
