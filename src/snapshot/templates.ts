// The templates of a render: their snapshots, and the referrers that start them.
import type { Context } from "../krm/function.ts";
import type { Resource } from "../krm/resource.ts";
import { withAnnotation, withoutAnnotation } from "../kube/object.ts";
import { SNAPSHOT_NAME, snapshotNamesOn } from "./annotations.ts";
import type { Catalog } from "./catalog.ts";
import { freeze } from "./freeze.ts";
import { isTemplate } from "./kinds.ts";
import type { Outputs } from "./outputs.ts";
import { type Pin, pin } from "./pins.ts";
import { pinnable } from "./references.ts";
import { report, reportMissing } from "./report.ts";
import { isReferrer, isSource } from "./selection.ts";
import type { Settings } from "./settings.ts";
import { standIns } from "./sight.ts";

/** Generates the snapshots. Gives the name of each template's, with those of subpackages. */
export function freezeTemplates(
  context: Context<Settings>,
  catalog: Catalog,
  outputs: Outputs,
): Map<Resource, string> {
  const { settings } = context;
  const templates = context.resources.filter(isTemplate);
  const frozenElsewhere = snapshotNamesOn(context.readOnly.filter(isTemplate));
  const sources = templates.filter((template) => isSource(template, settings));
  const snapshots = freeze(sources, {
    settings,
    catalog,
    sources: new Set(sources),
    frozenElsewhere,
    standIn: standIns(context, catalog),
  });

  // A template that has the name of another's snapshot is about to be replaced by it.
  const taken = new Set(snapshots.map(({ source, name }) => catalog.named({ ...source, name })));
  const names = new Map(frozenElsewhere);
  for (const { source, name, manifest, copies, findings } of snapshots) {
    if (taken.has(source)) continue;
    report(context, findings);
    for (const object of [...copies, manifest]) outputs.add(object, source);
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
  catalog: Catalog,
  names: ReadonlyMap<Resource, string>,
): void {
  if (names.size === 0) return;
  for (const referrer of context.resources.filter(isReferrer)) {
    const pins = pinnable(referrer).flatMap((reference): Pin[] => {
      const target = catalog.resolve(reference);
      const name = target && names.get(target);
      return name ? [[reference, name]] : [];
    });
    pin(context, referrer, pins);
  }
}
