// Injecting again overwrites the injected values. This finds those that a user has edited since,
// which the digest in the record tells from those that the Agent has changed.
import {
  asFields,
  equal,
  type Fields,
  formatPath,
  getIn,
  isFields,
  isList,
  type Path,
  presentEntries,
  setIn,
  sha256,
  type Value,
  withoutNulls,
} from "../../../data/mod.ts";
import { type Context, recordReader } from "../../../engine/mod.ts";
import { marshal } from "../../../go/mod.ts";
import {
  CSI_FIELDS,
  getPodSpec,
  REFERENCE_FIELDS,
  referenceFinder,
  type Resource,
  withAnnotation,
  type Workload,
} from "../../../kube/mod.ts";
import { addedEntries, CONTAINER_LISTS, POD_LISTS } from "./lists.ts";
import {
  CONTAINER,
  formatRecord,
  INJECTION_RECORD,
  type InjectionRecord,
  RECORD,
} from "../annotations.ts";
import type { Undone } from "./undo.ts";
import { allContainers } from "../workload.ts";

/** Stored digests cover the names in a CSI volume. */
const findBlanked = referenceFinder(REFERENCE_FIELDS.filter((spec) => !CSI_FIELDS.includes(spec)));

/** The values in a pod spec that its record calls injected, by field and by the key of each entry. */
export function injectedValues(resource: Resource, spec: Fields, record: InjectionRecord): Fields {
  const container = allContainers(spec).find(({ name }) => name === CONTAINER) ?? {};
  const values = asFields(withoutNulls(Object.fromEntries([
    ...(record.fields ?? []).map((field) => [field, getIn(container, field.split("."))]),
    ...CONTAINER_LISTS.map((list) => [list, addedEntries(container, list, record[list] ?? [])]),
    ...POD_LISTS.map((list) => [list, addedEntries(spec, list, record[list] ?? [])]),
  ])));
  // kustomize and the snapshot function rename what the sidecar refers to, and that is no edit.
  return findBlanked({ ...resource, object: values })
    .reduce((values, { path }) => setIn(values, path, ""), values);
}

/** Users store it, so what goes into it must not change. */
export function digestValues(values: Fields): string {
  return sha256(marshal(values)).toHex().slice(0, 12);
}

/** Call this once the workloads are injected again, or are known not to be. */
export function reviewEdits(context: Context, undone: Undone): void {
  const readInjection = recordReader(INJECTION_RECORD);
  // Workloads that have one record mostly have the same values, which need be hashed only once.
  const unedited = new Map<InjectionRecord, Fields>();

  for (const earlier of undone.values()) {
    const { workload, record } = earlier;
    const { resource } = workload;
    const spec = getPodSpec(workload);
    const current = readInjection(resource);
    if (equal(spec, earlier.spec)) {
      // A stored package must not change merely to gain a digest.
      if (equal({ ...current, digest: undefined }, record)) {
        context.edit(resource, (object) => withAnnotation(object, RECORD, formatRecord(record)));
      }
      continue;
    }

    const before = injectedValues(resource, earlier.spec, record);
    if (equal(before, unedited.get(record)) || digestValues(before) === record.digest) {
      unedited.set(record, before);
    } else if (current) {
      const paths = changedPaths(before, injectedValues(resource, spec, current));
      const lead = record.digest
        ? "injected values were edited, and are set back"
        : "injected values differ from the Agent's, and are replaced";
      warnOfLoss(context, workload, lead, paths);
    } else if (
      record.digest && allContainers(earlier.spec).some(({ name }) => name === CONTAINER)
    ) {
      const message =
        "no longer injected, so the edits that were made to injected values are removed with them";
      context.warn(resource, "agent/lost-edit", message, [...workload.pod, "spec"]);
    }
  }
}

/** The outermost places where `after` lacks what `before` has. */
function changedPaths(
  before: Value | undefined,
  after: Value | undefined,
  path: Path = [],
): Path[] {
  if (equal(before, after)) return [];
  const entries = isFields(before) && isFields(after)
    ? presentEntries(before)
    : isList(before) && isList(after)
    ? [...before.entries()]
    : undefined;
  return entries?.flatMap(([step, value]) =>
    changedPaths(value, getIn(after, [step]), [...path, step])
  ) ?? [path];
}

function warnOfLoss(
  context: Context,
  workload: Workload,
  lead: string,
  paths: readonly Path[],
): void {
  if (paths.length === 0) return;
  const names = paths.map(([field, ...rest]) => formatPath([...String(field).split("."), ...rest]));
  context.warn(
    workload.resource,
    "agent/lost-edit",
    `${lead}: ${names.join(", ")}; to keep an edit, make it in the Agent, ` +
      `or take the name of its field or entry out of the annotation ${RECORD}`,
    [...workload.pod, "spec"],
  );
}
