// Whether the objects that the sidecar names are applied before its pod starts.
import {
  asFields,
  asList,
  type Fields,
  getIn,
  listed,
  memoized,
  type Value,
} from "../../../data/mod.ts";
import { type Context, generatedBy, ignorableError, warning } from "../../../engine/mod.ts";
import {
  type Applier,
  CONFIG_MAP,
  displayName,
  getAnnotation,
  getPodSpec,
  HELM_HOOK,
  hookPhases,
  isInSyncPhase,
  isKind,
  isLocalConfig,
  mayRunWithoutRelease,
  type ObjectRef,
  REFERENCE_FIELDS,
  referenceFinder,
  type Resource,
  syncWave,
  type Workload,
} from "../../../kube/mod.ts";
import { FUNCTION_NAME, OPT_OUT } from "../annotations.ts";
import { lacking } from "../injection/lists.ts";
import { buildSidecar } from "../injection/sidecar.ts";
import type { Target } from "../selection/pod.ts";
import type { Settings } from "../settings.ts";
import type { Agent } from "../spec/agent.ts";

/** Whether the output may go to this applier. Argo CD has hooks and waves, and Helm has hooks. */
export function mayUse(applier: Applier, { appliedBy }: Context): boolean {
  return appliedBy === undefined || appliedBy === applier;
}

/** An object that the sidecar names, and that is applied along with the workloads. */
export interface Dependency extends ObjectRef {
  readonly object: Fields;
  /** Set on the ConfigMap that precast makes. */
  readonly isEmitted?: boolean;
  /** Whether the pod cannot start without it. */
  readonly isRequired: boolean;
}

/** Returns the dependencies in a namespace. A pod's own `volumes` displace those of the Agent. */
export type DependencyFinder = (
  namespace: string | undefined,
  volumes?: readonly Value[],
) => Dependency[];

export function dependencyFinder(context: Context<Settings>, agent: Agent): DependencyFinder {
  const { lists } = buildSidecar(agent);
  const findReferences = referenceFinder(REFERENCE_FIELDS);
  const emitted = { metadata: { annotations: agent.spec.annotations } };

  return (namespace, volumes = []) => {
    const object = { ...lists, volumes: lacking("volumes", volumes, lists.volumes) };
    return findReferences({ ...agent.resource, namespace, object }).flatMap(
      (reference): Dependency[] => {
        const found = context.index.resolve(reference);
        const { optional } = asFields(getIn(object, reference.path.slice(0, -1)));
        const isRequired = optional !== true && reference.path[0] !== "imagePullSecrets";
        if (found && generatedBy(found.object) !== FUNCTION_NAME) {
          return isLocalConfig(found.object) ? [] : [{ ...found, isRequired }];
        }
        const isEmitted = context.settings.configMap && isKind(reference, CONFIG_MAP) &&
          reference.name === agent.spec.name_override;
        return isEmitted ? [{ ...reference, object: emitted, isEmitted, isRequired }] : [];
      },
    );
  };
}

/** A hook that precedes a deletion may meet objects of another version, and those serve the agent. */
export function mayRunAlone(resource: Resource): boolean {
  return mayRunWithoutRelease(resource) &&
    !hookPhases(resource).every((phase) => phase === "PreDelete" || phase === "pre-delete");
}

/** Warns, and returns false, if the workload is a hook that would run without one of its dependencies. */
export function checkHook(
  context: Context,
  workload: Workload,
  namespace: string | undefined,
  findDependencies: DependencyFinder,
): boolean {
  const { resource } = workload;
  if (!mayRunAlone(resource) || !(mayUse("argocd", context) || mayUse("helm", context))) {
    return true;
  }
  const phases = hookPhases(resource);
  // Of two hooks of one weight, Helm runs first the one whose name sorts first.
  const winsTie = ({ name }: Dependency) =>
    getAnnotation(resource.object, HELM_HOOK) === undefined || name <= resource.name;
  const isEarlierHook = (dependency: Dependency) => {
    const lead = syncWave(resource) - syncWave(dependency);
    return phases.every((phase) => hookPhases(dependency).includes(phase)) &&
      (lead > 0 || (lead === 0 && winsTie(dependency)));
  };
  const absent = findDependencies(namespace, asList(getPodSpec(workload).volumes))
    .filter((dependency) => !isEarlierHook(dependency));
  if (absent.length === 0) return true;
  const names = listed(absent.map(displayName));
  context.warn(
    resource,
    "agent/hook",
    `not injected, as this ${phases.join(" and ")} hook can run while the agent's ${names} ` +
      `does not exist; provide that as an earlier hook, or ${OPT_OUT}`,
  );
  return false;
}

/**
 * Argo CD waits for a wave to be healthy, so it never gets to what the pods of that wave lack. The
 * ConfigMap that precast emits is put in an early enough wave. The user's own objects may not be.
 */
export function checkWaves(
  context: Context,
  targets: readonly Target[],
  findDependencies: DependencyFinder,
): void {
  if (!mayUse("argocd", context)) return;
  const isOrdered = (dependency: Dependency) => !dependency.isEmitted && isInSyncPhase(dependency);
  const hasOrdered = memoized((namespace: string | undefined) =>
    findDependencies(namespace).some(isOrdered)
  );
  for (const { workload: { resource }, namespace, written } of targets) {
    if (!hasOrdered(namespace) || !isInSyncPhase(resource)) continue;
    const wave = syncWave(resource);
    // A CronJob is healthy before it has a pod.
    const startsPods = resource.kind !== "CronJob" &&
      getIn(resource.object, ["spec", "replicas"]) !== 0;
    for (const dependency of findDependencies(namespace, asList(written.volumes))) {
      if (!isOrdered(dependency) || syncWave(dependency) <= wave) continue;
      const report = startsPods && dependency.isRequired ? ignorableError : warning;
      const message = `the agent needs ${displayName(dependency)}, which Argo CD applies in a ` +
        `later sync wave; move that to wave ${wave}`;
      context.report([report("agent/sync-wave", message)], resource);
    }
  }
}
