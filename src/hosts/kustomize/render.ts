// The host for a kustomization: kustomize builds it without precast, and then precast runs.
import { type Fields, InputError, isList, LIMITS, setIn, TOO_MUCH_INPUT } from "../../data/mod.ts";
import {
  errorResult,
  hasErrors,
  infoResult,
  type Item,
  NOWHERE,
  type Outcome,
  type Pass,
  planStages,
  PREVIOUS_NAMES,
  readItem,
  type Result,
} from "../../engine/mod.ts";
import { FUNCTIONS } from "../../functions/mod.ts";
import { getAnnotations, LOCAL_CONFIG } from "../../kube/mod.ts";
import { writeJson, writeYaml } from "../../yaml/mod.ts";
import type { RenderOptions } from "../directory/render.ts";
import { readManifests, renderManifests } from "../manifests.ts";
import { build } from "./build.ts";
import type { Checkout } from "./checkout.ts";
import { type Layer, readLayers } from "./layers.ts";
import { choosePasses } from "./passes.ts";
import { withPresentNames } from "./renames.ts";

/** Throws an InputError if kustomize fails. */
export async function renderKustomization(
  checkout: Checkout,
  { config, ...options }: RenderOptions,
): Promise<Outcome> {
  const { layers, results: ofLayers } = readLayers(checkout);
  const top = layers.at(-1);
  if (!top || ofLayers.length > 0) return { items: [], results: ofLayers };
  const { passes, results: ofSettings } = config
    ? { passes: [{ ...options, config: config.items[0] }], results: config.results }
    : ownPasses(checkout, top, layers, options);
  if (hasErrors(ofSettings)) return { items: [], results: ofSettings };

  const built = build(checkout, layers.with(-1, withProbes(top)));
  const read = readManifests(built, "kustomize build", LIMITS.inputBytes);
  if (read.size > LIMITS.inputBytes) throw new InputError(TOO_MUCH_INPUT);

  if (hasErrors(read.results)) return { items: [], results: read.results };
  const outcome = await renderManifests({
    items: read.items.map(restored),
    passes: passes.map((pass) => ({ ...pass, view: "list" })),
    results: [...ofSettings, ...read.results],
  });
  return { ...outcome, items: withPresentNames(outcome.items) };
}

type Settings = Omit<Pass, "view">;

/** The kustomization's own settings, with a note where the Argo CD plugin would not take them. */
function ownPasses(
  checkout: Checkout,
  top: Layer,
  layers: readonly Layer[],
  options: Settings,
): { passes: Settings[]; results: Result[] } {
  const chosen = choosePasses(checkout, top, layers);
  if (hasErrors(chosen.results)) return { passes: [], results: chosen.results };
  const subject = { file: top.file };
  const passes = chosen.passes.map((pass) => ({ ...options, ...pass, baseDir: checkout.root }));
  if (passes.length > 0) {
    const isUnlisted = passes.flatMap((pass) => planStages(FUNCTIONS, pass).stages)
      .some(({ isNamed }) => !isNamed);
    const message = 'the settings do not list "functions", so the Argo CD plugin would refuse them';
    return { passes, results: isUnlisted ? [infoResult(message, subject)] : [] };
  }
  if (options.isUnattended) {
    const message = "there are no settings; put a Precast in this directory";
    return { passes, results: [errorResult(message, subject)] };
  }
  if (options.overrides?.length) return { passes: [options], results: [] };
  // The plugin does not claim such a directory, so it is deployed as kustomize builds it.
  const message = "there are no settings for precast, so no function runs";
  return { passes, results: [infoResult(message, subject)] };
}

function withProbes(layer: Layer): Layer {
  const own = layer.kustomization.transformers ?? [];
  // What is not a list stays, for kustomize to refuse.
  const transformers = isList(own) ? [...own, ...PROBES] : own;
  return { ...layer, kustomization: { ...layer.kustomization, transformers } };
}

// As a transformer, precast sees local-config objects and the names that objects had. The end of a
// build drops both, so two built-in patches save them under other keys, and they are put back after.
const SAVED = "saved.precast.dev/";

/** The last transformers of the build. Before any patch, kustomize records each object's name. */
const PROBES: readonly string[] = [
  saving("copy", PREVIOUS_NAMES, { name: ".*" }),
  saving("move", LOCAL_CONFIG, { annotationSelector: LOCAL_CONFIG }),
];

function saving(op: "copy" | "move", key: string, target: Fields): string {
  const pointerTo = (key: string) => `/metadata/annotations/${key.replaceAll("/", "~1")}`;
  return writeYaml({
    apiVersion: "builtin",
    kind: "PatchTransformer",
    metadata: { name: `precast-${op}` },
    target,
    patch: writeJson([{ op, from: pointerTo(key), path: pointerTo(SAVED + key) }]),
  });
}

/** An object from the build, as it stood before the probes. */
function restored({ object }: Item): Item {
  const annotations = Object.entries(getAnnotations(object))
    .map(([key, value]) => [key.startsWith(SAVED) ? key.slice(SAVED.length) : key, value]);
  const value = setIn(object, ["metadata", "annotations"], Object.fromEntries(annotations));
  return readItem({ value, text: undefined, hasDash: false }, NOWHERE);
}
