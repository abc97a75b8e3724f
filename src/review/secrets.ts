// Hides the values of Secrets wherever they stand, but not whether they have changed.
import {
  asFields,
  asList,
  asText,
  equal,
  type Fields,
  findEntries,
  getIn,
  isFields,
  isList,
  type Path,
  presentEntries,
  type Value,
} from "../data/mod.ts";
import { marshal } from "../go/mod.ts";
import type { Resource } from "../kube/mod.ts";
import { mapMembers } from "./content.ts";

/** Secrets, lists of them, and what controllers make them from, such as a SealedSecret. */
const HOLDS_SECRETS = /Secret(List)?$/;

/** In such an object, at any depth. A key in the wrong case holds a secret all the same. */
const DATA_KEY = /^(string|binary|encrypted)?data$/i;

/** Annotations in which an applier keeps a copy of the object, which may be compressed. */
const APPLIED_COPY = /applied|original/;

// A Secret's manifest inside text, as YAML or as JSON.
const KIND_IN_TEXT = /\bkind[\\"']*\s*:\s*[\\"']*\w*Secret(List)?\b/;
const DATA_IN_TEXT = /(?<=^|\W|\\n)(string|encrypted)?data[\\"']*\s*:/i;

const SOPS_VALUE = /ENC\[\w+,data:[^\]\s]*\]/g;

/** A shorter value stands in too many other texts by chance. */
const SHORTEST = 4;

/** Outside annotations only these are hidden, so that a user `postgres` does not hide the image. */
function isDistinctive(value: string): boolean {
  return value.length >= 16 || (value.length >= 8 && /[^a-z.-]/.test(value));
}

/** The values of the Secrets in some objects, as written, decoded and encoded. */
export class SecretValues {
  readonly #values = new Set<string>();
  /** By the start of a value, so that a search costs the same however many there are. */
  readonly #lengths = new Map<string, Set<number>>();

  constructor(resources: readonly Resource[]) {
    for (const { object } of resources) {
      for (const { value: kind, holder } of findEntries(object, new Set(["kind"]), [])) {
        if (kind === "Secret") this.#addSecret(holder);
        // The items of such a list need no kind of their own.
        if (kind !== "SecretList") continue;
        for (const item of asList(holder.items)) this.#addSecret(asFields(item));
      }
    }
  }

  #addSecret({ data, stringData }: Fields): void {
    const texts = (map: Value | undefined) =>
      presentEntries(asFields(map)).map(([, value]) => String(value));
    const plain = [...texts(data).flatMap(decodeBase64), ...texts(stringData)];
    const spellings = plain.flatMap((text) => [
      text,
      JSON.stringify(text).slice(1, -1),
      new TextEncoder().encode(text).toBase64(),
    ]);
    for (const value of [...texts(data), ...spellings]) this.add(value.trim());
  }

  add(value: string): void {
    if (value !== "") this.#values.add(value);
    if (value.length < SHORTEST) return;
    this.#lengths.getOrInsert(value.slice(0, SHORTEST), new Set()).add(value.length);
  }

  has(text: string): boolean {
    return this.#values.has(text.trim());
  }

  /** `text` with each value in it passed through `change`. */
  replace(text: string, change: (value: string) => string): string {
    let [result, done] = ["", 0];
    for (let i = 0; i < text.length && this.#lengths.size > 0; i = Math.max(i + 1, done)) {
      const found = [...this.#lengths.get(text.slice(i, i + SHORTEST)) ?? []]
        .filter((length) =>
          i + length <= text.length && this.#values.has(text.slice(i, i + length))
        );
      if (found.length === 0) continue;
      const end = i + Math.max(...found);
      result += text.slice(done, i) + change(text.slice(i, end));
      done = end;
    }
    return result + text.slice(done);
  }
}

function decodeBase64(text: string): string[] {
  try {
    return [new TextDecoder().decode(Uint8Array.fromBase64(text))];
  } catch {
    return [];
  }
}

/** For the name and kind of an object, which SOPS encrypts too unless it is told not to. */
export function withoutCiphertext(text: string): string {
  return text.replace(SOPS_VALUE, "hidden");
}

/** One version of an object as it may be shown. What `other` has differently is marked as such. */
export function masked(
  object: Fields,
  other: Fields | undefined,
  version: "old" | "new",
  secrets: SecretValues,
): Fields {
  const label = (isChanged: boolean) => isChanged ? `hidden (${version})` : "hidden";
  const hide = (value: Value, theirs: Value | undefined) =>
    label(theirs !== undefined && !equal(value, theirs));

  /** `holder` is the kind of the Secret, or the like, that the value is in. */
  function mask(value: Value, theirs: Value | undefined, path: Path, holder?: string): Value {
    const [parent, key = ""] = [path.at(-2), path.at(-1)].map((step) => String(step ?? ""));
    if (holder && parent === "annotations") {
      return repeatsData(key, value, secrets) ? hide(value, theirs) : value;
    }
    // An ExternalSecret's own `data` lists where the values are to be fetched.
    const isData = holder && DATA_KEY.test(key) &&
      !(isList(value) && holder.endsWith("ExternalSecret"));
    if (isData && isFields(value)) {
      return mapMembers(value, (child, step) => hide(child, getIn(theirs, [step])));
    }
    if (isData || (key === "sops" && getIn(value, ["mac"]))) return hide(value, theirs);
    if (typeof value === "string") return maskText(value, theirs, parent === "annotations");
    const kind = asText(getIn(value, ["kind"])) ?? "";
    const inner = HOLDS_SECRETS.test(kind) ? kind : holder;
    return mapMembers(
      value,
      (child, step) => mask(child, getIn(theirs, [step]), [...path, step], inner),
    );
  }

  function maskText(text: string, theirs: Value | undefined, isAnnotation: boolean): string {
    const hideParts = (source: string, labelFor: (part: string) => string) =>
      secrets.replace(
        hideManifests(source, labelFor).replace(SOPS_VALUE, labelFor),
        (value) => isAnnotation || isDistinctive(value) ? labelFor(value) : value,
      );
    if (typeof theirs !== "string") return hideParts(text, () => label(false));
    const theirParts: string[] = [];
    hideParts(theirs, (part) => (theirParts.push(part), label(false)));
    let count = 0;
    return hideParts(text, (part) => hide(part, theirParts[count++]));
  }

  return asFields(mask(object, other, []));
}

/** For an annotation of a Secret. A copy of the Secret may hold values that it no longer has. */
function repeatsData(key: string, value: Value, secrets: SecretValues): boolean {
  const text = typeof value === "string" ? value : marshal(value);
  return APPLIED_COPY.test(key) || DATA_IN_TEXT.test(text) ||
    [text, ...text.split(/\W+/)].some((word) => secrets.has(word)) ||
    secrets.replace(text, () => "") !== text;
}

/** In a text that holds a Secret's manifest, hides all that follows `data:` and is indented under it. */
function hideManifests(text: string, label: (part: string) => string): string {
  if (!KIND_IN_TEXT.test(text)) return text;
  let dataIndent = Infinity;
  let isInBraces = false;
  return text.split("\n").map((line) => {
    const indent = line.search(/\S/);
    if (indent < 0) return line;
    if (indent > dataIndent || isInBraces) {
      isInBraces &&= !line.includes("}");
      return line.slice(0, indent) + label(line);
    }
    const key = DATA_IN_TEXT.exec(line);
    dataIndent = key ? indent : Infinity;
    const rest = key ? line.slice(key.index + key[0].length) : "";
    isInBraces = rest.lastIndexOf("{") > rest.lastIndexOf("}");
    return rest.trim() === "" ? line : `${line.slice(0, -rest.length)} ${label(rest)}`;
  }).join("\n");
}
