// Names made from content. Every byte that is hashed here is fixed: a change renames what users run.
import { PartialHash, sha256, type Value } from "../../data/mod.ts";
import { getSource, type Lineage } from "../../engine/mod.ts";
import { marshal } from "../../go/mod.ts";
import {
  annotationText,
  CLUSTER_WORKFLOW_TEMPLATE,
  isKind,
  objectRef,
  type Resource,
} from "../../kube/mod.ts";
import { SNAPSHOT_OF } from "./annotations.ts";
import { reducedConfigMap, storedData } from "./manifests.ts";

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
 * Gives a function that hashes a template's document, `{"configs": …, "name": …, "spec": …}`, up to
 * its closing brace. The ConfigMaps come first, so templates that share them share that work.
 */
export function documentHasher(
  defaultNamespace: string | undefined,
): (source: Resource, spec: Value, configMaps: readonly Resource[]) => PartialHash {
  const starts = new Map<string, PartialHash>();
  const hashConfigMaps = (configMaps: readonly Resource[]) => {
    const configs = configMaps.map(({ object, name, namespace = defaultNamespace }) =>
      reducedConfigMap(object, { name, namespace })
    );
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
export function snapshotName(document: PartialHash, reached: readonly string[] = []): string {
  const templates = reached.length > 0 ? `,"templates":${JSON.stringify(reached)}` : "";
  return `tpl-${abbreviate(document.followedBy(`${templates}}`).digest())}`;
}

export function isSnapshotName(name: string): boolean {
  return /^tpl-.{16}$/.test(name);
}

/** Whatever in `text` looks like the name of a snapshot or of its copy. */
export function frozenNamesIn(text: string): string[] {
  return text.match(/(tpl|act)-[a-z\d]{16}/g) ?? [];
}

/** The name of a snapshot's own copy of a ConfigMap. */
export function copyName(snapshot: string, configMap: string): string {
  return `act-${abbreviate(sha256(`${snapshot}/${configMap}`))}`;
}

/** The name of the copy that workloads share. Labels do not count, so a new one restarts nothing. */
export function sharedCopyName({ name, object }: Resource): string {
  const stem = name.slice(0, 253 - 1 - LENGTH).replace(/[.-]+$/, "");
  return `${stem}-${abbreviate(sha256(marshal({ ...storedData(object), name })))}`;
}

/** A number outside a patch, as Go holds it once the API server has stored it. */
export function asStored(number: number | bigint): number | bigint {
  if (typeof number === "number") return number === 0 ? 0 : number;
  return BigInt.asIntN(64, number) === number ? number : Number(number);
}

/** What a snapshot or a copy is a version of. A template's own copies are named after its snapshot. */
export function lineage(output: Resource): Lineage {
  const name = annotationText(output, SNAPSHOT_OF);
  return {
    original: name === undefined ? getSource(output) : objectRef(output, output.namespace, name),
    namedAfter: output.name.startsWith("act-") ? "source" : "content",
  };
}
