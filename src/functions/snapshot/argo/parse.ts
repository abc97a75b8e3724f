// Parses one source template: its patches, and what each of its references leads to.
import { type Change, orElse, type Path, withChanges } from "../../../data/mod.ts";
import { error, type Finding } from "../../../engine/mod.ts";
import { compareUtf8 } from "../../../go/mod.ts";
import type { ObjectIndex, Resource } from "../../../kube/mod.ts";
import {
  checkTemplate,
  findNames,
  freezable,
  hasParameter,
  isFrozenWithTemplates,
  isInChild,
  isToConfigMap,
  type ManifestOptions,
  openPatches,
  ownFrozenName,
  type Patches,
  staysLive,
  type TargetReference,
  type WhyLive,
  withNames,
} from "../core/mod.ts";

/** The objects that references can lead to, and the settings that decide which are followed. */
export interface FreezeOptions extends ManifestOptions {
  readonly index: ObjectIndex;
  /** The templates that references are followed to. */
  readonly sources: ReadonlySet<Resource>;
  /** Templates that something else freezes, with the names of their snapshots. */
  readonly frozenElsewhere: ReadonlyMap<Resource, string>;
  readonly whyLive: WhyLive;
  /** The templates whose snapshots a WorkflowEventBinding is to start. */
  readonly startedByEvents?: ReadonlySet<Resource>;
  /** Snapshots that exist and cannot be changed. One that has copies of its own keeps them. */
  readonly published?: ObjectIndex;
  /** A substitute for a ConfigMap that is not in the index. */
  readonly standIn?: (source: Resource, reference: TargetReference) => Resource | undefined;
}

/** A reference to something that is frozen too. */
export interface Link {
  readonly reference: TargetReference;
  readonly target: Resource;
}

export interface ParsedTemplate {
  readonly source: Resource;
  readonly patches: Patches;
  readonly links: readonly Link[];
  /** What the links lead to, once each. The ConfigMaps are those to copy, in the order of their names. */
  readonly configMaps: readonly Resource[];
  readonly calls: readonly Resource[];
  /** References that a run needs, and that lead nowhere. */
  readonly missing: readonly TargetReference[];
  /** References whose names are known only when a run starts. */
  readonly withParameters: readonly TargetReference[];
  readonly findings: readonly Finding[];
}

export function parseTemplate(source: Resource, options: FreezeOptions): ParsedTemplate {
  const { settings, index, sources, frozenElsewhere, whyLive, standIn } = options;
  const patches = openPatches(source);
  const isSearched = ({ path }: { path: Path }) => settings.followTemplateRefs || !isInChild(path);
  const references = findNames({ ...source, object: withChanges(source.object, patches.opened) })
    .filter(isSearched);
  const toTemplates = references.filter((reference) =>
    settings.followTemplateRefs && !isToConfigMap(reference) && !reference.isAnyNamespace
  );
  const followed = [...freezable(references), ...toTemplates];

  const links: Link[] = [];
  const missing: TargetReference[] = [];
  const leftLive: Finding[] = [];
  for (const reference of followed.filter((reference) => !hasParameter(reference))) {
    const target = index.resolve(reference) ?? standIn?.(source, reference);
    if (!target) {
      if (!reference.isOptional) missing.push(reference);
    } else if (!isToConfigMap(reference)) {
      if (sources.has(target) || frozenElsewhere.has(target)) links.push({ reference, target });
    } else if (isFrozenWithTemplates(target, settings)) {
      const reason = whyLive(target);
      if (reason) leftLive.push(staysLive(target, reason));
      else links.push({ reference, target });
    }
  }

  const faults = checkRenaming(source, patches, links);
  const targets = [...new Set(links.map(({ target }) => target))];
  return {
    source,
    patches,
    links: faults.length > 0 ? [] : links,
    configMaps: targets.filter((target) => isToConfigMap(target) && !ownFrozenName(target)).sort((
      a,
      b,
    ) => compareUtf8(a.name, b.name)),
    calls: targets.filter((target) => !isToConfigMap(target)),
    missing,
    withParameters: followed.filter(hasParameter),
    findings: [
      ...checkTemplate(source, settings),
      ...patches.findings.filter(isSearched),
      ...faults,
      ...leftLive,
    ],
  };
}

/** Finds a patch that has to keep its text, and in which a name cannot be replaced. */
function checkRenaming(source: Resource, patches: Patches, links: readonly Link[]): Finding[] {
  if (patches.asJson.length === patches.opened.length) return [];
  return orElse(() => {
    const trial = links.map(({ reference }): Change => [reference.path, "another-name"]);
    withNames(withChanges(source.object, patches.asJson), trial);
    return [];
  }, ({ message, path }) => [error(message, path, source)]);
}
