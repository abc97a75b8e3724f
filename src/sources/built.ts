// What came of a source that a tool builds, in the terms in which the user knows it.
import { relative } from "node:path";
import { InputError, joinPaths } from "../data/mod.ts";
import { errorResult, type Outcome } from "../engine/mod.ts";
import type { Checkout } from "./checkout.ts";
import type { Rendering } from "./source.ts";

/** Turns an InputError into the outcome of a render. Any other error is a bug, and is thrown again. */
export function failure(error: unknown): Outcome {
  if (!(error instanceof InputError)) throw error;
  return { items: [], results: [errorResult(error.message)] };
}

/**
 * Names each file by way of `name`, the user's path to the checkout's directory. What was built
 * counts as in that directory. The file of `config` is named as the user wrote it already.
 */
export function asSeenFrom(
  checkout: Checkout,
  name: string,
  outcome: Outcome,
  config: Outcome | undefined,
): Rendering {
  const userPath = (file: string | undefined) => {
    const isInCheckout = file !== undefined && checkout.find(".", file).type === "file";
    return joinPaths(name, isInCheckout ? relative(`/${checkout.appDir}`, `/${file}`) : ".");
  };
  const results = outcome.results.map((result) => {
    const path = result.file?.path;
    const isOfConfig = config?.results.includes(result) ||
      (path !== undefined && path === config?.items[0]?.file);
    return isOfConfig ? result : { ...result, file: { path: userPath(path) } };
  });
  const items = outcome.items.map((item) => ({ ...item, file: name }));
  return { ...outcome, inputs: [], items, results };
}
