// An Argo Rollout can take its pod template from another object, which its `workloadRef` names.
// That object is then selected with the Rollout.
import { asFields, asText, getIn } from "../../data/mod.ts";
import type { Context } from "../../engine/mod.ts";
import {
  annotationText,
  isKind,
  isLocalConfig,
  ObjectIndex,
  objectRef,
  type Reference,
  type Resource,
  ROLLOUT,
  withAnnotation,
  withoutAnnotation,
} from "../../kube/mod.ts";
import { CHECKSUM_INPUTS, PINS, SELECTED_BY } from "./annotations.ts";
import { reportMissing } from "./references.ts";
import { isWorkload, mayChange } from "./selection.ts";
import type { Settings } from "./settings.ts";

/**
 * The objects that the Rollouts among `selected` name and that are not selected themselves, each
 * with its Rollout's name. That includes any whose Rollout a kpt selector has hidden.
 */
export function findReferencedWorkloads(
  context: Context<Settings>,
  selected: readonly Resource[],
): Map<Resource, string> {
  const found = new Map<Resource, string>();
  for (const resource of context.view === "selection" ? context.resources : []) {
    const rollout = annotationText(resource, SELECTED_BY);
    if (rollout !== undefined) found.set(resource, rollout);
  }

  const rollouts = selected.filter((workload) => isKind(workload, ROLLOUT));
  const candidates = rollouts.length > 0 ? [...context.readOnly, ...context.resources] : [];
  const index = new ObjectIndex(candidates, context.defaultNamespace);
  for (const rollout of rollouts) {
    const reference = readWorkloadRef(rollout);
    if (!reference) continue;
    const workload = index.resolve(index.renamedWith(rollout, reference));
    if (workload) found.set(workload, rollout.name);
    else reportMissing(context, rollout, [reference]);
  }

  const readOnly = new Set(context.readOnly);
  for (const workload of found.keys()) {
    const isFixed = readOnly.has(workload) || !mayChange(workload) ||
      isLocalConfig(workload.object);
    if (isFixed || isWorkload(workload, context.settings)) found.delete(workload);
  }
  return found;
}

function readWorkloadRef(rollout: Resource): Reference | undefined {
  const path = ["spec", "workloadRef", "name"];
  const { apiVersion, kind, name } = asFields(getIn(rollout.object, path.slice(0, -1)));
  if (typeof kind !== "string" || typeof name !== "string") return undefined;
  const target = { apiVersion: asText(apiVersion) ?? "", kind };
  return { ...objectRef(target, rollout.namespace, name), path, isInText: false };
}

/** Takes off the marks of objects whose Rollout is in the input, or is known to be gone. */
export function forgetRollouts(context: Context, resources: readonly Resource[]): void {
  for (const resource of resources) {
    const rollout = annotationText(resource, SELECTED_BY);
    if (rollout === undefined) continue;
    if (context.view === "selection" && !context.find(ROLLOUT, resource.namespace, rollout)) {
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
