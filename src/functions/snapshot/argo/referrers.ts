// Points what starts a template at its snapshot.
import { type Context, type Finding, warning } from "../../../engine/mod.ts";
import {
  annotationText,
  isKind,
  mayRunBefore,
  type ObjectIndex,
  type Reference,
  type Resource,
} from "../../../kube/mod.ts";
import {
  findTargets,
  freezable,
  isExternal,
  isFrozenWithTemplates,
  isGeneratedName,
  isReferrer,
  isSetByEvent,
  isToConfigMap,
  isWorkload,
  type IsWritten,
  nearMiss,
  nearMissFinder,
  type Pin,
  pin,
  PINS,
  SENSOR,
  type Settings,
  submittedTemplates,
  type TargetReference,
  triggerAround,
  type Use,
  withOpenPatches,
} from "../core/mod.ts";

/**
 * `names` has the snapshot of each template. Returns the referrers' own ConfigMaps that are to be
 * copied: a run takes its volumes from whatever started it, also for the steps of a snapshot.
 */
export function pinReferrers(
  context: Context<Settings>,
  index: ObjectIndex,
  names: ReadonlyMap<Resource, string>,
  isWritten: IsWritten,
): Use[] {
  const { settings } = context;
  if (!settings.pin && !settings.pinSources) return [];
  const findNearMiss = nearMissFinder([...names.keys()]);

  const snapshotFor = (referrer: Resource, reference: TargetReference): Pin[] => {
    const template = index.resolve(reference);
    if (!template) {
      const isMeant = isGeneratedName(reference.name) || isExternal(reference, settings);
      const near = isMeant ? undefined : findNearMiss(reference);
      if (near) context.report([nearMiss(reference, near)], referrer);
      return [];
    }
    const name = names.get(template);
    if (!name || !settings.pin) return [];
    if (!mayRunBefore(referrer, template)) return [[reference, name]];
    const message = "this hook can run before a snapshot is applied, so the reference stays live";
    context.info(referrer, message, reference.path);
    return [];
  };

  return context.resources.filter(isReferrer).flatMap((referrer) => {
    const opened = withOpenPatches(referrer, ["spec"]);
    if (!settings.pinSources) {
      const live = submittedTemplates(opened).filter((reference) => {
        const template = index.resolve(reference);
        return template && names.has(template);
      });
      context.report(live.map(unpinnedTrigger), referrer);
    }
    const runs = referencesByRun(opened).map((references) => {
      const toTemplates = references.filter((reference) => !isToConfigMap(reference));
      const pins = toTemplates.flatMap((reference) => snapshotFor(referrer, reference));
      const isPinned = pins.length > 0 || (settings.pin && hasKeptPin(referrer, toTemplates));
      return { pins, configMaps: isPinned ? freezable(references) : [] };
    });
    pin(context, referrer, runs.flatMap(({ pins }) => pins));
    const configMaps = runs.flatMap(({ configMaps }) => configMaps);
    return isWorkload(referrer, settings)
      ? []
      : ownUses(context, referrer, configMaps, index, isWritten);
  });
}

/** The references that no event can change, apart for each trigger of a Sensor. */
function referencesByRun(referrer: Resource): TargetReference[][] {
  const references = findTargets(referrer);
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
  isWritten: IsWritten,
): Use[] {
  const { settings } = context;
  return references.flatMap((reference): Use[] => {
    const configMap = index.resolve(reference);
    if (!configMap || isWritten(configMap) || mayRunBefore(referrer, configMap)) return [];
    if (isFrozenWithTemplates(configMap, settings)) {
      return [{ user: referrer, reference, configMap }];
    }
    return [];
  });
}

/** Argo Events looks the run up under the name that it submitted, so that name is left as it is. */
function unpinnedTrigger({ path }: Reference): Finding {
  const message = "a submit-from trigger is not pinned, and starts the live template; " +
    "set pinSources, or submit a Workflow with a workflowTemplateRef";
  return warning("snapshot/unpinned-trigger", message, path);
}
