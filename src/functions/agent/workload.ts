// The containers of a workload, and the agent's among them.
import {
  asFields,
  asList,
  type Fields,
  InputError,
  isFields,
  isList,
  type Path,
  type Value,
} from "../../data/mod.ts";
import { getPodSpec, isLocalConfig, type Workload } from "../../kube/mod.ts";
import { entryName } from "./injection/lists.ts";
import { CONTAINER } from "./annotations.ts";

/** A container, and its place in a pod. */
export interface PlacedContainer {
  readonly container: Fields;
  readonly list: typeof CONTAINER_GROUPS[number];
  readonly index: number;
}

/** A container named as the agent's. */
export type Stub = PlacedContainer;

export const CONTAINER_GROUPS = ["containers", "initContainers"] as const;

/** Whether it is applied and has containers. A field of the wrong type counts, so that it is reported. */
export function runsPods({ resource: { object }, pod }: Workload): boolean {
  let value: Value | undefined = object;
  for (const key of [...pod, "spec", "containers"]) if (isFields(value)) value = value[key];
  return !isUnset(value) && !isLocalConfig(object);
}

export function isUnset(value: Value | undefined): boolean {
  return value === undefined || value === null || (isList(value) && value.length === 0);
}

export function findStubs(workload: Workload): Stub[] {
  const spec = getPodSpec(workload);
  return CONTAINER_GROUPS.flatMap((list) =>
    asList(spec[list]).flatMap((container, index) =>
      entryName(container) === CONTAINER ? { container: asFields(container), list, index } : []
    )
  );
}

/** Throws an InputError if there are two, as there is no telling which is the user's. */
export function findStub(workload: Workload): Stub | undefined {
  const [stub, second] = findStubs(workload);
  if (!second) return stub;
  throw new InputError(
    `a second container is named ${CONTAINER}; remove one`,
    containerPath(workload, second),
  );
}

export function containerPath(
  { pod }: Workload,
  { list, index }: Omit<PlacedContainer, "container">,
): Path {
  return [...pod, "spec", list, index];
}

/** Whether the container leaves its image to the Agent. */
export function lacksImage({ image }: Fields): boolean {
  return isUnset(image) || image === "" || image === "auto";
}

export function allContainers(spec: Fields): Fields[] {
  return CONTAINER_GROUPS.flatMap((list) => asList(spec[list]).map(asFields));
}

/** Returns the pod as it would be with no agent at all. */
export function withoutStub(spec: Fields): Fields {
  const others = (list: Value | undefined) =>
    asList(list).filter((entry) => entryName(entry) !== CONTAINER);
  return {
    ...spec,
    containers: others(spec.containers),
    initContainers: others(spec.initContainers),
  };
}
