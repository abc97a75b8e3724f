// How a function owns what it generates and what it consumes: by annotations. Users store those in Git,
// so their names and formats are fixed for good.
import {
  asText,
  equal,
  type Fields,
  InputError,
  joinPaths,
  parentDir,
  setIn,
} from "../data/mod.ts";
import {
  annotationText,
  displayName,
  getAnnotations,
  groupKind,
  LOCAL_CONFIG,
  type ObjectIndex,
  type ObjectRef,
  parseGroupKind,
  type Resource,
  withoutAnnotation,
} from "../kube/mod.ts";
import { type Item, newItem } from "./item.ts";

/** The prefix of every annotation that precast reads or writes. */
export const PRECAST_PREFIX = "precast.dev/";

/** On a generated object: the function that made it. */
export const GENERATED_BY = "precast.dev/generated-by";

/** On a generated object: its source, as `Kind.group/name` or `Kind.group/namespace/name`. */
export const SOURCE = "precast.dev/source";

/** On a source: the function that added the local-config mark, and will remove it. */
export const CONSUMED_BY = "precast.dev/consumed-by";

/** In a subpackage: it was the pipeline of a package above that generated or consumed this. */
export const RENDERED_BY_PARENT = "precast.dev/rendered-by-parent";

/** The function that generated this object, if one did. */
export function generatedBy(object: Fields): string | undefined {
  return asText(getAnnotations(object)[GENERATED_BY]);
}

/**
 * The `source` annotation of an output in `namespace`. A shared namespace is left out, so that the
 * annotation still holds after a later function has moved both.
 */
export function formatSource(source: Resource, namespace: string | undefined): string {
  const place = source.namespace === namespace ? "" : `${source.namespace ?? ""}/`;
  return `${groupKind(source)}/${place}${source.name}`;
}

/** What the `source` annotation of a generated object names. */
export function getSource(output: Resource): ObjectRef {
  const [type = "", ...place] = annotationText(output, SOURCE)?.split("/") ?? [];
  const namespace = place.length > 1 ? place[0] || undefined : output.namespace;
  return { ...parseGroupKind(type), namespace, name: place.at(-1) ?? "" };
}

/** The source of a generated object, if it is in the index. */
export function findSource<T extends Resource>(
  output: Resource,
  index: ObjectIndex<T>,
): T | undefined {
  return index.resolveAll(getSource(output)).at(-1);
}

/** Whether an annotation says how an object is rendered or stored, and so is no part of it. */
export function isBookkeeping(key: string): boolean {
  return /^(precast\.dev|([\w.]+\.)?config\.(kubernetes|k8s)\.io|internal\.kpt\.dev)\//.test(key) ||
    key === "kubectl.kubernetes.io/last-applied-configuration";
}

/** Who is doing the work. */
export interface Owner {
  readonly fn: string;
  /** The package whose pipeline is running. */
  readonly root: string | undefined;
}

function marked(object: Fields, marks: Fields, source: Item, { root }: Owner): Fields {
  const isInSubpackage = root !== undefined && source.packageDir !== undefined &&
    source.packageDir !== root;
  const parentMark = isInSubpackage ? { [RENDERED_BY_PARENT]: "true" } : {};
  return setIn(object, ["metadata", "annotations"], {
    ...getAnnotations(object),
    ...marks,
    ...parentMark,
  });
}

/** A generated object as an item: marked, and in a file beside its source's. */
export function makeOutput(object: Fields, source: Item, owner: Owner): Item {
  const file = source.file && outputFile(source.file, owner.fn);
  const item = newItem(object, { file, packageDir: source.packageDir });
  if (item.name === "") {
    throw new InputError(`the ${item.kind} made from this has no metadata.name`);
  }
  const marks = { [GENERATED_BY]: owner.fn, [SOURCE]: formatSource(source, item.namespace) };
  return { ...item, source, object: marked(item.object, marks, source, owner) };
}

/**
 * Why `output` cannot take the place of `existing`, which has its identity, if it cannot. `rival` is
 * the source of `existing`, if this pass has generated that too.
 */
export function describeClash(
  output: Item,
  existing: Item,
  rival: Item | undefined,
  owner: Owner,
): string | undefined {
  const prefix = `cannot generate ${displayName(output)}`;
  if (rival) {
    return `${prefix}: it is also generated from ${displayName(rival)}`;
  }
  const generator = generatedBy(existing.object);
  if (generator === owner.fn) return undefined;
  const where = existing.file ? ` in ${existing.file}` : "";
  return generator === undefined
    ? `${prefix}: a hand-written object${where} has that name; rename or remove one of them`
    : `${prefix}: the ${generator} function has generated one of that name${where}`;
}

/** Whether two generated objects differ only in whose they are. */
export function isSameOutput(a: Item, b: Item): boolean {
  const bare = ({ object }: Item) => [SOURCE, RENDERED_BY_PARENT].reduce(withoutAnnotation, object);
  return equal(bare(a), bare(b));
}

/** The source with the local-config mark, and the record that precast added it. */
export function consumed(source: Item, owner: Owner): Fields {
  return marked(source.object, { [LOCAL_CONFIG]: "true", [CONSUMED_BY]: owner.fn }, source, owner);
}

/** The reverse of `consumed`. A mark that the user has since set to "false" is theirs, and stays. */
export function released(object: Fields): Fields {
  const mark = getAnnotations(object)[LOCAL_CONFIG] === "true" ? [LOCAL_CONFIG] : [];
  const parentMark = generatedBy(object) === undefined ? [RENDERED_BY_PARENT] : [];
  return [...mark, CONSUMED_BY, ...parentMark].reduce(withoutAnnotation, object);
}

/** File systems allow 255 bytes in a name. */
const LONGEST_STEM = 200;

/** As much of the start of `text` as fits in so many bytes of UTF-8. */
function cutTo(bytes: number, text: string): string {
  if (3 * text.length <= bytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/**
 * The file for what a function generates from the sources in `file`: `ci/build.yaml` gives
 * `ci/build.snapshot.precast.yaml`. No object's name has a part in it, so it is stable and safe.
 */
export function outputFile(file: string, fn: string): string {
  const stem = file.slice(file.lastIndexOf("/") + 1).replace(
    /(\.[\w-]+\.precast)?\.(ya?ml|json)$/i,
    "",
  );
  return joinPaths(parentDir(file), `${cutTo(LONGEST_STEM, stem)}.${fn}.precast.yaml`);
}
