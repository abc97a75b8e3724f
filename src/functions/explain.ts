// Asks the functions about their output.
import { formatPath } from "../data/mod.ts";
import { type Checksum, type Flow, generatedBy, getSource, type Lineage } from "../engine/mod.ts";
import {
  type ObjectIndex,
  type ObjectRef,
  type Reference,
  referenceFields,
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

const findInTable = referenceFinder(referenceFields("graph"));

/** A function's reading of a field wins over the table's. */
export function findReferences(resource: Resource): Reference[] {
  const read = [...EXPLAINERS.values()].flatMap(({ references }) => references?.(resource) ?? []);
  const places = new Set(read.map(({ path }) => formatPath(path)));
  return [...read, ...findInTable(resource).filter(({ path }) => !places.has(formatPath(path)))];
}

export function findFlows(resources: readonly Resource[]): Flow[] {
  return [...EXPLAINERS.values()].flatMap(({ flow }) => flow?.(resources) ?? []);
}
