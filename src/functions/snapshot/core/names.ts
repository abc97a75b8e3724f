// Names made from content. Every byte that is hashed here is fixed: a change renames what users run.
import { asText, getIn, PartialHash, sha256, type Value } from "../../../data/mod.ts";
import { getSource, type Lineage } from "../../../engine/mod.ts";
import { marshal } from "../../../go/mod.ts";
import {
  annotationText,
  CLUSTER_WORKFLOW_TEMPLATE,
  groupKind,
  isKind,
  LABEL_LENGTH,
  objectRef,
  type Resource,
} from "../../../kube/mod.ts";
import { SNAPSHOT_OF } from "./annotations.ts";
import { fitName } from "./flux.ts";
import { isTemplate } from "./kinds.ts";
import { storedData, storedLabels } from "./manifests.ts";
import type { Naming } from "./settings.ts";

const ALPHABET = "abcdefghijklmnopqrstuvwxyz234567";
const LENGTH = 16;

/** The start of a digest in lower-case base32. */
function abbreviate(digest: Uint8Array): string {
  let text = "";
  for (let bit = 0; text.length < LENGTH; bit += 5) {
    const pair = (digest[bit >> 3] ?? 0) << 8 | (digest[(bit >> 3) + 1] ?? 0);
    text += ALPHABET.charAt(pair >> 11 - bit % 8 & 31);
  }
  return text;
}

/**
 * Returns a function that hashes a template's document, `{"configs": …, "name": …, "spec": …}`, up to
 * its closing brace. The ConfigMaps come first, so templates that share them share that work.
 */
export function documentHasher(
  defaultNamespace: string | undefined,
): (source: Resource, spec: Value, configMaps: readonly Resource[]) => PartialHash {
  const starts = new Map<string, PartialHash>();
  const hashConfigMaps = (configMaps: readonly Resource[]) => {
    const configs = configMaps.map(({ object, name, namespace = defaultNamespace }) => ({
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name, namespace, labels: storedLabels(object) },
      immutable: true,
      ...storedData(object),
    }));
    return new PartialHash().followedBy(
      `{"configs":${marshal(configs.length > 0 ? configs : null)},`,
    );
  };
  const ids = new Map<Resource, number>();
  return (source, spec, configMaps) => {
    const key = configMaps.map((configMap) => ids.getOrInsert(configMap, ids.size)).join();
    const kind = isKind(source, CLUSTER_WORKFLOW_TEMPLATE) ? source.kind : undefined;
    const members = marshal({ kind, name: source.name, spec }).slice(1, -1);
    return starts.getOrInsertComputed(key, () => hashConfigMaps(configMaps)).followedBy(members);
  };
}

/** `reached` holds the sorted base names of the templates that it calls. With none, this is its own. */
export function snapshotName(
  source: Resource,
  naming: Naming,
  document: PartialHash,
  reached: readonly string[] = [],
  limit = LABEL_LENGTH,
): string {
  const templates = reached.length > 0 ? `,"templates":${JSON.stringify(reached)}` : "";
  const digest = document.followedBy(`${templates}}`).digest();
  return withHash(naming === "source" ? source.name : "tpl", digest, limit);
}

/** The name of a snapshot's own copy of a ConfigMap. */
export function copyName(snapshot: string, configMap: string, naming: Naming): string {
  return withHash(naming === "source" ? configMap : "act", sha256(`${snapshot}/${configMap}`));
}

/**
 * The name of a copy that is shared, or that is for `user` alone. Labels do not count, so a new one
 * restarts nothing.
 */
export function sharedCopyName(
  { name, object }: Resource,
  naming: Naming,
  user?: Resource,
): string {
  const generateName = asText(getIn(user?.object, ["metadata", "generateName"]));
  const owner = user && `${groupKind(user)}/${user.name || generateName}`;
  const digest = sha256(marshal({ ...storedData(object), name, user: owner }));
  return withHash(name, digest, naming === "source" ? LABEL_LENGTH : 253);
}

/** A WorkflowEventBinding names a run after its template, with six more characters. */
export const EVENT_NAME_LENGTH = LABEL_LENGTH - 6;

/** Argo makes a label of a template's name, which is why that is the usual limit. */
function withHash(stem: string, digest: Uint8Array, limit = LABEL_LENGTH): string {
  return `${fitName(stem, limit - 1 - LENGTH)}-${abbreviate(digest)}`;
}

/** Whether it has the form that the controller gives its snapshots, which lack our annotations. */
export function isSnapshotName(name: string): boolean {
  return /^tpl-.{16}$/.test(name);
}

/** Whether it has the form of a snapshot's or a copy's name, under either `naming`. */
export function isGeneratedName(name: string): boolean {
  return /.-[a-z2-7]{16}$/.test(name);
}

/** What stands before the hash: `tpl`, `act`, or the source's name, which may have been shortened. */
export function nameStem(name: string): string {
  return name.slice(0, -1 - LENGTH);
}

/** Whether a generated name has the name of `source` in it. */
export function isNamedAfter(name: string, source: string): boolean {
  const stem = nameStem(name);
  return stem === source ||
    [LABEL_LENGTH, EVENT_NAME_LENGTH].some((limit) => stem === fitName(source, limit - 1 - LENGTH));
}

/** A hash that ends a word. The first group is that word. */
const HASHED_WORD = /-[a-z\d]{16}(?!-?[a-z\d])(?<=([a-z\d.-]{18,253}))/g;

/** These part two words, though they end in a letter or a digit: `\n`, `\u0027`, `%20`. */
const ESCAPE = /\\(?:[nrt]|u[\da-f]{4})|%[\da-f]{2}/gi;

/** The whole words of `text` that may be such names, and a `tpl-…` or `act-…` even inside a word. */
export function frozenNamesIn(text: string): Set<string> {
  const names = new Set(text.match(/(tpl|act)-[a-z\d]{16}/g));
  for (const reading of [text, text.replace(ESCAPE, " ")]) {
    for (const [, word = ""] of reading.matchAll(HASHED_WORD)) {
      // A dot may be part of the name, or stand before it. A dash stands before it in `${X:-name}`.
      for (const { index } of word.matchAll(/(?<=^-*|\.)[a-z\d]/g)) names.add(word.slice(index));
    }
  }
  return names;
}

/** A number outside a patch, as Go holds it once the API server has stored it. */
export function asStored(number: number | bigint): number | bigint {
  if (typeof number === "number") return number === 0 ? 0 : number;
  return BigInt.asIntN(64, number) === number ? number : Number(number);
}

/** What a snapshot or a copy is a version of. A copy that is for one template changes with its snapshot. */
export function lineage(output: Resource): Lineage {
  const name = annotationText(output, SNAPSHOT_OF);
  const source = getSource(output);
  return {
    original: name === undefined ? source : objectRef(output, output.namespace, name),
    namedAfter: isTemplate(source) && !isTemplate(output) ? "source" : "content",
  };
}
