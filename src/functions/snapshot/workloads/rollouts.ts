// An Argo Rollout can take its pod template from another object, which its `workloadRef` names.
// That object is then selected with the Rollout.
import type { Context } from "../../../engine/mod.ts";
import {
  annotationText,
  readWorkloadRef,
  type Resource,
  ROLLOUT,
  withAnnotation,
  withoutAnnotation,
} from "../../../kube/mod.ts";
import {
  CHECKSUM_INPUTS,
  isWorkload,
  mayEdit,
  PINS,
  reportMissing,
  SELECTED_BY,
  type Settings,
} from "../core/mod.ts";

/**
 * The objects that the Rollouts among `selected` name and that are not selected themselves, each
 * with its Rollout's name. That includes any whose Rollout a kpt selector has hidden.
 */
export function findReferencedWorkloads(
  context: Context<Settings>,
  selected: readonly Resource[],
): Map<Resource, string> {
  const found = new Map<Resource, string>();
  for (const resource of context.mayLack("applied") ? context.resources : []) {
    const rollout = annotationText(resource, SELECTED_BY);
    if (rollout !== undefined) found.set(resource, rollout);
  }

  const { index, readOnly } = context;
  for (const rollout of selected) {
    const reference = readWorkloadRef(rollout);
    if (!reference) continue;
    const workload = index.resolve(index.renamedWith(rollout, reference));
    if (workload) found.set(workload, rollout.name);
    else reportMissing(context, rollout, [reference]);
  }

  for (const workload of found.keys()) {
    const isFixed = readOnly.has(workload) || !mayEdit(workload);
    if (isFixed || isWorkload(workload, context.settings)) found.delete(workload);
  }
  return found;
}

/** Takes off the marks of objects whose Rollout is in the input, or is known to be gone. */
export function forgetRollouts(context: Context, resources: readonly Resource[]): void {
  for (const resource of resources) {
    const rollout = annotationText(resource, SELECTED_BY);
    if (rollout === undefined) continue;
    if (context.mayLack("applied") && !context.find(ROLLOUT, resource.namespace, rollout)) {
      continue;
    }
    context.edit(resource, (object) => withoutAnnotation(object, SELECTED_BY));
  }
}

/** Marks each that was pinned or has a checksum, so that it stays so if a selector hides its Rollout. */
export function recordRollouts(context: Context, referenced: ReadonlyMap<Resource, string>): void {
  for (const [workload, rollout] of referenced) {
    if ([PINS, CHECKSUM_INPUTS].every((key) => annotationText(workload, key) === undefined)) {
      continue;
    }
    context.edit(workload, (object) => withAnnotation(object, SELECTED_BY, rollout));
  }
}
