// Where an object names a ConfigMap or a template.
import { getIn, type Path } from "../../../../data/mod.ts";
import type { Context } from "../../../../engine/mod.ts";
import {
  CONFIG_MAP,
  CONFIG_MAP_FIELDS,
  displayName,
  isClusterScoped,
  isKind,
  type ObjectRef,
  type Reference,
  referenceFinder,
  type Resource,
  TEMPLATE_FIELDS,
} from "../../../../kube/mod.ts";
import { EVENT_SOURCE, indexTargets, specPath } from "../kinds.ts";
import type { Settings } from "../settings.ts";
import { childNamespace } from "./children.ts";
import { withRecordedFieldSpecs } from "./field-specs.ts";
import { withOpenPatches } from "./patches.ts";
import { triggerAround } from "./sensors.ts";

export interface TargetReference extends Reference {
  /** Whether a run can do without the target. */
  readonly isOptional: boolean;
  /** Whether the namespace is chosen only when a run starts. */
  readonly isAnyNamespace: boolean;
  /** Whether Argo writes to the target: a cache, or the place that an EventSource has reached. */
  readonly isWritten: boolean;
}

const findReferences = referenceFinder([...CONFIG_MAP_FIELDS, ...TEMPLATE_FIELDS]);

/** The references below `below`, with what Argo makes of each. */
export function findTargets(resource: Resource, below?: Path): TargetReference[] {
  return findNames(resource, below).filter((reference) => !hasParameter(reference));
}

/** Argo fills in a name that holds a parameter only when the run starts. */
export function hasParameter({ name }: ObjectRef): boolean {
  return name.includes("{{");
}

/** As `findTargets`, with the names that hold a parameter too. */
export function findNames(resource: Resource, below: Path = specPath(resource)): TargetReference[] {
  return withRecordedFieldSpecs(resource, findReferences(resource, below)).flatMap((reference) => {
    const { name, path } = reference;
    if (name === "") return [];
    const near = (levelsUp: number, key: string) =>
      getIn(resource.object, [...path.slice(0, -levelsUp), key]);
    const trigger = triggerAround(resource, path);
    const isClusterWide = isClusterScoped(reference);
    const ofChild = childNamespace(resource.object, path);
    const isOpen = ofChild?.includes("{{") ?? false;
    const namespace = (isOpen ? undefined : ofChild) ?? trigger?.namespace ?? resource.namespace;
    return {
      ...reference,
      namespace: isClusterWide ? undefined : namespace,
      isOptional: near(1, "optional") === true || (near(2, "default") ?? null) !== null,
      isAnyNamespace: !isClusterWide &&
        (isOpen || (trigger?.isParameterised ?? isClusterScoped(resource))),
      isWritten: path.includes("memoize") ||
        (path.includes("persistence") && isKind(resource, EVENT_SOURCE)),
    };
  });
}

/** Every reference in an object, with those in its patches. */
export function findAllTargets(resource: Resource, path: Path = []): TargetReference[] {
  return findTargets(withOpenPatches(resource, path), path);
}

export function isToConfigMap({ kind }: ObjectRef): boolean {
  return kind === CONFIG_MAP.kind;
}

/**
 * The references to ConfigMaps that can be frozen. Argo names a lock after its ConfigMap, so a name
 * that is a lock or is written to stays live wherever else it stands.
 */
export function freezable(references: readonly TargetReference[]): TargetReference[] {
  const toConfigMaps = references.filter(isToConfigMap);
  const isShared = ({ path, isWritten }: TargetReference) =>
    isWritten || path.includes("synchronization");
  const live = new Set(toConfigMaps.filter(isShared).map(({ name }) => name));
  return toConfigMaps.filter(({ name, isAnyNamespace }) => !isAnyNamespace && !live.has(name));
}

/** A reference without its place. */
export type Mention = ObjectRef & Pick<TargetReference, "isAnyNamespace">;

/** Returns a function that finds the `candidates` that a reference may mean. */
export function usageFinder<T extends Resource>(
  candidates: readonly T[],
  defaultNamespace?: string,
): (reference: Mention) => readonly T[] {
  const index = indexTargets(candidates, defaultNamespace);
  return (reference) => {
    if (reference.isAnyNamespace) return index.inAnyNamespace(reference);
    const target = index.resolve(reference);
    return target ? [target] : [];
  };
}

/** What Kubernetes, OpenShift and Istio put into every namespace. */
const PROVIDED = ["kube-root-ca.crt", "openshift-service-ca.crt", "istio-ca-root-cert"]
  .map((name) => `ConfigMap/${name}`);

/** Whether the settings say that it is applied from elsewhere. */
export function isExternal(
  { kind, namespace, name }: ObjectRef,
  { external }: Pick<Settings, "external">,
): boolean {
  return [...external, ...PROVIDED].some((entry) => {
    const [entryKind, ...place] = entry.split("/");
    // An object that has no namespace yet may be applied to any.
    return entryKind === kind && place.at(-1) === name &&
      (place.length === 1 || namespace === undefined || place[0] === namespace);
  });
}

/** Names each absent target once, where `user` first refers to it. */
export function reportMissing(
  context: Context<Settings>,
  user: Resource,
  missing: readonly Reference[],
): void {
  const unexpected = missing.filter((reference) => !isExternal(reference, context.settings));
  for (const [title, [first]] of Map.groupBy(unexpected, displayName)) {
    const absent = `${title} is not in the input`;
    if (context.settings.onMissing === "error") {
      context.error(user, `${absent}; add it, or set onMissing to warn`, first?.path);
    } else {
      context.warn(
        user,
        "snapshot/missing-reference",
        `${absent}, so the reference stays live`,
        first?.path,
      );
    }
  }
}
