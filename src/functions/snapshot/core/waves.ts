// Argo CD applies one wave after another. A CronWorkflow that is applied before the snapshot that it
// names goes on running the old version, so snapshots and copies go in an earlier wave.
import { memoized } from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import {
  annotationText,
  isAnyOf,
  isEarlyHook,
  isLocalConfig,
  namespaceAndCrdFinder,
  ObjectIndex,
  type Resource,
  SYNC_WAVE,
  syncWave,
  withSyncWave,
} from "../../../kube/mod.ts";
import { isOutput, PINS } from "./annotations.ts";
import { isTemplate, REFERRERS } from "./kinds.ts";
import { findAllTargets } from "./references/targets.ts";
import type { Settings } from "./settings.ts";

/**
 * Moves each of `generated` before all that name it, but not before its Namespace or its CRD. Other
 * appliers ignore waves, so if the applier is unknown this still moves what `pinSources` needs moved.
 */
export function arrangeWaves(context: Context<Settings>, generated: readonly Resource[]): void {
  const { readOnly, visible, appliedBy, settings } = context;
  const isArgoCd = appliedBy === "argocd";
  if (!isArgoCd && (appliedBy || !settings.pinSources)) return;
  const outputs = generated.filter((output) => !readOnly.has(output));
  if (outputs.length === 0) return;
  const applied = visible.filter(({ object }) => !isLocalConfig(object));
  const users = isArgoCd
    ? applied.filter((user) => !isOutput(user))
    : findSensitiveToOrder(applied, outputs);
  if (users.length === 0 && !isArgoCd) return;
  const findNeeded = namespaceAndCrdFinder(applied, context.defaultNamespace);
  const index = new ObjectIndex(outputs, context.defaultNamespace);
  const namedBy = memoized((user: Resource) =>
    findAllTargets(user).flatMap((reference) => index.possibleTargets(reference))
  );
  const ofReferrers = earliestWaves(users.map((user) => [syncWave(user), namedBy(user)]), namedBy);
  const ofOutputs = earliestWaves(
    outputs.map((output) => [isArgoCd ? ownWave(output) : syncWave(output), [output]]),
    namedBy,
  );

  const obstacles = new Set<Resource>();
  for (const [output, own] of ofOutputs) {
    const needed = ofReferrers.get(output) ?? Infinity;
    const wanted = Math.min(own, needed - 1);
    // Waves order only what is in the same phase.
    const later = findNeeded(output).filter((other) =>
      isEarlyHook(other) === isEarlyHook(output) && syncWave(other) > wanted
    );
    const allowed = Math.max(wanted, ...later.map(syncWave));
    // A referrer that is itself before the Namespace would wait for what was moved to after it.
    const wave = allowed > needed ? Math.min(allowed, syncWave(output)) : allowed;
    context.edit(output, (object) => withSyncWave(object, wave));
    // Within a wave, Argo CD applies ConfigMaps before workloads anyway.
    const isLate = isTemplate(output) ? wave >= needed : wave > needed;
    if (isLate && isArgoCd) later.forEach((other) => obstacles.add(other));
  }
  for (const obstacle of obstacles) {
    context.info(
      obstacle,
      "snapshots and copies cannot be applied before this, and so not before what names them; " +
        `give it an earlier ${SYNC_WAVE}`,
    );
  }
}

/** What is pinned, and either starts runs itself or is in an earlier wave than some output. */
function findSensitiveToOrder(
  applied: readonly Resource[],
  outputs: readonly Resource[],
): Resource[] {
  const lastWave = outputs.reduce((last, output) => Math.max(last, syncWave(output)), -Infinity);
  return applied.filter((user) =>
    annotationText(user, PINS) !== undefined &&
    (isAnyOf(user, REFERRERS) || syncWave(user) < lastWave)
  );
}

/** For each output, the earliest wave from which it is reached, directly or through snapshots. */
function earliestWaves(
  starts: readonly (readonly [wave: number, outputs: readonly Resource[]])[],
  namedBy: (user: Resource) => readonly Resource[],
): Map<Resource, number> {
  const waves = new Map<Resource, number>();
  for (const [wave, outputs] of starts.toSorted(([a], [b]) => a - b)) {
    const pending = [...outputs];
    for (let output = pending.pop(); output; output = pending.pop()) {
      if (waves.has(output)) continue;
      waves.set(output, wave);
      for (const used of namedBy(output)) pending.push(used);
    }
  }
  return waves;
}

/** A snapshot's referrers may be in a package above, so by default it goes before the default wave. */
function ownWave(output: Resource): number {
  const isDefault = isTemplate(output) && annotationText(output, SYNC_WAVE) === undefined;
  return Math.min(syncWave(output), isDefault ? -1 : Infinity);
}
