// Pins what starts a run: to the snapshot of its template, and to what its own steps use.
import { type Path, withChanges } from "../../../data/mod.ts";
import { type Context, type Finding, warning } from "../../../engine/mod.ts";
import {
  annotationText,
  isKind,
  isLocalConfig,
  mayRunBefore,
  type ObjectIndex,
  type Reference,
  type Resource,
} from "../../../kube/mod.ts";
import {
  earlyHook,
  EVENT_BINDING,
  EVENT_NAME_LENGTH,
  findNames,
  freezable,
  hasParameter,
  isCopyAppliedFirst,
  isExternal,
  isFrozenWithTemplates,
  isGeneratedName,
  isInChild,
  isReferrer,
  isSetByEvent,
  isToConfigMap,
  isWorkload,
  nearMiss,
  nearMissFinder,
  openPatches,
  type Pin,
  pin,
  PINS,
  SENSOR,
  type Settings,
  staysLive,
  submittedTemplates,
  type TargetReference,
  triggerAround,
  type Use,
  type WhyLive,
} from "../core/mod.ts";
import { UnseenNames } from "./unseen.ts";

/**
 * `names` has the snapshot of each template. Returns the referrers' own ConfigMaps that are to be
 * copied: a run takes its volumes from whatever started it, also for the steps of a template.
 */
export function pinReferrers(
  context: Context<Settings>,
  index: ObjectIndex,
  names: ReadonlyMap<Resource, string>,
  whyLive: WhyLive,
): Use[] {
  const { settings } = context;
  if (!settings.pin && !settings.pinSources) return [];
  const findNearMiss = nearMissFinder([...names.keys()]);
  const unseen = new UnseenNames(context, index, names, whyLive);
  const isSearched = ({ path }: { path: Path }) => settings.followTemplateRefs || !isInChild(path);

  const snapshotFor = (referrer: Resource, reference: TargetReference): Pin[] => {
    const template = index.resolve(reference);
    if (!template) {
      const isMeant = isGeneratedName(reference.name) || isExternal(reference, settings);
      const near = isMeant ? undefined : findNearMiss(reference);
      if (near) context.report([nearMiss(reference, near)], referrer);
      return [];
    }
    const name = names.get(template);
    if (!name || !isToBePinned(reference, settings)) return [];
    const obstacle = findObstacle(referrer, template, name);
    if (!obstacle) return [[reference, name]];
    context.info(referrer, `${obstacle}, so the reference stays live`, reference.path);
    return [];
  };

  const planRun = (referrer: Resource, references: readonly TargetReference[]) => {
    const toTemplates = references.filter((each) => !isToConfigMap(each) && !each.isAnyNamespace);
    const pins = toTemplates.filter((reference) => !hasParameter(reference))
      .flatMap((reference) => snapshotFor(referrer, reference));
    const isProtected = settings.pinSources || pins.length > 0 || hasKeptPin(referrer, toTemplates);
    const configMaps = isProtected ? freezable(references) : [];
    const wanted = [...configMaps, ...toTemplates.filter((each) => isToBePinned(each, settings))];
    context.report(unseen.inParameters(referrer, wanted.filter(hasParameter)), referrer);
    return { pins, configMaps };
  };

  return context.resources.filter(isReferrer).flatMap((referrer) => {
    const patches = openPatches(referrer);
    const opened = { ...referrer, object: withChanges(referrer.object, patches.opened) };
    if (!settings.pinSources) context.report(checkSubmitFrom(opened, index, names), referrer);
    for (const finding of patches.findings.filter(isSearched)) {
      const error = unseen.inText(referrer, finding);
      if (error) context.report([error], referrer);
    }

    const runs = referencesByRun(opened).map((all) => planRun(referrer, all.filter(isSearched)));
    pin(context, referrer, runs.flatMap(({ pins }) => pins));
    const configMaps = runs.flatMap(({ configMaps }) => configMaps);
    return isWorkload(referrer, settings)
      ? []
      : ownUses(context, referrer, configMaps, index, whyLive);
  });
}

/** Returns the ConfigMaps of the input that a referrer's own steps and volumes name. */
export function findOwnConfigMaps(referrer: Resource, index: ObjectIndex): Resource[] {
  return freezable(referencesByRun(referrer).flat()).flatMap((each) => index.resolve(each) ?? []);
}

/** `pin` decides for the template that a run starts. A referrer's own steps count as a source's do. */
function isToBePinned({ path }: Reference, settings: Settings): boolean {
  const isStart = path.at(-2) === "workflowTemplateRef" && !isInChild(path);
  return settings.pin || (!isStart && settings.pinSources && settings.followTemplateRefs);
}

/** Why a referrer cannot name `snapshot`, if it cannot. */
function findObstacle(
  referrer: Resource,
  template: Resource,
  snapshot: string,
): string | undefined {
  if (mayRunBefore(referrer, template)) return "this hook can run before a snapshot is applied";
  // A subpackage has named it, and could not see this.
  return isKind(referrer, EVENT_BINDING) && snapshot.length > EVENT_NAME_LENGTH
    ? `a run could not be named after ${snapshot}, which is too long`
    : undefined;
}

/** The references that no event can change, apart for each trigger of a Sensor. */
function referencesByRun(referrer: Resource): TargetReference[][] {
  const references = findNames(referrer);
  if (!isKind(referrer, SENSOR)) return [references];
  const fixed = references.filter(({ path }) => {
    const trigger = triggerAround(referrer, path);
    return trigger && !trigger.isParameterised && !isSetByEvent(trigger, path);
  });
  return [...Map.groupBy(fixed, ({ path }) => path[2]).values()];
}

/** A pin is not undone while a selector hides its template. */
function hasKeptPin(referrer: Resource, references: readonly TargetReference[]): boolean {
  return annotationText(referrer, PINS) !== undefined &&
    references.some(({ name }) => isGeneratedName(name));
}

function ownUses(
  context: Context<Settings>,
  referrer: Resource,
  references: readonly TargetReference[],
  index: ObjectIndex,
  whyLive: WhyLive,
): Use[] {
  const { settings } = context;
  return references.flatMap((reference): Use[] => {
    const configMap = index.resolve(reference);
    if (!configMap || !isFrozenWithTemplates(configMap, settings)) return [];
    const reason = whyLive(configMap);
    if (reason) {
      context.report([staysLive(configMap, reason)]);
    } else if (isCopyAppliedFirst(referrer, configMap)) {
      return [{ user: referrer, reference, configMap }];
    } else if (isLocalConfig(configMap.object)) {
      context.report([earlyHook(reference, configMap)], referrer);
    }
    return [];
  });
}

/** Argo Events looks the run up under the name that it submitted, so that name is left as it is. */
function checkSubmitFrom(
  sensor: Resource,
  index: ObjectIndex,
  names: ReadonlyMap<Resource, string>,
): Finding[] {
  const message = "a submit-from trigger is not pinned, and starts the live template; " +
    "set pinSources, or submit a Workflow with a workflowTemplateRef";
  return submittedTemplates(sensor).flatMap((reference) => {
    const template = index.resolve(reference);
    const isFrozen = template && names.has(template);
    return isFrozen ? warning("snapshot/unpinned-trigger", message, reference.path) : [];
  });
}
