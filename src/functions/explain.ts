// Asks the functions about their output.
import { formatPath } from "../data/mod.ts";
import {
  type Checksum,
  findMarks,
  type Flow,
  generatedBy,
  getSource,
  type Lineage,
} from "../engine/mod.ts";
import {
  type ObjectIndex,
  type ObjectRef,
  type Reference,
  REFERENCE_FIELDS,
  referenceFinder,
  type Resource,
} from "../kube/mod.ts";
import { FUNCTIONS } from "./pipeline.ts";

const EXPLAINERS = new Map(
  FUNCTIONS.flatMap(({ name, explain }) => explain ? [[name, explain]] : []),
);

/** Undefined unless a function has generated the object under a name made from content. */
export function getLineage(resource: Resource): Lineage | undefined {
  return EXPLAINERS.get(generatedBy(resource.object) ?? "")?.lineage?.(resource);
}

/** Whether it is a content-named version of an object, or an object that has such versions. */
export function hasVersions(resource: Resource): boolean {
  return getLineage(resource) !== undefined ||
    EXPLAINERS.values().some(({ isVersioned }) => isVersioned?.(resource));
}

/** Whether a render has generated, consumed or edited the object. */
export function isRendered(resource: Resource): boolean {
  return findMarks(resource, FUNCTIONS).length > 0;
}

/** What a generated object stands for. The source of a copy may be the template that uses it. */
export function getOriginal(output: Resource): ObjectRef {
  return getLineage(output)?.original ?? getSource(output);
}

/** The objects that go into whatever is generated from `source`. */
export function findInputs(source: Resource, index: ObjectIndex): Resource[] {
  return [...EXPLAINERS.values()].flatMap(({ inputs }) => inputs?.(source, index) ?? []);
}

export function findChecksums(resource: Resource, index: ObjectIndex): Checksum[] {
  return [...EXPLAINERS.values()].flatMap(({ checksums }) => checksums?.(resource, index) ?? []);
}

const findByFieldSpecs = referenceFinder(REFERENCE_FIELDS);

/** A function's reading of a field wins over the field specs'. */
export function findReferences(resource: Resource): Reference[] {
  const read = [...EXPLAINERS.values()].flatMap(({ references }) => references?.(resource) ?? []);
  const places = new Set(read.map(({ path }) => formatPath(path)));
  return [
    ...read,
    ...findByFieldSpecs(resource).filter(({ path }) => !places.has(formatPath(path))),
  ];
}

export function findFlows(resources: readonly Resource[]): Flow[] {
  return [...EXPLAINERS.values()].flatMap(({ flow }) => flow?.(resources) ?? []);
}
