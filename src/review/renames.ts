// Why each content-named object has a new name.
import { asFields, type Fields, mapEntriesDeep } from "../data/mod.ts";
import { findSource, getSource } from "../engine/mod.ts";
import { findInputs, getLineage, getOriginal } from "../functions/mod.ts";
import { objectId, ObjectIndex, type Resource } from "../kube/mod.ts";
import { changedPaths, comparedContent, fieldName } from "./content.ts";

interface Versions {
  readonly before: Resource;
  readonly after: Resource;
}

export interface Reason {
  /** What changed, as `ConfigMap scripts`. Undefined for the object's own source. */
  readonly subject?: string;
  /** None if the subject has only a new name. */
  readonly fields: readonly string[];
  /** The library template by which the change arrives. */
  readonly through?: string;
}

export interface Rename {
  /** The old content with the new names put in, so that what still differs has really changed. */
  readonly adjusted: Fields;
  readonly reasons: readonly Reason[];
}

/** A renamed object, and the other renamed ones that it names. */
interface Node extends Versions {
  readonly adjusted: Fields;
  readonly ownFields: readonly string[];
  readonly uses: readonly Resource[];
}

/** By the new object. `sides` are all the objects of both renders, applied or not. */
export function explainRenames(
  renamed: readonly Versions[],
  sides: { readonly before: readonly Resource[]; readonly after: readonly Resource[] },
): Map<Resource, Rename> {
  if (renamed.length === 0) return new Map();
  const byOldName = Map.groupBy(renamed, ({ before }) => before.name);
  const nodes = renamed.map((versions) => compareVersions(versions, byOldName));
  const origins = findCauses(nodes);
  const [oldIndex, newIndex] = [new ObjectIndex(sides.before), new ObjectIndex(sides.after)];

  const explain = ({ before, after, ownFields, uses }: Node): Reason[] => {
    const inputs = changedInputs(namingInputs(before, oldIndex), namingInputs(after, newIndex));
    if (inputs.length > 0) return inputs;
    const inherited = new Map(uses.flatMap((used): [string, Reason][] => {
      const origin = origins.get(used);
      if (!origin || origin.after === after) return [];
      const through = origin.after === used ? undefined : originalName(used);
      const subject = originalName(origin.after);
      return [[subject, { subject, fields: origin.ownFields, through }]];
    }));
    const reasons = [...ownFields.length > 0 ? [{ fields: ownFields }] : [], ...inherited.values()];
    const { kind, name } = getSource(after);
    return reasons.length > 0 || getLineage(after)?.namedAfter !== "source"
      ? reasons
      : [{ subject: `${kind} ${name}`, fields: [] }];
  };
  return new Map(nodes.map((node) => [node.after, { ...node, reasons: explain(node) }]));
}

function originalName(output: Resource): string {
  const { kind, name } = getOriginal(output);
  return `${kind} ${name}`;
}

/** Finds names by their text, as they also stand inside strings such as a podSpecPatch. */
const WORD = /[\w.-]+/g;

function compareVersions(
  versions: Versions,
  byOldName: ReadonlyMap<string, readonly Versions[]>,
): Node {
  const { before, after } = versions;
  const content = comparedContent(after);
  const newWords = new Set<string>();
  mapTexts(content, (text) => text.replace(WORD, (word) => newWords.add(word) && word));

  const [oldId, newId] = [before, after].map((version) => getLineage(version)?.derivedId);
  const uses = new Set<Resource>();
  const renew = (word: string): string => {
    if (word === oldId) return newId ?? word;
    const successors = byOldName.get(word)?.map(({ after }) => after) ?? [];
    const successor = successors.find(({ name, namespace }) =>
      newWords.has(name) && (successors.length === 1 || namespace === after.namespace)
    );
    if (successor && successor !== after) uses.add(successor);
    return successor?.name ?? word;
  };
  const adjusted = mapTexts(comparedContent(before), (text) => text.replace(WORD, renew));
  const ownFields = changedPaths(adjusted, content).map(fieldName);
  return { before, after, adjusted, ownFields, uses: [...uses] };
}

function mapTexts(object: Fields, change: (text: string) => string): Fields {
  return asFields(
    mapEntriesDeep(
      object,
      (key, value) => [key, typeof value === "string" ? change(value) : value],
    ),
  );
}

/** For each node, the nearest one that it reaches and that has changed itself. */
function findCauses(nodes: readonly Node[]): Map<Resource, Node> {
  const edges = nodes.flatMap((user) => user.uses.map((used) => ({ user, used })));
  const users = Map.groupBy(edges, ({ used }) => used);
  const changed = nodes.filter(({ ownFields }) => ownFields.length > 0);
  const origins = new Map(changed.map((node) => [node.after, node]));
  // A Map's iterator also visits what is added on the way, which makes this breadth-first.
  for (const [used, origin] of origins) {
    for (const { user } of users.get(used) ?? []) {
      if (!origins.has(user.after)) origins.set(user.after, origin);
    }
  }
  return origins;
}

/** For an object that is named after its inputs: its source, and all that that names. */
function namingInputs(output: Resource, index: ObjectIndex): Resource[] {
  const source = getLineage(output)?.namedAfter === "inputs" && findSource(output, index);
  return source ? [source, ...findInputs(source, index)] : [];
}

function changedInputs(befores: readonly Resource[], afters: readonly Resource[]): Reason[] {
  const earlier = new Map(befores.map((input) => [objectId(input), input]));
  return [...new Set(afters)].flatMap((after) => {
    const before = earlier.get(objectId(after));
    const fields = before
      ? changedPaths(comparedContent(before), comparedContent(after)).map(fieldName)
      : [];
    return fields.length > 0 ? { subject: `${after.kind} ${after.name}`, fields } : [];
  });
}
