// From source templates to their snapshots. Rendering and `precast publish` both name them here.
import {
  asFields,
  type Fields,
  mapNumbers,
  memoized,
  type PartialHash,
  withChanges,
} from "../../../data/mod.ts";
import type { Finding } from "../../../engine/mod.ts";
import { hookPhases, type Resource, withoutHook } from "../../../kube/mod.ts";
import {
  asStored,
  checkConfigMap,
  closePatches,
  copyName,
  documentHasher,
  isToConfigMap,
  ownCopyManifest,
  type Patches,
  type Pin,
  snapshotManifest,
  snapshotName,
  withNames,
} from "../core/mod.ts";
import { type FreezeOptions, type ParsedTemplate, parseTemplate } from "./parse.ts";

/** One template, frozen. If any finding is an error, the rest is not to be used. */
export interface Snapshot
  extends Pick<ParsedTemplate, "source" | "calls" | "missing" | "findings"> {
  readonly name: string;
  readonly manifest: Fields;
  /** Its own copies of ConfigMaps. */
  readonly copies: readonly Fields[];
  /** The references of the source that have another name in the snapshot. */
  readonly pins: readonly Pin[];
}

/** `templates` must include all of `options.sources`. */
export function freeze(templates: readonly Resource[], options: FreezeOptions): Snapshot[] {
  const { settings } = options;
  const parsedTemplates = templates.map((template) => parseTemplate(template, options));
  const names = nameAll(parsedTemplates, options);
  const frozenName = (template: Resource) => names.get(template) ?? template.name;
  const checked = new Map<Resource, Finding[]>();

  return parsedTemplates.map((parsed) => {
    const { source, patches, links, configMaps, calls, missing, findings } = parsed;
    const name = frozenName(source);
    const ownCopyName = memoized((configMap: Resource) =>
      copyName(name, configMap.name, settings.naming)
    );
    const pins = links.map(({ reference, target }): Pin => [
      reference,
      isToConfigMap(target) ? ownCopyName(target) : frozenName(target),
    ]);
    const { spec } = closePatches(opened(source.object, patches, pins), patches);
    return {
      source,
      name,
      manifest: withUsableHook(snapshotManifest(source, name, spec, options), source),
      copies: configMaps.map((configMap) =>
        withUsableHook(ownCopyManifest(configMap, ownCopyName(configMap), options), configMap)
      ),
      pins,
      calls,
      missing,
      findings: [
        ...findings,
        ...configMaps.flatMap((configMap) =>
          checked.getOrInsertComputed(configMap, () => checkConfigMap(configMap, settings))
        ),
      ],
    };
  });
}

/** Keeps hook annotations only if the hook precedes every sync, as any sync may need a new version. */
function withUsableHook(manifest: Fields, source: Resource): Fields {
  const phases = hookPhases(source);
  const isAlwaysEarly = phases.includes("PreSync") ||
    (phases.includes("pre-install") && phases.includes("pre-upgrade"));
  return phases.length === 0 || isAlwaysEarly ? manifest : withoutHook(manifest);
}

/** A base name depends on no other template, so cycles need no care. A full name adds those reached. */
function nameAll(
  parsedTemplates: readonly ParsedTemplate[],
  options: FreezeOptions,
): Map<Resource, string> {
  const hash = documentHasher(options.index.defaultNamespace);
  const documents = new Map<Resource, PartialHash>();
  const graph = new Map<Resource, Caller<Resource>>();
  for (const [template, baseName] of options.frozenElsewhere) {
    graph.set(template, { baseName, calls: [] });
  }
  for (const parsed of parsedTemplates) {
    const { source, patches, links, configMaps, calls } = parsed;
    const stored = { spec: mapNumbers(asFields(source.object.spec), asStored) };
    const present = links.map(({ reference, target }): Pin => [reference, target.name]);
    const { spec = null } = opened(stored, patches, present);
    const document = hash(source, spec, configMaps);
    documents.set(source, document);
    graph.set(source, { baseName: snapshotName(source, "hash", document), calls });
  }

  const reachedBy = reachFinder(graph);
  const names = new Map(options.frozenElsewhere);
  for (const [source, document] of documents) {
    names.set(source, snapshotName(source, options.settings.naming, document, reachedBy(source)));
  }
  return names;
}

/** `object` with the pins' names, and with those patches open that are to become JSON. */
function opened(object: Fields, { asJson }: Patches, pins: readonly Pin[]): Fields {
  return withNames(withChanges(object, asJson), pins.map(([{ path }, name]) => [path, name]));
}

/** A template in the graph of calls. */
interface Caller<T> {
  readonly baseName: string;
  readonly calls: readonly T[];
}

interface Node {
  /** Its place among the sorted names. */
  readonly rank: number;
  readonly calls: Node[];
  /** The last search that came by, which saves each search a set of its own. */
  visit: number;
}

/**
 * Returns a function that finds the base names that a template reaches by one or more calls, sorted, once each.
 * In a long chain every template reaches thousands, so this sorts numbers and does not recurse.
 */
function reachFinder<T>(graph: ReadonlyMap<T, Caller<T>>): (template: T) => string[] {
  const names = [...new Set(graph.values().map(({ baseName }) => baseName))].sort();
  const ranks = new Map(names.map((name, rank) => [name, rank]));
  const nodes = new Map<T, Node>();
  for (const [template, { baseName }] of graph) {
    nodes.set(template, { rank: ranks.get(baseName) ?? 0, calls: [], visit: 0 });
  }
  for (const [template, { calls }] of graph) {
    for (const called of calls.flatMap((call) => nodes.get(call) ?? [])) {
      nodes.get(template)?.calls.push(called);
    }
  }

  const found = new Uint32Array(graph.size);
  let visit = 0;
  return (template) => {
    visit++;
    let count = 0;
    const pending = [...nodes.get(template)?.calls ?? []];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.visit === visit) continue;
      node.visit = visit;
      found[count++] = node.rank;
      for (const called of node.calls) pending.push(called);
    }
    const reached: string[] = [];
    for (const rank of found.subarray(0, count).sort()) {
      const name = names[rank];
      if (name !== undefined && name !== reached.at(-1)) reached.push(name);
    }
    return reached;
  };
}
