// Argo CD applies one wave after another. A CronWorkflow that is applied before the snapshot that it
// names goes on running the old version, so snapshots and copies go in an earlier wave.
import type { Context } from "../../engine/mod.ts";
import {
  annotationText,
  isEarlyHook,
  isLocalConfig,
  namespaceAndCrdFinder,
  ObjectIndex,
  type Resource,
  SYNC_WAVE,
  syncWave,
  withAnnotation,
} from "../../kube/mod.ts";
import { isOutput } from "./annotations.ts";
import { isTemplate } from "./kinds.ts";
import { findAllTargets } from "./references.ts";

/** Moves each of `generated` before all that name it, but not before its Namespace or its CRD. */
export function arrangeWaves(context: Context, generated: readonly Resource[]): void {
  const readOnly = new Set(context.readOnly);
  const outputs = generated.filter((output) => !readOnly.has(output));
  if (outputs.length === 0) return;
  const applied = [...context.resources, ...readOnly].filter(({ object }) =>
    !isLocalConfig(object)
  );
  const findNeeded = namespaceAndCrdFinder(applied, context.defaultNamespace);

  const obstacles = new Set<Resource>();
  for (const [output, latest] of latestWaves(outputs, applied, context.defaultNamespace)) {
    // Waves order only what is in the same phase.
    const later = findNeeded(output).filter((needed) =>
      isEarlyHook(needed) === isEarlyHook(output) && syncWave(needed) > latest
    );
    // Never later than its source: what names it would wait for it there.
    const wave = Math.min(syncWave(output), Math.max(latest, ...later.map(syncWave)));
    if (wave !== syncWave(output)) {
      context.edit(output, (object) => withAnnotation(object, SYNC_WAVE, String(wave)));
    }
    // Within a wave, Argo CD applies ConfigMaps before workloads anyway.
    const isLate = wave > (isTemplate(output) ? latest : latest + 1);
    if (isLate) later.forEach((needed) => obstacles.add(needed));
  }
  for (const obstacle of obstacles) {
    context.info(
      obstacle,
      "snapshots and copies cannot be applied before this, and so not before what names them; " +
        `give it an earlier ${SYNC_WAVE}`,
    );
  }
}

/** The last wave in which each output is in time for its referrers, and for the snapshots that use it. */
function latestWaves(
  outputs: readonly Resource[],
  applied: readonly Resource[],
  defaultNamespace: string | undefined,
): Map<Resource, number> {
  const index = new ObjectIndex(outputs, defaultNamespace);
  const namedBy = (user: Resource) =>
    findAllTargets(user).flatMap((reference) => index.possibleTargets(reference));
  const deadlines = [
    ...outputs.map((output) => ({ wave: ownWave(output), due: [output] })),
    ...applied.filter((user) => !isOutput(user))
      .map((user) => ({ wave: syncWave(user) - 1, due: namedBy(user) })),
  ];

  const waves = new Map<Resource, number>();
  for (const { wave, due } of deadlines.sort((a, b) => a.wave - b.wave)) {
    for (let output = due.pop(); output; output = due.pop()) {
      if (waves.has(output)) continue;
      waves.set(output, wave);
      for (const used of namedBy(output)) due.push(used);
    }
  }
  return waves;
}

/** A snapshot's referrers may be in a package above, so by default it goes before the default wave. */
function ownWave(output: Resource): number {
  const isDefault = isTemplate(output) && annotationText(output, SYNC_WAVE) === undefined;
  return Math.min(syncWave(output), isDefault ? -1 : Infinity);
}
