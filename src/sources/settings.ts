// Finds precast's settings among files, without rendering them.
import { LIMITS, orElse } from "../data/mod.ts";
import { errorResult, type Item, PRECAST, type Result } from "../engine/mod.ts";
import { FUNCTION_NAMES } from "../functions/mod.ts";
import { isKind } from "../kube/mod.ts";
import type { Checkout } from "./checkout.ts";
import { isKptfile, readMutators } from "./kpt/mod.ts";
import { type Manifests, readManifests } from "./manifests.ts";

export interface FoundSettings {
  /** Each is a Precast, or what else a Kptfile or a kustomization runs precast by. */
  readonly items: readonly Item[];
  /** The faults of files that seem to hold settings. */
  readonly errors: readonly Result[];
}

const MENTIONS_PRECAST = /kind\W+Precast\b/;
const MAY_RUN_PRECAST = /precast|functions\//;

/** Returns the Precasts in `files`, and the Kptfiles that run precast. Other files are not parsed. */
export function findSettings(checkout: Checkout, files: readonly string[]): FoundSettings {
  const read = files.map((file) =>
    readObjects(checkout, file, /(^|\/)Kptfile$/.test(file) ? MAY_RUN_PRECAST : MENTIONS_PRECAST)
  );
  return {
    items: read.flatMap(({ items }) => items).filter((item) =>
      isKind(item, PRECAST) ||
      isKptfile(item) && readMutators(item, FUNCTION_NAMES).some(({ isPrecast }) => isPrecast)
    ),
    // A file that is not even text has no size here, and nothing says that it is ours.
    errors: read.flatMap(({ results, size }) => size > 0 ? results : [])
      .filter(({ severity }) => severity === "error"),
  };
}

/** Returns the Precasts in the directory being rendered, not counting those below it. */
export function findSettingsBeside(checkout: Checkout): FoundSettings {
  const files = checkout.list(checkout.appDir)
    .filter((name) => /^[^.].*\.(ya?ml|json)$/is.test(name))
    .map((name) => checkout.find(checkout.appDir, name))
    .flatMap(({ type, path }) => type === "file" ? path : []);
  return findSettings(checkout, [...new Set(files)]);
}

/** Returns the objects of a file. With `wanted`, a file whose text does not match it has none. */
export function readObjects(checkout: Checkout, file: string, wanted?: RegExp): Manifests {
  return orElse(() => {
    const text = checkout.read(file);
    return readManifests(wanted?.test(text) ?? true ? text : "", file, LIMITS.inputBytes);
  }, ({ message }) => ({ items: [], results: [errorResult(message, { file })], size: 0 }));
}
