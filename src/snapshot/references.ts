// Where an object names a ConfigMap or a template.
import { getIn, type Path } from "../data/path.ts";
import { asFields, asList, asText, type Fields } from "../data/value.ts";
import { CONFIG_MAP, isKind, type Resource } from "../krm/resource.ts";
import { CLUSTER_TEMPLATE, SENSOR, TEMPLATE, WORKFLOW } from "./kinds.ts";
import { findEntries } from "./tree.ts";

/** A ConfigMap or a template, by name. */
export interface Target {
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
}

export interface Reference extends Target {
  /** Where the name stands. */
  readonly path: Path;
  /** Whether a run can do without the target. */
  readonly isOptional: boolean;
  /** Whether the namespace is settled only when a run starts. */
  readonly isUnsettled: boolean;
}

const CONFIG_MAP_KEYS = ["configMap", "configMapRef", "configMapKeyRef"];
const TEMPLATE_KEYS = ["templateRef", "workflowTemplateRef"];
const KEYS = new Set([...CONFIG_MAP_KEYS, ...TEMPLATE_KEYS]);

/** The references below `path` in `object`, which is `resource` as it stands or with open patches. */
export function referencesOf(
  resource: Resource,
  object: Fields = resource.object,
  path: Path = ["spec"],
): Reference[] {
  return findEntries(getIn(object, path), KEYS, path).flatMap(({ key, value, holder, path }) => {
    const { name, clusterScope, optional } = asFields(value);
    // Argo fills in a name that holds a parameter only when the run starts.
    if (typeof name !== "string" || name === "" || name.includes("{{")) return [];
    const { kind } = CONFIG_MAP_KEYS.includes(key)
      ? CONFIG_MAP
      : clusterScope === true
      ? CLUSTER_TEMPLATE
      : TEMPLATE;
    const trigger = triggerAround(resource, path);
    return {
      kind,
      namespace: kind === CLUSTER_TEMPLATE.kind
        ? undefined
        : trigger?.namespace ?? resource.namespace,
      name,
      path: [...path, "name"],
      isOptional: optional === true || (holder.default ?? null) !== null,
      isUnsettled: kind !== CLUSTER_TEMPLATE.kind &&
        (trigger?.isParameterised ?? isKind(resource, CLUSTER_TEMPLATE)),
    };
  });
}

export function isToConfigMap({ kind }: Target): boolean {
  return kind === CONFIG_MAP.kind;
}

/**
 * The references to ConfigMaps that can be frozen. Argo writes to a cache, and names a lock after its
 * ConfigMap, so a name that is used for either stays live wherever else it stands.
 */
export function freezable(references: readonly Reference[]): Reference[] {
  const toConfigMaps = references.filter(isToConfigMap);
  const isShared = ({ path }: Reference) =>
    path.includes("memoize") || path.includes("synchronization");
  const live = new Set(toConfigMaps.filter(isShared).map(({ name }) => name));
  return toConfigMaps.filter(({ name, isUnsettled }) => !isUnsettled && !live.has(name));
}

/** The references by which a referrer starts a template. */
export function pinnable(referrer: Resource): Reference[] {
  return referencesOf(referrer).filter((reference) => {
    if (isToConfigMap(reference)) return false;
    return !isKind(referrer, SENSOR) ||
      triggerAround(referrer, reference.path)?.isParameterised === false;
  });
}

interface Trigger {
  readonly namespace: string | undefined;
  /** Whether an event chooses the namespace or the template. */
  readonly isParameterised: boolean;
}

const IN_TRIGGER = /^spec,triggers,\d+,template,(argoWorkflow|k8s),source,resource,spec,/;

/** The Sensor trigger whose Workflow holds the field at `path`, if there is one. */
function triggerAround(resource: Resource, path: Path): Trigger | undefined {
  if (!isKind(resource, SENSOR) || !IN_TRIGGER.test(path.join())) return undefined;
  const { source, parameters } = asFields(getIn(resource.object, path.slice(0, 5)));
  const { kind, metadata } = asFields(asFields(source).resource);
  if (kind !== WORKFLOW.kind) return undefined;
  const destinations = asList(parameters).map((parameter) =>
    asText(asFields(parameter).dest) ?? ""
  );
  return {
    namespace: asText(asFields(metadata).namespace) || undefined,
    isParameterised: destinations.some((dest) =>
      dest === "metadata.namespace" || TEMPLATE_KEYS.some((key) => dest.includes(key))
    ),
  };
}
