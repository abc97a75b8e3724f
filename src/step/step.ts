// One step, however it was written, and what follows from it.
import type { Path } from "../data/path.ts";
import { own } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import type { Resource } from "../krm/resource.ts";
import type { StepSpec } from "./schema/spec.ts";
import type { StepStatus } from "./schema/status.ts";
import type { Settings } from "./settings.ts";

/** An entry of a Pipeline's `steps`, or a Step. */
export interface Step {
  readonly source: Resource;
  /** Where `spec` is in the source. */
  readonly path: Path;
  readonly pipeline: string;
  /** What its objects are named after. */
  readonly fullName: string;
  readonly spec: StepSpec;
  readonly status: StepStatus;
}

/** A message about a step. An index alone would leave the reader counting list entries. */
export function aboutStep(name: string, message: string): string {
  return `step ${JSON.stringify(name)}: ${message}`;
}

/** A name with its namespace, as a key. */
export function placeOf(namespace: string | undefined, name: string, context: Context): string {
  return `${namespace ?? context.defaultNamespace ?? ""}/${name}`;
}

export function replicasOf(step: Step, settings: Settings): number {
  const { replicas, scale } = step.spec;
  if (replicas !== undefined) return replicas;
  if (scale === undefined) return 1;
  const { minReplicas, maxReplicas = Infinity, replicaRatio } = scale;
  const wanted = replicaRatio ? Number(pendingOf(step, settings) / BigInt(replicaRatio)) : 0;
  return Math.min(Math.max(wanted, minReplicas), maxReplicas);
}

function pendingOf({ fullName, status }: Step, settings: Settings): bigint {
  const stated = own(settings.pending, fullName);
  if (stated !== undefined) return BigInt(stated);
  const sources = Object.values(status.sourceStatuses ?? {});
  return sources.reduce((sum, { pending = 0 }) => sum + BigInt(pending), 0n);
}

/** A StatefulSet restarts whatever exits, so a step that is meant to finish cannot be one. */
export function isStatefulSet({ spec }: Step, { workload }: Settings): boolean {
  return workload === "StatefulSet" && !spec.terminator && spec.restartPolicy !== "Never";
}

export function hasService({ spec }: Step): boolean {
  return spec.sources?.some(({ http }) => http) ?? false;
}
