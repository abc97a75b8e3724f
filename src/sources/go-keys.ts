// kustomize and helm read their own files as Go does JSON, which matches a field's name in any case.
import { asFields, type Fields, presentEntries, type Value } from "../data/mod.ts";

/** Returns a map with its keys in lower case. Go also takes two signs from outside ASCII for `k` and `s`. */
export function withFoldedKeys(value: Value | undefined): Fields {
  return Object.fromEntries(
    presentEntries(asFields(value)).map(([key, child]) => [key.toUpperCase().toLowerCase(), child]),
  );
}
