// Ways to keep a secret and ways to repeat it, for the tests that look for it afterwards.
import { Buffer } from "node:buffer";
import { writeYaml } from "../../src/yaml/write.ts";

export const base64 = (text, alphabet = "base64") => Buffer.from(text).toString(alphabet);

export function object(apiVersion, kind, name, rest = {}) {
  return { apiVersion, kind, ...rest, metadata: { name, namespace: "ci", ...rest.metadata } };
}

export const secret = (rest) => object("v1", "Secret", "keeper", rest);
export const holding = (value) => secret({ stringData: { p: value } });
export const configMap = (name, data) => object("v1", "ConfigMap", name, { data });
export const custom = (spec, name = "custom") => object("a.io/v1", "Custom", name, { spec });

/** Each returns an object that makes a value a secret. */
export const KEEPERS = {
  "stringData": holding,
  "data": (value) => secret({ data: { p: base64(value) } }),
  "data that is not base64": (value) => secret({ data: { p: value } }),
  "a key that lost its indentation": (value) => secret({ stringData: null, p: value }),
  "data under metadata": (value) => secret({ metadata: { stringData: { p: value } } }),
  "data under labels": (value) => secret({ metadata: { labels: { stringData: null, p: value } } }),
  "a line under the type": (value) => secret({ type: { p: value } }),
  "a URL in an annotation": (value) =>
    secret({ metadata: { annotations: { url: `db://me:${encodeURIComponent(value)}@host` } } }),
  "a misspelled stringData": (value) => secret({ stringDta: { p: value } }),
  "a kind in lower case": (value) =>
    object("v1", "secret", "keeper", { data: { p: base64(value) } }),
  "a misspelled kind": (value) => object("v1", "Secert", "keeper", { data: { p: base64(value) } }),
  "another kind": (value) => ({ ...holding(value), kind: "Credential" }),
  "a wrong apiVersion": (value) => ({ ...holding(value), apiVersion: "core.k8s.io/v1" }),
  "a line of a file": (value) => holding(`first line\n${value}\nlast line\n`),
  "a setting in a file": (value) => holding(`level: info\npassword: ${value}\n`),
  "a URL": (value) => holding(`db://me:${encodeURIComponent(value)}@host/db`),
  "a Docker configuration": (value) =>
    holding(JSON.stringify({ auths: { "a.io": { auth: base64(`me:${value}`) } } })),
  "a Secret in another object": (value) => custom({ of: [holding(value)] }, "keeper"),
  "a SecretList": (value) =>
    custom({ of: { kind: "SecretList", items: [{ data: { p: base64(value) } }] } }, "keeper"),
  "a SealedSecret's template": (value) =>
    object("bitnami.com/v1alpha1", "SealedSecret", "keeper", {
      spec: { template: { data: { p: value } } },
    }),
  "a SopsSecret": (value) =>
    object("isindir.github.com/v1alpha3", "SopsSecret", "keeper", {
      spec: { secretTemplates: [{ name: "a", stringData: { p: value } }] },
    }),
  "an ExternalSecret's template": (value) =>
    object("external-secrets.io/v1", "ExternalSecret", "keeper", {
      spec: { target: { template: { data: { p: value } } } },
    }),
  "a generator": (value) =>
    custom({ secretGenerator: [{ name: "a", literals: [`p=${value}`] }] }, "keeper"),
  "a patch": (value) =>
    custom({
      patches: [{
        target: { kind: "Secret" },
        patch: writeYaml([{ op: "add", path: "/data/p", value: base64(value) }]),
      }],
    }, "keeper"),
  "YAML in text": (value) => configMap("keeper", { manifest: writeYaml(holding(value)) }),
  "text that does not parse": (value) =>
    configMap("keeper", {
      script: `cat <<EOF\nkind: Secret\nstringData:\n  a: |\n    ---\nran on\n  p: ${value}\nEOF\n`,
    }),
  "a stray key in text": (value) =>
    configMap("keeper", { text: `kind: Secret\np: ${value}\ndata:\n` }),
  "kubectl create secret": (value) =>
    configMap("keeper", { script: `kubectl create secret generic a --from-literal=p='${value}'` }),
  "JSON in text": (value) => configMap("keeper", { manifest: JSON.stringify(holding(value)) }),
  "the salt of checksums": (value) => custom({ snapshot: { secretSalt: value } }, "keeper"),
};

const everyByte = (text, write) => [...Buffer.from(text)].map(write).join("");
const hex = (byte) => byte.toString(16).padStart(2, "0");

export const ENCODINGS = {
  "plain": (text) => text,
  "percent": encodeURIComponent,
  "percent, every byte": (text) => everyByte(text, (byte) => `%${hex(byte)}`),
  "form": (text) => new URLSearchParams({ q: text }).toString(),
  "JSON": (text) => JSON.stringify(text),
  "Go's JSON": (text) =>
    JSON.stringify(text).replace(
      /[<>&]|[^ -~]/g,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
    ),
  "single quotes": (text) => `'${text.replaceAll("'", "''")}'`,
  "XML": (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll('"', "&#34;"),
  "base64": base64,
  "base64 after one byte": (text) => base64(`:${text}!`),
  "base64 after two bytes": (text) => base64(`a:${text}`),
  "URL-safe base64": (text) => base64(`???>>>:${text}???`, "base64url"),
  "base64 in lines": (text) => base64(`${"x".repeat(50)}${text}`).replace(/.{76}/g, "$&\n"),
  "hexadecimal": (text) => everyByte(text, hex),
};

/** Each returns an object that repeats a text. */
export const REPEATERS = {
  "a field": (text) => custom({ field: text }),
  "a list": (text) => custom({ args: ["-x", `before ${text} after`] }),
  "a key": (text) => custom({ map: { [text]: { role: "admin" } } }),
  "a file": (text) =>
    configMap("file", { file: `top:\n  a: ${text.replaceAll("\n", "\n    ")}\nend: 1\n` }),
  "an annotation": (text) => object("v1", "Service", "b", { metadata: { annotations: { text } } }),
};
