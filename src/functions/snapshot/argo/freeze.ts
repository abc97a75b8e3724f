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
  copyManifest,
  copyName,
  copyNameFor,
  documentHasher,
  EVENT_NAME_LENGTH,
  findAllTargets,
  isToConfigMap,
  ownFrozenName,
  type Patches,
  type Pin,
  snapshotManifest,
  snapshotName,
  withNames,
} from "../core/mod.ts";
import { type FreezeOptions, type ParsedTemplate, parseTemplate } from "./parse.ts";
import { type Caller, reachFinder } from "./reach.ts";

/** One template, frozen. If any finding is an error, the rest is not to be used. */
export interface Snapshot
  extends Pick<ParsedTemplate, "source" | "calls" | "missing" | "withParameters" | "findings"> {
  readonly name: string;
  readonly manifest: Fields;
  /** Its own copies of ConfigMaps. */
  readonly copies: readonly Fields[];
  /** The copies that it has in common with other snapshots. */
  readonly sharedCopies: readonly SharedCopy[];
  /** The references of the source that have another name in the snapshot. */
  readonly pins: readonly Pin[];
}

export interface SharedCopy {
  readonly configMap: Resource;
  readonly name: string;
}

/** `templates` must include all of `options.sources`. */
export function freeze(templates: readonly Resource[], options: FreezeOptions): Snapshot[] {
  const { settings } = options;
  const parsedTemplates = templates.map((template) => parseTemplate(template, options));
  const names = nameAll(parsedTemplates, options);
  const frozenName = (template: Resource) => names.get(template) ?? template.name;
  const checked = new Map<Resource, Finding[]>();

  return parsedTemplates.map((parsed) => {
    const { source, patches, links, configMaps, calls, missing, withParameters, findings } = parsed;
    const name = frozenName(source);
    const isSharing = sharesCopies(parsed, name, options);
    const nameOfCopy = memoized((configMap: Resource) =>
      isSharing
        ? copyNameFor({ user: source, configMap }, options)
        : copyName(name, configMap.name, settings.naming)
    );
    const pins = links.map(({ reference, target }): Pin => [
      reference,
      isToConfigMap(target) ? ownFrozenName(target) ?? nameOfCopy(target) : frozenName(target),
    ]);
    const { spec } = closePatches(opened(source.object, patches, pins), patches);
    const copies = configMaps.map((configMap) => ({ configMap, name: nameOfCopy(configMap) }));
    return {
      source,
      name,
      manifest: withUsableHook(snapshotManifest(source, name, spec, options), source),
      copies: (isSharing ? [] : copies).map(({ configMap, name }) =>
        withUsableHook(copyManifest(configMap, name, options), configMap)
      ),
      sharedCopies: isSharing ? copies : [],
      pins,
      calls,
      missing,
      withParameters,
      findings: [
        ...findings,
        ...configMaps.flatMap((configMap) =>
          checked.getOrInsertComputed(configMap, () => checkConfigMap(configMap, settings))
        ),
      ],
    };
  });
}

/** Whether the snapshot `name` uses shared copies, and not copies that are named after it. */
function sharesCopies(
  { source, configMaps }: ParsedTemplate,
  name: string,
  { settings, published }: FreezeOptions,
): boolean {
  if (settings.naming === "hash") return false;
  const existing = published?.get({ ...source, name });
  return !existing ||
    !findAllTargets(existing).some((reference) =>
      configMaps.some((configMap) => reference.name === copyName(name, configMap.name, "source"))
    );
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
    const present = links.map((
      { reference, target },
    ): Pin => [reference, ownFrozenName(target) ?? target.name]);
    const { spec = null } = opened(stored, patches, present);
    const document = hash(source, spec, configMaps);
    documents.set(source, document);
    graph.set(source, { baseName: snapshotName(source, "hash", document), calls });
  }

  const reachedBy = reachFinder(graph);
  const names = new Map(options.frozenElsewhere);
  for (const [source, document] of documents) {
    const limit = options.startedByEvents?.has(source) ? EVENT_NAME_LENGTH : undefined;
    names.set(
      source,
      snapshotName(source, options.settings.naming, document, reachedBy(source), limit),
    );
  }
  return names;
}

/** `object` with the pins' names, and with those patches open that are to become JSON. */
function opened(object: Fields, { asJson }: Patches, pins: readonly Pin[]): Fields {
  return withNames(withChanges(object, asJson), pins.map(([{ path }, name]) => [path, name]));
}
