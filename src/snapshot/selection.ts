// Which objects the selectors and the user's annotations pick.
import type { Resource } from "../krm/resource.ts";
import { annotationsOf, isLocalConfig, labelsOf } from "../kube/object.ts";
import { matches, type Selector } from "../kube/selector.ts";
import { CHOICE, controllerKey, isOutput, noteOf } from "./annotations.ts";
import { error, type Finding, warning } from "./finding.ts";
import { isAnyOf, isTarget, isTemplate, REFERRERS, SELECTABLE_WORKLOADS } from "./kinds.ts";
import { CONTROLLER_SELECTOR, type Settings } from "./settings.ts";

/** Whether it is a template to freeze. */
export function isSource(resource: Resource, settings: Settings): boolean {
  return mayBeSource(resource, settings) && isChosen(resource, settings.templateSelector);
}

/** Whether it is a template that can be frozen, whatever its labels. */
export function mayBeSource(resource: Resource, settings: Settings): boolean {
  return isTemplate(resource) && resource.name !== "" && !isLocalConfig(resource.object) &&
    !isSnapshot(resource, settings) && mayChange(resource);
}

/** Whether it is a template that precast or the controller has made. */
export function isSnapshot(template: Resource, settings: Settings): boolean {
  return isOutput(template) || noteOf(template, controllerKey(settings, "template")) !== undefined;
}

export function isFrozenWithTemplates(configMap: Resource, settings: Settings): boolean {
  return mayChange(configMap) &&
    isChosen(configMap, settings.configMapSelector ?? CONTROLLER_SELECTOR);
}

export function isReferrer(resource: Resource): boolean {
  return isAnyOf(resource, REFERRERS) && mayChange(resource) && !isLocalConfig(resource.object);
}

export function isWorkload(resource: Resource, { workloadSelector }: Settings): boolean {
  const isSelectable = workloadSelector && isAnyOf(resource, SELECTABLE_WORKLOADS);
  return isChosen(resource, isSelectable ? workloadSelector : undefined) && !isTarget(resource) &&
    !isLocalConfig(resource.object);
}

/** Whether it may be frozen or rewritten at all. */
export function mayChange(resource: Resource): boolean {
  return noteOf(resource, CHOICE) !== "false" && !isOutput(resource);
}

function isChosen(resource: Resource, selector: Selector | undefined): boolean {
  const choice = noteOf(resource, CHOICE);
  if (choice !== undefined) return choice === "true";
  return selector !== undefined && matches(selector, labelsOf(resource.object));
}

/** A choice that would have no effect must not pass for one that has. */
export function checkChoice(resource: Resource): Finding[] {
  const given = annotationsOf(resource.object)[CHOICE];
  if (given === undefined || given === null) return [];
  const path = ["metadata", "annotations", CHOICE];
  if (given !== "true" && given !== "false") {
    return [error(resource, 'must be "true" or "false", in quotes', path)];
  }
  const isIdle = given === "true" && isTemplate(resource) && isLocalConfig(resource.object);
  return isIdle ? [warning(resource, "a local-config template is never frozen", path)] : [];
}
