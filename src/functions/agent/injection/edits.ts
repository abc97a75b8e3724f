// Injecting again overwrites the injected values. This finds those that a user has edited since,
// which the record tells from those that the Agent has changed.
import {
  asFields,
  changedPaths,
  equal,
  type Fields,
  formatPath,
  getIn,
  nonEmpty,
  type Path,
  sha256,
  withoutNulls,
} from "../../../data/mod.ts";
import { type Context, ignorableError, recordReader, warning } from "../../../engine/mod.ts";
import { marshal } from "../../../go/mod.ts";
import { getPodSpec, type Resource, withAnnotation } from "../../../kube/mod.ts";
import {
  CONTAINER,
  formatRecord,
  INJECTION_RECORD,
  type InjectionRecord,
  RECORD,
} from "../annotations.ts";
import { allContainers } from "../workload.ts";
import { addedEntries, CONTAINER_LISTS, POD_LISTS } from "./lists.ts";
import { findEditedEnvFrom, findEditedNames, findNames, withoutNames } from "./names.ts";
import type { EarlierInjection, Undone } from "./undo.ts";

/** The part of a record by which edits are found. */
type Fingerprint = Pick<InjectionRecord, "digest" | "names">;

/** Returns the values in a pod spec that its record calls injected, by field and by each entry's key. */
export function injectedValues(spec: Fields, record: InjectionRecord): Fields {
  const container = findSidecar(spec) ?? {};
  return asFields(withoutNulls(Object.fromEntries([
    ...(record.fields ?? []).map((field) => [field, getIn(container, field.split("."))]),
    ...CONTAINER_LISTS.map((list) => [list, addedEntries(container, list, record[list] ?? [])]),
    ...POD_LISTS.map((list) => [list, addedEntries(spec, list, record[list] ?? [])]),
  ])));
}

/** Users store it, so what goes into it must not change. */
export function fingerprint(workload: Resource, values: Fields): Fingerprint {
  return {
    digest: sha256(marshal(withoutNames(workload, values))).toHex().slice(0, 12),
    names: nonEmpty(findNames(workload, values).map(({ name }) => name)),
  };
}

/** Call this once the workloads are injected again, or are known not to be. */
export function checkEdits(context: Context, undone: Undone): void {
  const readInjection = recordReader(INJECTION_RECORD);
  // Workloads that have one record mostly have the same values, which need be hashed only once.
  const unedited = new Map<InjectionRecord, Fields>();

  for (const earlier of undone.values()) {
    const { workload, record } = earlier;
    const { resource } = workload;
    const current = readInjection(resource);
    if (equal(getPodSpec(workload), earlier.spec)) {
      if (current && isOlderFormOf(current, record)) {
        context.edit(resource, (object) => withAnnotation(object, RECORD, formatRecord(record)));
      }
      continue;
    }
    const before = injectedValues(earlier.spec, record);
    if (equal(before, unedited.get(record))) continue;
    const { digest, names } = fingerprint(resource, before);
    if (digest === record.digest && equal(names, record.names)) unedited.set(record, before);
    else if (current) {
      reportOverwritten(context, earlier, before, digest !== record.digest, current);
    } else reportRemoved(context, earlier, before, digest !== record.digest);
  }
}

/** A stored package must not change merely to gain a fingerprint. */
function isOlderFormOf(current: InjectionRecord, stored: InjectionRecord): boolean {
  return stored.names === undefined &&
    equal({ ...current, digest: stored.digest && current.digest, names: undefined }, stored);
}

function reportOverwritten(
  context: Context,
  { workload, record, spec }: EarlierInjection,
  before: Fields,
  hasOtherDigest: boolean,
  current: InjectionRecord,
): void {
  const { resource } = workload;
  const after = injectedValues(getPodSpec(workload), current);
  // What the user has deleted comes back, and nothing of theirs is lost by that.
  const values = hasOtherDigest
    ? changedPaths(withoutNames(resource, before), withoutNames(resource, after))
      .filter((path) => getIn(before, path) !== undefined)
    : [];
  const names = findEditedNames(context, resource, { before, after }, record.names);
  const restored = record.envFrom?.filter((key) => current.envFrom?.includes(key)) ?? [];
  const envFrom = findEditedEnvFrom(context, resource, findSidecar(spec) ?? {}, restored);
  const paths = [...values, ...names, ...envFrom];
  if (paths.length === 0) return;

  const isEdit = envFrom.length > 0 || (values.length > 0 && record.digest !== undefined) ||
    (names.length > 0 && record.names !== undefined);
  const fields = paths.map(formatField).join(", ");
  const cure =
    "to keep an edit, make it in the Agent, or take the name of its field or entry out " +
    `of the annotation ${RECORD}`;
  const path = [...workload.pod, "spec"];
  context.report([
    isEdit
      ? ignorableError(
        "agent/lost-edit",
        `injected values were edited, and would be set back: ${fields}; ${cure}; to drop it, delete the value`,
        path,
      )
      : warning(
        "agent/lost-edit",
        `injected values differ from the Agent's, and are replaced: ${fields}; ${cure}`,
        path,
      ),
  ], resource);
}

/** The user has asked for the container to go, so this is only a warning. */
function reportRemoved(
  context: Context,
  { workload: { resource, pod }, record, spec }: EarlierInjection,
  before: Fields,
  hasOtherDigest: boolean,
): void {
  if (!record.digest || !findSidecar(spec)) return;
  const hasOtherNames = record.names &&
    findEditedNames(context, resource, { before, after: {} }, record.names).length > 0;
  if (!hasOtherDigest && !hasOtherNames) return;
  const message =
    "no longer injected, so the edits that were made to injected values are removed with them";
  context.warn(resource, "agent/lost-edit", message, [...pod, "spec"]);
}

function findSidecar(spec: Fields): Fields | undefined {
  return allContainers(spec).find(({ name }) => name === CONTAINER);
}

/** The first step of a path into injected values may be a dotted field, such as `resources.limits`. */
function formatField([field, ...rest]: Path): string {
  return formatPath([...String(field).split("."), ...rest]);
}
