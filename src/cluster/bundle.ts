// What must exist in the cluster before a template is published.
import { type Resource, titleOf } from "../krm/resource.ts";
import { controllerKey, noteOf, SNAPSHOT_OF, snapshotNamesOn } from "../snapshot/annotations.ts";
import type { Catalog } from "../snapshot/catalog.ts";
import { error, type Finding, warning } from "../snapshot/finding.ts";
import { freeze, type Snapshot } from "../snapshot/freeze.ts";
import { frozenNamesIn } from "../snapshot/names.ts";
import { freezable, isToConfigMap, type Target } from "../snapshot/references.ts";
import { checkChoice, isSnapshot, isSource } from "../snapshot/selection.ts";
import type { Settings } from "../snapshot/settings.ts";
import { allReferencesOf } from "../snapshot/usage.ts";
import type { Live } from "./live.ts";

export interface Bundle {
  readonly wanted: string;
  /** The snapshots that are ours to create: those that it reaches, then its own. */
  readonly snapshots: readonly Snapshot[];
  /** What is for GitOps to apply, and is not there. */
  readonly awaited: readonly string[];
  readonly findings: readonly Finding[];
}

/** Gives a look-up of the bundle of each of `covered`, which are among `templates`. */
export function bundleFinder(
  templates: readonly Live[],
  covered: readonly Live[],
  catalog: Catalog<Live>,
  settings: Settings,
): (source: Resource) => Bundle {
  // A render has named these already. The server's defaults would make their live specs hash otherwise.
  const rendered = snapshotNamesOn(templates);
  const isOurs = (template: Resource) => !rendered.has(template);
  const sources = new Set(
    templates.filter((template) => isSource(template, settings)).filter(isOurs),
  );
  const frozen = freeze([...sources.union(new Set(covered.filter(isOurs)))], {
    settings,
    catalog,
    sources,
    frozenElsewhere: rendered,
  });
  const snapshotOf = new Map(frozen.map((snapshot) => [snapshot.source, snapshot]));

  return (source) => {
    const reached = new Set([source]);
    for (const template of reached) {
      for (const called of snapshotOf.get(template)?.calls ?? []) reached.add(called);
    }
    const snapshots = [...reached].flatMap((template) => snapshotOf.get(template) ?? []).reverse();
    const applied = [...reached].flatMap((template) => {
      const name = rendered.get(template);
      return name ? { template, snapshot: { ...template, name } } : [];
    });
    return {
      wanted: rendered.get(source) ?? snapshotOf.get(source)?.name ?? "",
      snapshots,
      awaited: absentAmong(applied.map(({ snapshot }) => snapshot), catalog, settings),
      findings: [
        ...checkChoice(source),
        ...snapshots.flatMap((snapshot) => findingsOf(snapshot, settings)),
        ...applied.flatMap(({ template, snapshot }) =>
          checkOrigin(catalog.named(snapshot), template, settings)
        ),
      ],
    };
  };
}

/** A run would fail without the ConfigMap, so here its absence is never just a warning. */
function findingsOf({ source, findings, missing }: Snapshot, { onMissing }: Settings): Finding[] {
  return [
    ...findings,
    ...missing.map((reference) => {
      const report = isToConfigMap(reference) || onMissing === "error" ? error : warning;
      return report(source, `${titleOf(reference)} does not exist`, reference.path);
    }),
  ];
}

/** A template that was copied from a rendered one still names the snapshot of the original. */
function checkOrigin(
  snapshot: Live | undefined,
  template: Resource,
  settings: Settings,
): Finding[] {
  if (!snapshot) return [];
  const origin = noteOf(snapshot, SNAPSHOT_OF) ??
    noteOf(snapshot, controllerKey(settings, "template"));
  const message = `${snapshot.name} has different content: it is no snapshot of ${template.name}`;
  return origin === template.name ? [] : [error(snapshot, message, [])];
}

/** Those of `snapshots`, and of all that they need, that do not exist. */
function absentAmong(snapshots: Target[], catalog: Catalog<Live>, settings: Settings): string[] {
  const absent: string[] = [];
  const needed = new Map(snapshots.map((target) => [catalog.keyOf(target), target]));
  for (const target of needed.values()) {
    const found = catalog.named(target);
    if (!found || found.isTerminating) absent.push(titleOf(target));
    else if (!isToConfigMap(found) && isSnapshot(found, settings)) {
      for (const need of needsOf(found)) needed.getOrInsert(catalog.keyOf(need), need);
    }
  }
  return absent;
}

function needsOf(snapshot: Resource): Target[] {
  const references = allReferencesOf(snapshot, ["spec"]);
  const toTemplates = references.filter((reference) =>
    !isToConfigMap(reference) && !reference.isUnsettled
  );
  // A run would start without an optional copy, but it would not be the version that was rendered.
  return [...freezable(references), ...toTemplates]
    .filter(({ isOptional, name }) => !isOptional || frozenNamesIn(name).length > 0);
}
