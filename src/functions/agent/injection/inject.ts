// Puts the sidecar into one workload, and records what that added.
import {
  asList,
  type Fields,
  getIn,
  isFields,
  memoized,
  nonEmpty,
  setIn,
} from "../../../data/mod.ts";
import { getPodSpec, podAnnotationPath, withAnnotation, type Workload } from "../../../kube/mod.ts";
import type { Agent } from "../spec/agent.ts";
import { fingerprint, injectedValues } from "./edits.ts";
import { CONTAINER_LISTS, POD_LISTS, withEntries } from "./lists.ts";
import {
  CHECKSUM,
  CONTAINER,
  formatRecord,
  type InjectionRecord,
  RECORD,
  SINGLE_FIELDS,
  type SingleField,
} from "../annotations.ts";
import type { Pod } from "../selection/pod.ts";
import { buildSidecar, type Sidecar, type Variant } from "./sidecar.ts";
import { isUnset, lacksImage } from "../workload.ts";

/** Returns the workload's object with the sidecar in it. */
export type Injector = (workload: Workload, pod: Pod, checksum: string | undefined) => Fields;

/** A checksum rolls nothing in these: their pods cannot be changed, or are new each time. */
const NEVER_ROLLED = ["Pod", "Job", "CronJob"];

export function makeInjector(agent: Agent): Injector {
  const sidecarFor = memoized(
    (variant: Variant) => buildSidecar(agent, variant),
    ({ isNative, security, group = "" }) =>
      `${isNative} ${security?.runAsUser} ${security?.runAsNonRoot} ${group}`,
  );
  const created = memoized((sidecar: Sidecar) => fillStub({ name: CONTAINER }, sidecar));
  // The sidecar and the rest of the record decide the fingerprint, so few workloads need it worked out.
  const annotationsFor = memoized((_: Sidecar) => new Map<string, string>());

  return (workload, { stub, hasStub, group, isNative, spec: { securityContext } }, checksum) => {
    const { resource, pod } = workload;
    const place = hasStub ? stub : undefined;
    const sidecar = sidecarFor({ group, isNative, security: securityContext });
    const { container, record } = stub ? fillStub(stub.container, sidecar) : created(sidecar);

    const { result: spec, added } = withEntries(getPodSpec(workload), POD_LISTS, sidecar.lists);
    const list = isNative ? "initContainers" : "containers";
    const containers = asList(spec[list]);
    const injectedSpec = {
      ...spec,
      [list]: place ? containers.with(place.index, container) : [...containers, container],
    };
    const injected = setIn(resource.object, [...pod, "spec"], injectedSpec);
    const whole = { ...record, ...added, created: place ? undefined : true };
    const annotation = annotationsFor(sidecar).getOrInsertComputed(
      formatRecord(whole),
      () =>
        formatRecord({
          ...whole,
          ...fingerprint(resource, injectedValues(injectedSpec, whole)),
        }),
    );
    return withAnnotation(
      checksum === undefined || NEVER_ROLLED.includes(resource.kind)
        ? injected
        : setIn(injected, podAnnotationPath(pod, CHECKSUM), checksum),
      RECORD,
      annotation,
    );
  };
}

/** Returns the stub with all that it leaves open taken from the sidecar. */
function fillStub(stub: Fields, sidecar: Sidecar): { container: Fields; record: InjectionRecord } {
  const open = SINGLE_FIELDS.flatMap((field) => {
    const value = sidecar.fields[field];
    return value !== undefined && leavesOpen(stub, field) ? { field, value } : [];
  });
  const { result: container, added } = withEntries(
    open.reduce((container, { field, value }) => setIn(container, field.split("."), value), stub),
    CONTAINER_LISTS,
    sidecar.lists,
  );
  const fields = nonEmpty(open.map(({ field }) => field).sort());
  return { container, record: { ...added, fields, auto: stub.image === "auto" || undefined } };
}

function leavesOpen(stub: Fields, field: SingleField): boolean {
  if (field === "image") return lacksImage(stub);
  const value = getIn(stub, field.split("."));
  // An empty securityContext or probe is a choice, but kubectl prints empty resources unasked.
  if (field.startsWith("resources.") && isFields(value)) return nonEmpty(value) === undefined;
  return isUnset(value) || value === "";
}
