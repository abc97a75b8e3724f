// Why each content-named object has a new name.
import { asFields, asText, type Fields, mapEntriesDeep, own } from "../data/value.ts";
import { sourceFinder } from "../krm/marks.ts";
import { identityOf, isKind, type Resource } from "../krm/resource.ts";
import { labelsOf } from "../kube/object.ts";
import { COMPOSITION, ENO_PREFIX } from "../synthesis/api.ts";
import { inputFinder } from "./bindings.ts";
import { contentOf } from "./content.ts";
import { changedPaths, fieldName } from "./fields.ts";
import { originalOf, sourceOf } from "./pairs.ts";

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
  const nodes = renamed.map((versions) => nodeOf(versions, byOldName));
  const origins = originsOf(nodes);
  const [oldInputsOf, newInputsOf] = [inputsOfOutput(sides.before), inputsOfOutput(sides.after)];

  const reasonsOf = ({ before, after, ownFields, uses }: Node): Reason[] => {
    const inputs = changedInputs(oldInputsOf(before), newInputsOf(after));
    if (inputs.length > 0) return inputs;
    const inherited = new Map(uses.flatMap((used): [string, Reason][] => {
      const origin = origins.get(used);
      if (!origin || origin.after === after) return [];
      const through = origin.after === used ? undefined : subjectOf(used);
      const subject = subjectOf(origin.after);
      return [[subject, { subject, fields: origin.ownFields, through }]];
    }));
    const reasons = [...ownFields.length > 0 ? [{ fields: ownFields }] : [], ...inherited.values()];
    // A template's copies are named after its snapshot.
    const { kind, name } = sourceOf(after);
    return reasons.length > 0 || !after.name.startsWith("act-")
      ? reasons
      : [{ subject: `${kind} ${name}`, fields: [] }];
  };
  return new Map(nodes.map((node) => [node.after, { ...node, reasons: reasonsOf(node) }]));
}

function subjectOf(output: Resource): string {
  const { kind, name } = originalOf(output);
  return `${kind} ${name}`;
}

/** Finds names by their text, as they also stand inside strings such as a podSpecPatch. */
const WORD = /[\w.-]+/g;
const UUID_LABEL = `${ENO_PREFIX}synthesis-uuid`;

function nodeOf(versions: Versions, byOldName: ReadonlyMap<string, readonly Versions[]>): Node {
  const { before, after } = versions;
  const content = contentOf(after);
  const newWords = new Set<string>();
  mapTexts(content, (text) => text.replace(WORD, (word) => newWords.add(word) && word));

  // A synthesis takes its UUID from the same digest as its name.
  const [oldUuid, newUuid] = [before, after].map(({ object }) =>
    asText(own(labelsOf(object), UUID_LABEL))
  );
  const uses = new Set<Resource>();
  const renew = (word: string): string => {
    if (word === oldUuid && word.startsWith(before.name.slice(-10, -2))) return newUuid ?? word;
    const successors = byOldName.get(word)?.map(({ after }) => after) ?? [];
    const successor = successors.find(({ name, namespace }) =>
      newWords.has(name) && (successors.length === 1 || namespace === after.namespace)
    );
    if (successor && successor !== after) uses.add(successor);
    return successor?.name ?? word;
  };
  const adjusted = mapTexts(contentOf(before), (text) => text.replace(WORD, renew));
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
function originsOf(nodes: readonly Node[]): Map<Resource, Node> {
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

/** Gives a look-up from a synthesis workload to its Composition and all that that names. */
function inputsOfOutput(side: readonly Resource[]): (output: Resource) => Resource[] {
  const compositionOf = sourceFinder(side.filter((each) => isKind(each, COMPOSITION)));
  const inputsOf = inputFinder(side);
  return (output) => {
    const composition = compositionOf(output);
    return composition ? [composition, ...inputsOf(composition)] : [];
  };
}

function changedInputs(befores: readonly Resource[], afters: readonly Resource[]): Reason[] {
  const earlier = new Map(befores.map((input) => [identityOf(input), input]));
  return [...new Set(afters)].flatMap((after) => {
    const before = earlier.get(identityOf(after));
    const fields = before ? changedPaths(contentOf(before), contentOf(after)).map(fieldName) : [];
    return fields.length > 0 ? { subject: `${after.kind} ${after.name}`, fields } : [];
  });
}
