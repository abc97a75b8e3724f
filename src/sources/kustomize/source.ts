// A kustomization: kustomize builds it without precast, and then precast runs.
import { InputError, joinPaths, LIMITS, TOO_MUCH_INPUT, type Value } from "../../data/mod.ts";
import {
  errorResult,
  hasErrors,
  infoResult,
  type Outcome,
  type Pass,
  type Result,
  withPresentNames,
} from "../../engine/mod.ts";
import { asSeenFrom, failure } from "../built.ts";
import type { Checkout } from "../checkout.ts";
import { readManifests } from "../manifests.ts";
import { renderManifests } from "../render.ts";
import { findSettingsBeside } from "../settings.ts";
import type { RenderOptions, Source } from "../source.ts";
import { build } from "./build.ts";
import { type Layer, readLayers } from "./layers.ts";
import { choosePasses } from "./passes.ts";
import { withoutProbes, withProbes } from "./probes.ts";

/** `name` is how the user would name the checkout's directory, and how messages do. */
export function kustomizationSource(checkout: Checkout, name: string, isNamed = true): Source {
  return {
    type: "kustomization",
    name,
    isNamed,
    files: () => readLayers(checkout).layers.flatMap((layer) => filesOf(checkout, layer)),
    settings() {
      const { items, errors } = findSettingsBeside(checkout);
      const listed = readLayers(checkout).layers.flatMap(({ passes }) => passes);
      return { items: [...items, ...listed.map(({ config }) => config)], errors };
    },
    async render(options) {
      const outcome = await renderBuild(checkout, options).catch(failure);
      return asSeenFrom(checkout, name, outcome, options.config);
    },
  };
}

/** Returns the real paths of a layer's kustomization, and of the files that it names. */
function filesOf(checkout: Checkout, { dir, file, kustomization }: Layer): string[] {
  // A generator names a file as `key=path`.
  const named = listStrings(kustomization).map((text) =>
    checkout.find(dir, text.replace(/^.*?=/, ""))
  );
  return [file, ...named.flatMap(({ type, path }) => type === "file" ? path : [])]
    .map((path) => joinPaths(checkout.root, path));
}

function listStrings(value: Value | undefined): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null
    ? Object.values(value).flatMap(listStrings)
    : [];
}

/** Throws an InputError if kustomize fails. */
async function renderBuild(
  checkout: Checkout,
  { config, isInPlace: _, ...options }: RenderOptions,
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
    items: read.items.map(withoutProbes),
    passes: passes.map((pass) => ({ ...pass, view: "list" })),
    results: [...ofSettings, ...read.results],
  });
  return { ...outcome, items: withPresentNames(outcome.items) };
}

type Settings = Omit<Pass, "view">;

/** The kustomization's own settings. */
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
  if (passes.length > 0) return { passes, results: [] };
  if (options.isUnattended) {
    const message = "there are no settings; put a Precast in this directory";
    return { passes, results: [errorResult(message, subject)] };
  }
  if (options.overrides?.length) return { passes: [options], results: [] };
  // The plugin does not claim such a directory, so it is deployed as kustomize builds it.
  const message = "there are no settings for precast, so no function runs";
  return { passes, results: options.isReview ? [] : [infoResult(message, subject)] };
}
