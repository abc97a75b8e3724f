// Which objects snapshot deals with: by their kind, the selectors, and the annotations of the user.
import { error, type Finding, warning } from "../../../engine/mod.ts";
import {
  annotationText,
  getAnnotations,
  getLabels,
  isAnyOf,
  isCiphertext,
  isConfigMaker,
  isEncrypted,
  isLocalConfig,
  isSkippedByApplier,
  matches,
  type Resource,
  type Selector,
} from "../../../kube/mod.ts";
import { CHOICE, controllerKey, isOutput } from "./annotations.ts";
import { isSelectableKind, isTarget, isTemplate, REFERRERS } from "./kinds.ts";
import { staysLive } from "./live/reasons.ts";
import { matchingFieldSpecs } from "./references/field-specs.ts";
import type { Settings } from "./settings.ts";

/** Whether it is a template to freeze. */
export function isSource(resource: Resource, settings: Settings): boolean {
  return mayBeSource(resource, settings) && isChosen(resource, settings.templateSelector);
}

/** Whether it is a template that can be frozen, whatever its labels. */
export function mayBeSource(resource: Resource, settings: Settings): boolean {
  return isTemplate(resource) && resource.name !== "" && mayEdit(resource) &&
    !isSnapshot(resource, settings) && !isSkippedByApplier(resource);
}

/** Whether it is a template that precast or the controller has made. */
export function isSnapshot(template: Resource, settings: Settings): boolean {
  return isOutput(template) ||
    annotationText(template, controllerKey(settings, "template")) !== undefined;
}

export function isFrozenWithTemplates(configMap: Resource, settings: Settings): boolean {
  return mayChange(configMap) && isChosen(configMap, settings.configMapSelector);
}

/** One that its applier never updates would stay on its first pins for good. */
export function isReferrer(resource: Resource): boolean {
  return isAnyOf(resource, REFERRERS) && mayEdit(resource) && !isSkippedByApplier(resource);
}

export function isWorkload(resource: Resource, settings: Settings): boolean {
  return isChosenWorkload(resource, settings) && mayEdit(resource);
}

function isChosenWorkload(resource: Resource, { workloadSelector, references }: Settings): boolean {
  const isSelectable = workloadSelector &&
    (isSelectableKind(resource) ||
      matchingFieldSpecs(resource, references).length > 0);
  return isChosen(resource, isSelectable ? workloadSelector : undefined) && !isTarget(resource);
}

/** Whether snapshot may rewrite an object that uses ConfigMaps or templates. */
export function mayEdit(resource: Resource): boolean {
  return mayChange(resource) && !isLocalConfig(resource.object) && !isEncrypted(resource);
}

/** Whether it may be frozen or rewritten at all. */
export function mayChange(resource: Resource): boolean {
  return annotationText(resource, CHOICE) !== "false" && !isOutput(resource);
}

/** The annotation decides, and without one the selector. */
export function isChosen(resource: Resource, selector: Selector | undefined): boolean {
  const choice = annotationText(resource, CHOICE);
  if (choice !== undefined) return choice === "true";
  return selector !== undefined && matches(selector, getLabels(resource.object));
}

/** Reports a `precast.dev/snapshot` annotation that is malformed, or that can have no effect. */
export function checkChoice(resource: Resource): Finding[] {
  const given = getAnnotations(resource.object)[CHOICE];
  if (given === undefined || given === null || isCiphertext(given)) return [];
  const path = ["metadata", "annotations", CHOICE];
  if (given !== "true" && given !== "false") {
    return [error('must be "true" or "false", in quotes', path, resource)];
  }
  const isIdle = given === "true" && isTemplate(resource) && isLocalConfig(resource.object);
  return isIdle
    ? [
      warning("snapshot/local-template", "a local-config template is never frozen", path, resource),
    ]
    : [];
}

/** Reports a template, a referrer or a workload that is chosen, and that has to be left as it is. */
export function checkLeftOut(resource: Resource, settings: Settings): Finding[] {
  const isSource = isTemplate(resource) && isChosen(resource, settings.templateSelector);
  if (!isEncrypted(resource)) {
    return isSource && isSkippedByApplier(resource) ? [staysLive(resource, "skipped")] : [];
  }
  if (!mayChange(resource) || isLocalConfig(resource.object)) return [];
  if (isSource || isAnyOf(resource, REFERRERS)) return [staysLive(resource, "encrypted")];
  if (!isChosenWorkload(resource, settings) || isConfigMaker(resource)) return [];
  const message = "SOPS has encrypted this, so it cannot be edited, and will not roll";
  return [warning("snapshot/cannot-roll", message, [], resource)];
}
