// Reads one source template: its patches, and what each of its references leads to.
import * as z from "zod/mini";
import { compareUtf8 } from "../go/json.ts";
import { type Resource, titleOf } from "../krm/resource.ts";
import type { Catalog } from "./catalog.ts";
import { checkMetadata } from "./content.ts";
import { faultsAt, type Finding, warning } from "./finding.ts";
import { openPatches, type Patches } from "./patches.ts";
import { freezable, isToConfigMap, type Reference, referencesOf } from "./references.ts";
import { isFrozenWithTemplates, mayChange } from "./selection.ts";
import type { Settings } from "./settings.ts";
import { withChanges } from "./tree.ts";

/** What templates are frozen among. */
export interface Scene {
  readonly settings: Settings;
  readonly catalog: Catalog;
  /** The templates that references are followed to. */
  readonly sources: ReadonlySet<Resource>;
  /** Templates that something else freezes, with the names of their snapshots. */
  readonly frozenElsewhere: ReadonlyMap<Resource, string>;
  /** A substitute for a ConfigMap that is not in the catalog. */
  readonly standIn?: (source: Resource, reference: Reference) => Resource | undefined;
}

/** A reference to something that is frozen too. */
export interface Link {
  readonly reference: Reference;
  readonly target: Resource;
}

export interface Capture {
  readonly source: Resource;
  readonly patches: Patches;
  readonly links: readonly Link[];
  /** What the links lead to, once each. The ConfigMaps are in the order of their names. */
  readonly configMaps: readonly Resource[];
  readonly calls: readonly Resource[];
  /** References that a run needs, and that lead nowhere. */
  readonly missing: readonly Reference[];
  readonly findings: readonly Finding[];
}

export function capture(source: Resource, scene: Scene): Capture {
  const { settings, catalog, sources, frozenElsewhere, standIn } = scene;
  const patches = openPatches(source);
  const references = referencesOf(source, withChanges(source.object, patches.opened));
  const toTemplates = references.filter((reference) =>
    settings.followTemplateRefs && !isToConfigMap(reference) && !reference.isUnsettled
  );

  const links: Link[] = [];
  const missing: Reference[] = [];
  const leftLive = new Map<Resource, Finding>();
  for (const reference of [...freezable(references), ...toTemplates]) {
    const target = catalog.resolve(reference) ?? standIn?.(source, reference);
    if (!target) {
      if (!reference.isOptional) missing.push(reference);
    } else if (!isToConfigMap(reference)) {
      if (sources.has(target) || frozenElsewhere.has(target)) links.push({ reference, target });
    } else if (isFrozenWithTemplates(target, settings)) {
      links.push({ reference, target });
    } else if (!settings.configMapSelector && mayChange(target) && !leftLive.has(target)) {
      leftLive.set(target, warning(source, notSelected(target), reference.path));
    }
  }

  const targets = [...new Set(links.map(({ target }) => target))];
  return {
    source,
    patches,
    links,
    configMaps: targets.filter(isToConfigMap).sort((a, b) => compareUtf8(a.name, b.name)),
    calls: targets.filter((target) => !isToConfigMap(target)),
    missing,
    findings: [
      ...faultsAt(source, anyMap, ["spec"]),
      ...checkMetadata(source),
      ...patches.findings,
      ...leftLive.values(),
    ],
  };
}

const anyMap = z.object({});

function notSelected(configMap: Resource): string {
  return `${titleOf(configMap)} stays live, as by default only ConfigMaps labelled ` +
    "app.kubernetes.io/name: project-delivery are frozen; set configMapSelector, to {} for all";
}
