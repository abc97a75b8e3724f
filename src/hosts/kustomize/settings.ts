// Finds precast's settings among a directory's files, and among a kustomization's transformers.
import { asList, asText, equal, getIn, InputError, LIMITS, type Value } from "../../data/mod.ts";
import { errorResult, type Item, PRECAST } from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { getAnnotation, isKind } from "../../kube/mod.ts";
import { parseYaml } from "../../yaml/mod.ts";
import { parseInvocation } from "../invocation.ts";
import { type Manifests, readManifests } from "../manifests.ts";
import type { Checkout } from "./checkout.ts";

/** One run of precast that a kustomization asks for. */
export interface Transformer {
  readonly config: Item;
  readonly command: string | undefined;
}

export function isSamePass(a: Transformer, b: Transformer): boolean {
  const settings = ({ config: { object } }: Transformer) => object.spec ?? object.data;
  return a.command === b.command && equal(settings(a), settings(b));
}

/** The pass that a transformer stands for, or undefined if it is not precast. */
export function toPass(config: Item): Transformer | undefined {
  const declaration = asText(getAnnotation(config.object, "config.kubernetes.io/function"));
  if (declaration === undefined) {
    return isKind(config, PRECAST) ? { config, command: undefined } : undefined;
  }
  const runtime = parseOrNull(declaration);
  const words = [getIn(runtime, ["exec", "path"]), ...asList(getIn(runtime, ["exec", "args"]))];
  const { isPrecast, command } = parseInvocation(
    words.flatMap((word) => asText(word) ?? []),
    asText(getIn(runtime, ["container", "image"])),
    FUNCTION_NAMES,
  );
  const isKnown = command === undefined || FUNCTION_NAMES.includes(command);
  return isPrecast && isKnown ? { config, command } : undefined;
}

function parseOrNull(text: string): Value {
  try {
    return parseYaml(text);
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

/** The objects of a file. With `wanted`, a file whose text does not match it has none. */
export function readObjects(checkout: Checkout, file: string, wanted?: RegExp): Manifests {
  try {
    const text = checkout.read(file);
    return readManifests(wanted?.test(text) ?? true ? text : "", file, LIMITS.inputBytes);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { items: [], results: [errorResult(error.message, { file })], size: 0 };
  }
}

export const MENTIONS_PRECAST = /kind\W+Precast\b/;

/** The Precasts in the directory being rendered, and the faults of files that seem to hold one. */
export function looseSettings(checkout: Checkout): Pick<Manifests, "items" | "results"> {
  const files = checkout.list(checkout.appDir)
    .filter((name) => /^[^.].*\.(ya?ml|json)$/is.test(name))
    .map((name) => checkout.find(checkout.appDir, name))
    .flatMap(({ type, path }) => type === "file" ? path : []);
  const read = [...new Set(files)].map((file) => readObjects(checkout, file, MENTIONS_PRECAST));
  return {
    items: read.flatMap(({ items }) => items).filter((item) => isKind(item, PRECAST)),
    results: read.flatMap(({ results }) => results).filter(({ severity }) => severity === "error"),
  };
}
