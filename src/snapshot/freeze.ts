// From source templates to their snapshots. Rendering and `precast publish` both name them here.
import type { PartialHash } from "../data/hash.ts";
import { asFields, type Fields } from "../data/value.ts";
import type { Resource } from "../krm/resource.ts";
import { type Capture, capture, type Scene } from "./capture.ts";
import { checkConfigMap } from "./content.ts";
import type { Finding } from "./finding.ts";
import { copyManifest, snapshotManifest } from "./manifests.ts";
import { asStored, copyName, documentHasher, snapshotName } from "./names.ts";
import { closePatches } from "./patches.ts";
import { type Caller, reachFinder } from "./reach.ts";
import { isToConfigMap } from "./references.ts";
import { type Change, mapNumbers, withChanges } from "./tree.ts";

/** One template, frozen. If any finding is an error, the rest is not to be used. */
export interface Snapshot extends Pick<Capture, "source" | "calls" | "missing" | "findings"> {
  readonly name: string;
  readonly manifest: Fields;
  /** Its own copies of ConfigMaps. */
  readonly copies: readonly Fields[];
}

/** `templates` must include all the sources of the scene. */
export function freeze(templates: readonly Resource[], scene: Scene): Snapshot[] {
  const { settings } = scene;
  const captures = templates.map((template) => capture(template, scene));
  const names = nameAll(captures, scene);
  const nameOf = (template: Resource) => names.get(template) ?? template.name;
  const checked = new Map<Resource, Finding[]>();

  return captures.map((captured) => {
    const { source, patches, configMaps, calls, missing, findings } = captured;
    const name = nameOf(source);
    const open = opened(
      source.object,
      captured,
      (target) => isToConfigMap(target) ? copyName(name, target.name) : nameOf(target),
    );
    return {
      source,
      name,
      manifest: snapshotManifest(source, name, closePatches(open, patches).spec, settings),
      copies: configMaps.map((configMap) =>
        copyManifest(configMap, copyName(name, configMap.name), settings)
      ),
      calls,
      missing,
      findings: [
        ...findings,
        ...configMaps.flatMap((configMap) =>
          checked.getOrInsertComputed(configMap, checkConfigMap)
        ),
      ],
    };
  });
}

/** A base name depends on no other template, so cycles need no care. A full name adds those reached. */
function nameAll(captures: readonly Capture[], scene: Scene): Map<Resource, string> {
  const hash = documentHasher(scene.catalog.defaultNamespace);
  const documents = new Map<Resource, PartialHash>();
  const graph = new Map<Resource, Caller<Resource>>();
  for (const [template, baseName] of scene.frozenElsewhere) {
    graph.set(template, { baseName, calls: [] });
  }
  for (const captured of captures) {
    const { source, configMaps, calls } = captured;
    const stored = { spec: mapNumbers(asFields(source.object.spec), asStored) };
    const { spec = null } = opened(stored, captured, ({ name }) => name);
    const document = hash(source, spec, configMaps);
    documents.set(source, document);
    graph.set(source, { baseName: snapshotName(document), calls });
  }

  const reachedBy = reachFinder(graph);
  const names = new Map(scene.frozenElsewhere);
  for (const [source, document] of documents) {
    names.set(source, snapshotName(document, reachedBy(source)));
  }
  return names;
}

/** `object` with its patches open, and with `nameOf` its target in each link. */
function opened(
  object: Fields,
  { patches, links }: Capture,
  nameOf: (target: Resource) => string,
): Fields {
  const renames = links.map(({ reference, target }): Change => [reference.path, nameOf(target)]);
  return withChanges(object, [...patches.opened, ...renames]);
}
