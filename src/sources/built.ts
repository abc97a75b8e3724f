// What the sources that a tool builds have in common: reading its output, and telling the user of it.
import { InputError, joinPaths, LIMITS, relativePath, TOO_MUCH_INPUT } from "../data/mod.ts";
import { errorResult, infoResult, type Outcome, type Result } from "../engine/mod.ts";
import { hideInFailure } from "../secrets/mod.ts";
import type { Checkout } from "./checkout.ts";
import { type Manifests, readManifests } from "./manifests.ts";
import type { Rendering, RenderOptions } from "./source.ts";

/** Returns the objects that `command` has printed. Throws an InputError if they are too much. */
export function readBuilt(text: string, command: string): Manifests {
  const read = readManifests(text, command, LIMITS.inputBytes);
  if (read.size > LIMITS.inputBytes) throw new InputError(TOO_MUCH_INPUT);
  return read;
}

/** Returns what a tool has said on failing, less the secrets of the files that it could read. */
export function withoutSecrets(
  said: string,
  files: Iterable<readonly [string, Uint8Array]>,
): string {
  // Bytes that are not UTF-8 read as they do in the tool's message.
  const texts = [...files]
    .filter(([path, bytes]) => !path.endsWith(".tgz") && bytes.length <= LIMITS.documentBytes)
    .map(([path, bytes]) => ({ path, text: new TextDecoder().decode(bytes) }));
  return hideInFailure(said, texts);
}

/** Returns what to say of a source that has no settings. `file` is the one that makes it a source. */
export function reportNoSettings(
  file: string,
  { isUnattended, isReview }: Pick<RenderOptions, "isUnattended" | "isReview">,
): Result[] {
  if (isUnattended) {
    return [errorResult("there are no settings; put a precast.yaml in this directory", { file })];
  }
  // The plugin does not claim such a directory, so it is deployed as the tool builds it.
  const note = "there are no settings for precast, so no function runs";
  return isReview ? [] : [infoResult(note, { file })];
}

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
    return joinPaths(name, isInCheckout ? relativePath(checkout.appDir, file) : ".");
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
