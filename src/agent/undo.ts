// Takes an earlier injection out of each workload, going by its record.
import { setIn, unsetIn } from "../data/path.ts";
import { asList, type Fields, keysOf } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import type { Resource } from "../krm/resource.ts";
import { annotationOf, withoutAnnotation } from "../kube/object.ts";
import { CONTAINER_LISTS, POD_LISTS, withoutEntries } from "./lists.ts";
import { memoized } from "./memo.ts";
import { CHECKSUM, RECORD } from "./names.ts";
import { type InjectionRecord, parseRecord } from "./record.ts";
import { onlyStubOf, podSpecOf, type Stub, type Workload, workloadsIn } from "./workload.ts";

/**
 * The workloads that were injected. Each has what the user had added to its container, if precast
 * created that and so has taken it out.
 */
export type Undone = ReadonlyMap<Resource, Stub | undefined>;

export function undoInjections(context: Context): Undone {
  const undone = new Map<Resource, Stub | undefined>();
  const recordOf = memoized(parseRecord);
  for (const workload of workloadsIn(context.resources)) {
    const { resource } = workload;
    const annotation = annotationOf(resource.object, RECORD);
    if (annotation === undefined) continue;
    context.attempt(resource, () => {
      const { object, additions } = uninjected(workload, recordOf(annotation));
      context.edit(resource, () => object);
      undone.set(resource, additions);
    });
  }
  return undone;
}

function uninjected(
  workload: Workload,
  record: InjectionRecord,
): { object: Fields; additions: Stub | undefined } {
  const { resource, pod } = workload;
  const filled = onlyStubOf(workload);
  const stub = filled && { ...filled, container: emptied(filled.container, record) };
  const before = podSpecOf(workload);
  const spec = withoutEntries(stub ? restored(before, stub, record) : before, POD_LISTS, record);
  // A Rollout may since have given up its template, which must not come back as an empty one.
  const object = keysOf(before).length > 0
    ? setIn(resource.object, [...pod, "spec"], spec)
    : resource.object;
  return {
    object: unsetIn(withoutAnnotation(object, RECORD), [
      ...pod,
      "metadata",
      "annotations",
      CHECKSUM,
    ]),
    additions: record.created && stub && keysOf(stub.container).length > 1 ? stub : undefined,
  };
}

/** The container with only what the user wrote in it. */
function emptied(container: Fields, record: InjectionRecord): Fields {
  const fields = record.fields?.filter((field) => !(field === "image" && record.auto)) ?? [];
  const rest = fields.reduce(
    (rest, field) => unsetIn(rest, field.split(".")),
    withoutEntries(container, CONTAINER_LISTS, record),
  );
  return record.auto ? { ...rest, image: "auto" } : rest;
}

function restored(spec: Fields, { container, list, index }: Stub, record: InjectionRecord): Fields {
  if (!record.created) return setIn(spec, [list, index], container);
  const others = asList(spec[list]).toSpliced(index, 1);
  return others.length > 0 ? { ...spec, [list]: others } : unsetIn(spec, [list]);
}
