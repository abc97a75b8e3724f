// A kustomization, built and then rendered.
import { InputError } from "../../data/error.ts";
import { LIMITS } from "../../data/limits.ts";
import { isList } from "../../data/value.ts";
import type { Item } from "../../krm/item.ts";
import { readManifests, repeatedObjects } from "../../krm/manifests.ts";
import { withPresentNames } from "../../krm/renames.ts";
import { hasErrors, type Result } from "../../krm/result.ts";
import { type Outcome, runFunctions } from "../../krm/run.ts";
import { FUNCTIONS } from "../../pipeline.ts";
import { overridesOf } from "../rendering.ts";
import { TOO_MUCH_INPUT } from "../stdio.ts";
import type { Application } from "./application.ts";
import { build } from "./build.ts";
import type { Checkout } from "./checkout.ts";
import { type Layer, readLayers } from "./layers.ts";
import { choosePasses } from "./passes.ts";
import { PROBES, restored } from "./probe.ts";

/** Throws an InputError if kustomize fails. */
export async function renderKustomization(
  checkout: Checkout,
  { namespace, set }: Pick<Application, "namespace" | "set">,
): Promise<Outcome> {
  const overrides = overridesOf(set);
  const { layers, results: ofLayers } = readLayers(checkout);
  const top = layers.at(-1);
  if (!top || ofLayers.length > 0) return { items: [], results: ofLayers };
  const { passes, results: ofSettings } = choosePasses(checkout, top, layers);
  if (ofSettings.length > 0) return { items: [], results: ofSettings };

  const built = await build(checkout, layers.with(-1, withProbes(top)));
  const read = readManifests(built, "kustomize build", LIMITS.inputBytes);
  if (read.size > LIMITS.inputBytes) throw new InputError(TOO_MUCH_INPUT);

  let items: readonly Item[] = read.items.map(restored);
  let results: Result[] = read.results;
  for (const pass of passes) {
    if (hasErrors(results)) break;
    const options = { ...pass, overrides, namespace, isUnattended: true };
    const outcome = await runFunctions(FUNCTIONS, items, { ...options, view: "list" });
    items = outcome.items;
    results = [...results, ...outcome.results];
  }
  return { items: withPresentNames(items), results: [...results, ...repeatedObjects(items)] };
}

function withProbes(layer: Layer): Layer {
  const own = layer.kustomization.transformers ?? [];
  // What is not a list stays, for kustomize to refuse.
  const transformers = isList(own) ? [...own, ...PROBES] : own;
  return { ...layer, kustomization: { ...layer.kustomization, transformers } };
}
