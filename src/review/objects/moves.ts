// The names and checksums in an object that have moved because some other object changed.
import { asFields, type Fields, getIn, presentKeys, setIn, type Value } from "../../data/mod.ts";
import type { Checksum } from "../../engine/mod.ts";
import { findChecksums, findReferences, getLineage } from "../../functions/mod.ts";
import { CONFIG_MAP, isAnyOf, type ObjectIndex, type Resource, SECRET } from "../../kube/mod.ts";
import { comparedContent, mapMembers } from "./content.ts";
import type { Pair } from "./pairs.ts";

/** Gives the new version of the object that had a name, as seen from a namespace. */
export type SuccessorFinder = (name: string, namespace: string | undefined) => Resource | undefined;

export function successorFinder(pairs: readonly Pair[]): SuccessorFinder {
  const successors = new Map<string, Resource>();
  for (const { before, after } of pairs) {
    if (!before || !after || before.name === after.name) continue;
    successors.set(`${after.namespace}/${before.name}`, after).set(before.name, after);
  }
  return (name, namespace) => successors.get(`${namespace}/${name}`) ?? successors.get(name);
}

export interface Moves {
  /** The old content with the new names and checksums in it. What still differs is a real edit. */
  readonly adjusted: Fields;
  /** The objects that those stand for. */
  readonly targets: readonly Resource[];
}

/** Finds names by their text, as they also stand inside strings such as a podSpecPatch. */
const WORD = /[\w.-]+/g;

export function moveNames(
  before: Resource,
  after: Resource,
  findSuccessor: SuccessorFinder,
): Moves {
  const newWords = new Set<string>();
  mapTexts(comparedContent(after), (text) => {
    for (const word of text.match(WORD) ?? []) newWords.add(word);
    return text;
  });

  const [oldId, newId] = [before, after].map((version) => getLineage(version)?.derivedId);
  const targets = new Set<Resource>();
  const renew = (word: string): string => {
    if (word === oldId) return newId ?? word;
    const successor = word === before.name ? after : findSuccessor(word, after.namespace);
    if (!successor || !newWords.has(successor.name)) return word;
    if (successor !== after) targets.add(successor);
    return successor.name;
  };
  const adjusted = mapTexts(comparedContent(before), (text) => text.replace(WORD, renew));
  return { adjusted, targets: [...targets] };
}

function mapTexts(object: Fields, change: (text: string) => string): Fields {
  const map = (value: Value): Value =>
    typeof value === "string" ? change(value) : mapMembers(value, map);
  return asFields(map(object));
}

/** A checksum that none of its inputs accounts for is left, to be shown as an edit. */
export function moveChecksums(
  moves: Moves,
  after: Resource,
  index: ObjectIndex,
  hasChanged: (input: Resource) => boolean,
): Moves {
  return allChecksums(after, index).reduce(({ adjusted, targets }, { path, inputs }) => {
    const [old, current] = [getIn(adjusted, path), getIn(after.object, path)];
    const changed = old && current && old !== current ? inputs.filter(hasChanged) : [];
    return current && changed.length > 0
      ? { adjusted: setIn(adjusted, path, current), targets: [...targets, ...changed] }
      : { adjusted, targets };
  }, moves);
}

/** The functions' checksums, and those that Helm charts write by convention, as `checksum/config`. */
export function allChecksums(resource: Resource, index: ObjectIndex): Checksum[] {
  const path = ["spec", "template", "metadata", "annotations"];
  const keys = presentKeys(asFields(getIn(resource.object, path)));
  const ofChart = keys.filter((key) => key.startsWith("checksum/")).map((key) => ({
    path: [...path, key],
    inputs: findReferences(resource).flatMap((reference) => index.resolve(reference) ?? [])
      .filter((input) => isAnyOf(input, [CONFIG_MAP, SECRET])),
  }));
  return [...findChecksums(resource, index), ...ofChart];
}
