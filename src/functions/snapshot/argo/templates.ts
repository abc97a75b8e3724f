// The templates of a render, and their snapshots.
import type { StringMap } from "../../../data/mod.ts";
import { type Context, type Finding, warning } from "../../../engine/mod.ts";
import {
  isKind,
  isLocalConfig,
  mayRunWithoutRelease,
  type ObjectIndex,
  type Resource,
  withAnnotation,
  withoutAnnotation,
  withoutHook,
} from "../../../kube/mod.ts";
import {
  copyManifest,
  earlyHook,
  EVENT_BINDING,
  findTargets,
  isReferrer,
  isSource,
  isSubstituted,
  isTemplate,
  type Outputs,
  type Pin,
  pin,
  reportMissing,
  type Settings,
  SNAPSHOT_NAME,
  snapshotNamesOn,
  SUBSTITUTE,
  type Use,
  type WhyLive,
} from "../core/mod.ts";
import { freeze, type Snapshot } from "./freeze.ts";
import { standIns } from "./stand-ins.ts";
import { UnseenNames } from "./unseen.ts";

/** What `undo` has found out about the templates. */
export interface EarlierWork {
  /** Those that keep their last snapshot, as the input lacks a part of it. */
  readonly incomplete: ReadonlySet<Resource>;
  /** The record of pins that each object had. */
  readonly pins: ReadonlyMap<Resource, StringMap>;
}

export interface FrozenTemplates {
  /** The name of each template's snapshot, with those that are not made here. */
  readonly names: ReadonlyMap<Resource, string>;
  /** The shared copies that the snapshots name, and that are still to be made. */
  readonly uses: readonly Use[];
}

/** Generates the snapshots and their own copies, and pins their sources. */
export function freezeTemplates(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  whyLive: WhyLive,
  { incomplete, pins: earlierPins }: EarlierWork,
): FrozenTemplates {
  const { settings, appliedBy, visible } = context;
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
    appliedBy,
    visible,
    index,
    sources: new Set(sources),
    frozenElsewhere,
    whyLive,
    startedByEvents: findStartedByEvents(context, index),
    standIn: standIns(context, index, earlierPins),
  });

  // A template that has the name of another's snapshot is about to be replaced by it.
  const taken = new Set(snapshots.map(({ source, name }) => index.get({ ...source, name })));
  const made = snapshots.filter(({ source }) => !taken.has(source));
  const names = new Map(frozenElsewhere);
  for (const { source, name } of made) names.set(source, name);

  const unseen = new UnseenNames(context, index, names, whyLive);
  const uses = made.flatMap((snapshot) => {
    const { source, manifest, copies, pins, withParameters, findings } = snapshot;
    context.report(findings.map((finding) => unseen.inText(source, finding) ?? finding), source);
    context.report(unseen.inParameters(source, withParameters), source);
    if (appliedBy === "flux") context.report(checkVariables(source), source);
    for (const object of [...copies, manifest]) outputs.add(object, source);
    if (mayRunWithoutRelease(source)) context.report(checkHook(pins, index), source);
    else if (settings.pinSources) pin(context, source, pins);
    return shareCopies(context, index, outputs, snapshot);
  });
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
  return { names, uses };
}

function findStartedByEvents(context: Context<Settings>, index: ObjectIndex): Set<Resource> {
  const bindings = (context.settings.pin ? context.resources : [])
    .filter((resource) => isKind(resource, EVENT_BINDING) && isReferrer(resource));
  return new Set(
    bindings.flatMap((binding) => findTargets(binding))
      .flatMap((reference) => index.resolve(reference) ?? []),
  );
}

/** Returns the uses of ConfigMaps that are in the input. For a hidden one, an old copy may serve. */
function shareCopies(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  { source, sharedCopies }: Snapshot,
): Use[] {
  return sharedCopies.flatMap(({ configMap, name }) => {
    if (index.get(configMap) === configMap) return { user: source, configMap };
    const copy = { ...configMap, name };
    if (!index.get(copy) && !outputs.has(copy)) {
      outputs.add(withoutHook(copyManifest(configMap, name, context)), source);
    }
    return [];
  });
}

function checkVariables(source: Resource): Finding[] {
  if (!isSubstituted(source, source.object.spec)) return [];
  const message = "holds ${…}, so a new value of a Flux variable changes its snapshot under the " +
    `same name; if that is no variable of Flux, annotate this ${SUBSTITUTE}: disabled`;
  return [warning("snapshot/flux-variable", message, ["spec"])];
}

/** A template that is an early hook is used live, so it needs its ConfigMaps under their own names. */
function checkHook(pins: readonly Pin[], index: ObjectIndex): Finding[] {
  return pins.flatMap(([reference]) => {
    const target = index.resolve(reference);
    return target && isLocalConfig(target.object) ? earlyHook(reference, target) : [];
  });
}
