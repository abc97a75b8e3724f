// The templates of a render, and their snapshots.
import { type Context, type Finding, warning } from "../../../engine/mod.ts";
import {
  displayName,
  isLocalConfig,
  mayRunWithoutRelease,
  type ObjectIndex,
  type Resource,
  withAnnotation,
  withoutAnnotation,
} from "../../../kube/mod.ts";
import {
  isSource,
  isTemplate,
  type IsWritten,
  type Outputs,
  type Pin,
  pin,
  reportMissing,
  type Settings,
  SNAPSHOT_NAME,
  snapshotNamesOn,
} from "../core/mod.ts";
import { freeze } from "./freeze.ts";
import { standIns } from "./stand-ins.ts";

/** Generates the snapshots. Returns the name of each template's, with those that are not made here. */
export function freezeTemplates(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  isWritten: IsWritten,
  incomplete: ReadonlySet<Resource>,
): Map<Resource, string> {
  const { settings } = context;
  const templates = context.resources.filter(isTemplate);
  const frozenElsewhere = snapshotNamesOn([
    ...context.readOnly.values().filter(isTemplate),
    ...incomplete,
  ]);
  const sources = templates.filter((template) =>
    isSource(template, settings) && !incomplete.has(template)
  );
  for (const template of incomplete) {
    const message = "keeps its last snapshot, as something that is frozen with it is not in the " +
      "input; to bring it up to date, render the whole package";
    context.warn(template, "snapshot/missing-reference", message);
  }
  const snapshots = freeze(sources, {
    settings,
    appliedBy: context.appliedBy,
    index,
    sources: new Set(sources),
    frozenElsewhere,
    isWritten,
    standIn: standIns(context, index),
  });

  // A template that has the name of another's snapshot is about to be replaced by it.
  const taken = new Set(snapshots.map(({ source, name }) => index.get({ ...source, name })));
  const names = new Map(frozenElsewhere);
  for (const { source, name, manifest, copies, pins, findings } of snapshots) {
    if (taken.has(source)) continue;
    context.report(findings);
    for (const object of [...copies, manifest]) outputs.add(object, source);
    if (mayRunWithoutRelease(source)) context.report(checkHook(pins, index), source);
    else if (settings.pinSources) pin(context, source, pins);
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

/** A template that is such a hook is used live, so it needs its ConfigMaps under their own names. */
function checkHook(pins: readonly Pin[], index: ObjectIndex): Finding[] {
  return pins.flatMap(([reference]) => {
    const target = index.resolve(reference);
    if (!target || !isLocalConfig(target.object)) return [];
    const message =
      `this hook is not pinned, and ${displayName(target)} is applied only as a copy; ` +
      "take its local-config mark off";
    return warning("snapshot/early-hook", message, reference.path);
  });
}
