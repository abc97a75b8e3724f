// Takes an earlier injection out of each workload, going by its record.
import { asList, type Fields, presentKeys, setIn, unsetIn } from "../../../data/mod.ts";
import { type Context, recordReader } from "../../../engine/mod.ts";
import {
  getPodSpec,
  isEncrypted,
  podAnnotationPath,
  type Resource,
  withoutAnnotation,
  type Workload,
  workloadsIn,
} from "../../../kube/mod.ts";
import { CHECKSUM, INJECTION_RECORD, type InjectionRecord, RECORD } from "../annotations.ts";
import { findStub, type Stub } from "../workload.ts";
import { CONTAINER_LISTS, POD_LISTS, withoutEntries } from "./lists.ts";

/** What a workload held before its injection was undone. */
export interface EarlierInjection {
  readonly workload: Workload;
  readonly record: InjectionRecord;
  readonly spec: Fields;
  /** What the user had added to the container, if precast created that and so has taken it out. */
  readonly additions: Stub | undefined;
}

export type Undone = ReadonlyMap<Resource, EarlierInjection>;

export function undoInjections(context: Context): Undone {
  const undone = new Map<Resource, EarlierInjection>();
  const readInjection = recordReader(INJECTION_RECORD);
  for (const workload of workloadsIn(context.resources)) {
    const { resource } = workload;
    const record = readInjection(resource);
    if (!record || isEncrypted(resource)) continue;
    context.attempt(resource, () => {
      const { object, additions } = withoutInjection(workload, record);
      undone.set(resource, { workload, record, spec: getPodSpec(workload), additions });
      context.edit(resource, () => object);
    });
  }
  return undone;
}

function withoutInjection(
  workload: Workload,
  record: InjectionRecord,
): { object: Fields; additions: Stub | undefined } {
  const { resource, pod } = workload;
  const filled = findStub(workload);
  const stub = filled && { ...filled, container: withoutInjectedFields(filled.container, record) };
  const before = getPodSpec(workload);
  const spec = withoutEntries(
    stub ? withStubRestored(before, stub, record) : before,
    POD_LISTS,
    record,
  );
  // A Rollout may since have given up its template, which must not come back as an empty one.
  const object = presentKeys(before).length > 0
    ? setIn(resource.object, [...pod, "spec"], spec)
    : resource.object;
  return {
    object: unsetIn(withoutAnnotation(object, RECORD), podAnnotationPath(pod, CHECKSUM)),
    additions: record.created && stub && presentKeys(stub.container).length > 1 ? stub : undefined,
  };
}

/** Returns the container with only what the user wrote in it. */
function withoutInjectedFields(container: Fields, record: InjectionRecord): Fields {
  const fields = record.fields?.filter((field) => !(field === "image" && record.auto)) ?? [];
  const rest = fields.reduce(
    (rest, field) => unsetIn(rest, field.split(".")),
    withoutEntries(container, CONTAINER_LISTS, record),
  );
  return record.auto ? { ...rest, image: "auto" } : rest;
}

function withStubRestored(
  spec: Fields,
  { container, list, index }: Stub,
  record: InjectionRecord,
): Fields {
  if (!record.created) return setIn(spec, [list, index], container);
  const others = asList(spec[list]).toSpliced(index, 1);
  return others.length > 0 ? { ...spec, [list]: others } : unsetIn(spec, [list]);
}
