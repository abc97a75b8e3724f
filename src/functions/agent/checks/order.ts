// Whether the objects that the sidecar names are applied before its pod starts.
import { asList, type Fields, listed, memoized, type Value } from "../../../data/mod.ts";
import { type Context, generatedBy } from "../../../engine/mod.ts";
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
  syncWave,
  type Workload,
} from "../../../kube/mod.ts";
import type { Agent } from "../spec/agent.ts";
import { lacking } from "../injection/lists.ts";
import { FUNCTION_NAME, OPT_OUT } from "../annotations.ts";
import type { Target } from "../selection/pod.ts";
import type { Settings } from "../settings.ts";
import { buildSidecar } from "../injection/sidecar.ts";

/** Argo CD has hooks and waves, Helm has hooks, and to other tools both are mere annotations. */
export function mayUse(applier: Applier, { appliedBy }: Context): boolean {
  return appliedBy === undefined || appliedBy === applier;
}

/** An object that the sidecar names, and that is applied along with the workloads. */
export interface Dependency extends ObjectRef {
  readonly object: Fields;
  /** Set on the ConfigMap that precast makes. */
  readonly isEmitted?: boolean;
}

/** Returns the dependencies in a namespace. A pod's own `volumes` displace those of the Agent. */
export type DependencyFinder = (
  namespace: string | undefined,
  volumes?: readonly Value[],
) => Dependency[];

export function dependencyFinder(context: Context<Settings>, agent: Agent): DependencyFinder {
  const { lists } = buildSidecar(agent, { group: undefined, isNative: false });
  const findReferences = referenceFinder(REFERENCE_FIELDS);
  const emitted = { metadata: { annotations: agent.spec.annotations } };

  return (namespace, volumes = []) => {
    const object = { ...lists, volumes: lacking("volumes", volumes, lists.volumes) };
    return findReferences({ ...agent.resource, namespace, object }).flatMap(
      (reference): Dependency[] => {
        const found = context.index.resolve(reference);
        if (found && generatedBy(found.object) !== FUNCTION_NAME) {
          return isLocalConfig(found.object) ? [] : [found];
        }
        const isEmitted = context.settings.configMap && isKind(reference, CONFIG_MAP) &&
          reference.name === agent.spec.name_override;
        return isEmitted ? [{ ...reference, object: emitted, isEmitted }] : [];
      },
    );
  };
}

/** Warns, and returns false, if the workload is a hook that would run without one of its dependencies. */
export function checkHook(
  context: Context,
  workload: Workload,
  namespace: string | undefined,
  findDependencies: DependencyFinder,
): boolean {
  const { resource } = workload;
  if (!mayRunWithoutRelease(resource) || !(mayUse("argocd", context) || mayUse("helm", context))) {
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

/** The ConfigMap that precast emits is put in an early enough wave. The user's own objects may not be. */
export function warnOfLateDependencies(
  context: Context,
  targets: readonly Target[],
  findDependencies: DependencyFinder,
): void {
  if (!mayUse("argocd", context)) return;
  const ownIn = memoized((namespace: string | undefined) =>
    findDependencies(namespace).filter((dependency) =>
      !dependency.isEmitted && isInSyncPhase(dependency)
    )
  );
  for (const { workload: { resource }, namespace } of targets) {
    for (const dependency of ownIn(namespace)) {
      const wave = syncWave(resource);
      if (!isInSyncPhase(resource) || syncWave(dependency) <= wave) continue;
      context.warn(
        resource,
        "agent/sync-wave",
        `the agent needs ${displayName(dependency)}, which Argo CD applies in a later sync wave; ` +
          `move that to wave ${wave}`,
      );
    }
  }
}
