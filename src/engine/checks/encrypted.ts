// No function may edit or copy what SOPS has encrypted. A function should leave such an object out;
// this refuses the render if one has not.
import { equal } from "../../data/mod.ts";
import { annotationText, isEncrypted } from "../../kube/mod.ts";
import { type Item, itemSubject } from "../item.ts";
import { CONSUMED_BY, generatedBy } from "../ownership.ts";
import { errorResult, type Result } from "../results.ts";

/** `items` are those at the end of a pass, so an edit that was undone and made again is no change. */
export function checkEncrypted(items: readonly Item[]): Result[] {
  const refusals = new Map<Item, string>();
  for (const item of items) {
    const { object, original, source } = item;
    if (source && isEncrypted(source)) {
      refusals.set(source, describeUse(generatedBy(object)));
    } else if (original && isEncrypted({ object: original }) && !equal(object, original)) {
      const consumer = annotationText(item, CONSUMED_BY);
      refusals.getOrInsert(item, consumer ? describeUse(consumer) : EDITED);
    }
  }
  return [...refusals].map(([item, why]) =>
    errorResult(`SOPS has encrypted this, and ${why}`, itemSubject(item))
  );
}

const EDITED = "it would not decrypt after the edit that this render makes; decrypt it, render " +
  "with it left out of the functions' work, and encrypt it again";

function describeUse(fn: string | undefined): string {
  return `what the ${fn} function makes of it could not be decrypted; ` +
    "keep its secret values in a Secret instead";
}
