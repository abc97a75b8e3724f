import { distance } from "fastest-levenshtein";
import { apiGroup, type Kind } from "../../kube/mod.ts";
import { type Item, itemSubject } from "../item.ts";
import { errorResult, type Result } from "../results.ts";

/** An object that is nearly of a known kind would otherwise pass through, with no work done. */
export function misspelledKinds(items: readonly Item[], kinds: readonly Kind[]): Result[] {
  // Few of the types are distinct, however many items there are.
  const verdicts = new Map<string, Map<string, Kind | undefined>>();
  const results: Result[] = [];
  for (const item of items) {
    const meant = verdicts.getOrInsertComputed(item.kind, () => new Map())
      .getOrInsertComputed(item.apiVersion, () => meantKind(item, kinds));
    if (!meant) continue;
    const field = item.kind === meant.kind ? "apiVersion" : "kind";
    const message = `${JSON.stringify(item[field])} is not known; did you mean "${meant[field]}"?`;
    results.push(errorResult(message, itemSubject(item, [field])));
  }
  return results;
}

function meantKind(item: Item, kinds: readonly Kind[]): Kind | undefined {
  if (kinds.some((known) => isSpelledAs(item, known))) return undefined;
  const spelling = item.kind.normalize("NFKC").toLowerCase();
  return kinds.find(({ apiVersion, kind }) =>
    item.apiVersion === apiVersion
      ? distance(spelling, kind.toLowerCase()) <= 1
      : spelling === kind.toLowerCase() && isNear(item.apiVersion, apiVersion)
  );
}

/** Kubernetes' own groups have had several versions of one shape. Other projects' have not. */
function isSpelledAs(item: Item, { apiVersion, kind }: Kind): boolean {
  if (item.kind !== kind) return false;
  if (item.apiVersion === apiVersion) return true;
  return /^\w+\/v\d+((alpha|beta)\d+)?$/.test(item.apiVersion) &&
    item.group === apiGroup(apiVersion);
}

function isNear(given: string, known: string): boolean {
  const [group, knownGroup] = [apiGroup(given.toLowerCase()), apiGroup(known)];
  if (group === "" || group === "core") return true;
  return distance(group, knownGroup) <= 2 || group === knownGroup.replace(/^[^.]+\.(?=.*\.)/, "");
}
