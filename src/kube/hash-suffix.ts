// kustomize names a generated ConfigMap or Secret after its content.
import { isFields, sha256 } from "../data/mod.ts";
import { marshal } from "../go/mod.ts";
import type { Resource } from "./resource.ts";

const SUFFIX = /-[24-9b-df-hkmt]{10}$/;

/** kustomize respells these hex digits, so that a suffix cannot be a word. */
const RESPELLED: Readonly<Record<string, string>> = { 0: "g", 1: "h", 3: "k", a: "m", e: "t" };

/**
 * Returns the name that kustomize has given an object, or will give it, if that ends with a hash of
 * its content. An object that was edited after the build has no such name.
 */
export function hashedName(resource: Resource): string | undefined {
  const { name, hasHashSuffix } = resource;
  if (!hasHashSuffix && !SUFFIX.test(name)) return undefined;
  const suffix = `-${contentHash(resource)}`;
  if (name.endsWith(suffix)) return name;
  return hasHashSuffix ? name + suffix : undefined;
}

function contentHash({ kind, object }: Resource): string {
  const { data = "", type = "", binaryData, stringData } = object;
  const rest = kind === "Secret"
    ? { type, stringData: isFields(stringData) ? stringData : undefined }
    : { binaryData: isFields(binaryData) ? binaryData : undefined };
  return sha256(marshal({ kind, name: "", data, ...rest })).toHex().slice(0, 10)
    .replace(/./g, (digit) => RESPELLED[digit] ?? digit);
}
