// Finds precast's settings among a directory's files, and among a kustomization's transformers.
import { InputError } from "../../data/error.ts";
import { LIMITS } from "../../data/limits.ts";
import { getIn } from "../../data/path.ts";
import { asList, asText, equal, type Value } from "../../data/value.ts";
import { PRECAST } from "../../krm/config.ts";
import { invocationOf } from "../../krm/invocation.ts";
import type { Item } from "../../krm/item.ts";
import { type Manifests, readManifests } from "../../krm/manifests.ts";
import { isKind } from "../../krm/resource.ts";
import { resultOf } from "../../krm/result.ts";
import { annotationOf } from "../../kube/object.ts";
import { FUNCTIONS } from "../../pipeline.ts";
import { parseYaml } from "../../yaml/read.ts";
import type { Checkout } from "./checkout.ts";

export const FUNCTION_NAMES = FUNCTIONS.map(({ name }) => name);

/** One run of precast that a kustomization asks for. */
export interface Pass {
  readonly config: Item;
  readonly command: string | undefined;
}

export function isSamePass(a: Pass, b: Pass): boolean {
  const settings = ({ config: { object } }: Pass) => object.spec ?? object.data;
  return a.command === b.command && equal(settings(a), settings(b));
}

/** The pass that a transformer stands for, or undefined if it is not precast. */
export function passOf(config: Item): Pass | undefined {
  const declaration = asText(annotationOf(config.object, "config.kubernetes.io/function"));
  if (declaration === undefined) {
    return isKind(config, PRECAST) ? { config, command: undefined } : undefined;
  }
  const runtime = parseOrNull(declaration);
  const words = [getIn(runtime, ["exec", "path"]), ...asList(getIn(runtime, ["exec", "args"]))];
  const { isPrecast, command } = invocationOf(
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
export function objectsOf(checkout: Checkout, file: string, wanted?: RegExp): Manifests {
  try {
    const text = checkout.read(file);
    return readManifests(wanted?.test(text) ?? true ? text : "", file, LIMITS.inputBytes);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { items: [], results: [resultOf("error", error.message, { file })], size: 0 };
  }
}

/** The Precasts in the Application's own directory, and the faults of files that seem to hold one. */
export function looseSettings(checkout: Checkout): Pick<Manifests, "items" | "results"> {
  const files = checkout.list(checkout.appDir)
    .filter((name) => /^[^.].*\.(ya?ml|json)$/i.test(name))
    .map((name) => checkout.find(checkout.appDir, name))
    .flatMap(({ type, path }) => type === "file" ? path : []);
  const read = [...new Set(files)].map((file) => objectsOf(checkout, file, /kind\W+Precast\b/));
  return {
    items: read.flatMap(({ items }) => items).filter((item) => isKind(item, PRECAST)),
    results: read.flatMap(({ results }) => results).filter(({ severity }) => severity === "error"),
  };
}
