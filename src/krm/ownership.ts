// The one mechanism by which a function owns what it generates and what it consumes.
import { InputError } from "../data/error.ts";
import { setIn } from "../data/path.ts";
import { equal, type Fields } from "../data/value.ts";
import { annotationsOf, LOCAL_CONFIG, withoutAnnotation } from "../kube/object.ts";
import { outputFileOf } from "./files.ts";
import { type Item, newItem } from "./item.ts";
import type { Ledger } from "./ledger.ts";
import {
  CONSUMED_BY,
  GENERATED_BY,
  generatorOf,
  RENDERED_BY_PARENT,
  SOURCE,
  sourceNote,
} from "./marks.ts";
import { titleOf } from "./resource.ts";

/** Who is doing the work. */
export interface Owner {
  readonly fn: string;
  /** The package whose pipeline is running. */
  readonly root: string | undefined;
}

function marked(object: Fields, marks: Fields, source: Item, { root }: Owner): Fields {
  const isInSubpackage = root !== undefined && source.packageDir !== undefined &&
    source.packageDir !== root;
  const note = isInSubpackage ? { [RENDERED_BY_PARENT]: "true" } : {};
  return setIn(object, ["metadata", "annotations"], {
    ...annotationsOf(object),
    ...marks,
    ...note,
  });
}

/** A generated object as an item: marked, and in a file beside its source's. */
export function outputOf(object: Fields, source: Item, owner: Owner): Item {
  const file = source.file && outputFileOf(source.file, owner.fn);
  const item = newItem(object, { file, packageDir: source.packageDir });
  if (item.name === "") {
    throw new InputError(`the ${item.kind} made from this has no metadata.name`);
  }
  const marks = { [GENERATED_BY]: owner.fn, [SOURCE]: sourceNote(source, item.namespace) };
  return { ...item, object: marked(item.object, marks, source, owner) };
}

/** Why `output` cannot take the place of `rival`, which has its identity, if it cannot. */
export function clashOf(
  output: Item,
  rival: Item,
  ledger: Ledger,
  owner: Owner,
): string | undefined {
  const prefix = `cannot generate ${titleOf(output)}`;
  const twinSource = ledger.sourceOf(rival);
  if (twinSource) return `${prefix}: it is also generated from ${titleOf(twinSource)}`;
  const generator = generatorOf(rival.object);
  if (generator === owner.fn) return undefined;
  const where = rival.file ? ` in ${rival.file}` : "";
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
  const mark = annotationsOf(object)[LOCAL_CONFIG] === "true" ? [LOCAL_CONFIG] : [];
  const note = generatorOf(object) === undefined ? [RENDERED_BY_PARENT] : [];
  return [...mark, CONSUMED_BY, ...note].reduce(withoutAnnotation, object);
}
