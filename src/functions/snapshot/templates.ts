// The templates of a render: their snapshots, and the referrers that start them.
import type { Context } from "../../engine/mod.ts";
import {
  isEarlyHook,
  type ObjectIndex,
  type Resource,
  withAnnotation,
  withoutAnnotation,
} from "../../kube/mod.ts";
import { SNAPSHOT_NAME, snapshotNamesOn } from "./annotations.ts";
import { freeze } from "./freeze.ts";
import { standIns } from "./hidden.ts";
import { isTemplate } from "./kinds.ts";
import type { Outputs } from "./outputs.ts";
import { type Pin, pin } from "./pins.ts";
import { pinnable, reportMissing } from "./references.ts";
import { isReferrer, isSource } from "./selection.ts";
import type { Settings } from "./settings.ts";

/** Generates the snapshots. Gives the name of each template's, with those of subpackages. */
export function freezeTemplates(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
): Map<Resource, string> {
  const { settings } = context;
  const templates = context.resources.filter(isTemplate);
  const frozenElsewhere = snapshotNamesOn(context.readOnly.filter(isTemplate));
  const sources = templates.filter((template) => isSource(template, settings));
  const snapshots = freeze(sources, {
    settings,
    appliedBy: context.appliedBy,
    index,
    sources: new Set(sources),
    frozenElsewhere,
    standIn: standIns(context, index),
  });

  // A template that has the name of another's snapshot is about to be replaced by it.
  const taken = new Set(snapshots.map(({ source, name }) => index.get({ ...source, name })));
  const names = new Map(frozenElsewhere);
  for (const { source, name, manifest, copies, pins, findings } of snapshots) {
    if (taken.has(source)) continue;
    context.report(findings);
    for (const object of [...copies, manifest]) outputs.add(object, source);
    if (settings.pinSources && !isEarlyHook(source)) pin(context, source, pins);
    names.set(source, name);
  }
  for (const { source, missing } of snapshots) {
    reportMissing(context, source, missing.filter((reference) => !outputs.has(reference)));
  }

  for (const template of templates) {
    const name = names.get(template);
    context.edit(
      template,
      (object) =>
        name
          ? withAnnotation(object, SNAPSHOT_NAME, name)
          : withoutAnnotation(object, SNAPSHOT_NAME),
    );
  }
  return names;
}

export function pinReferrers(
  context: Context,
  index: ObjectIndex,
  names: ReadonlyMap<Resource, string>,
): void {
  if (names.size === 0) return;
  for (const referrer of context.resources.filter(isReferrer)) {
    const pins = pinnable(referrer).flatMap((reference): Pin[] => {
      const target = index.resolve(reference);
      const name = target && names.get(target);
      return name ? [[reference, name]] : [];
    });
    pin(context, referrer, pins);
  }
}
