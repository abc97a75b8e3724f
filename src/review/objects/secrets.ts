// Hides the values of Secrets wherever they stand, but not whether they have changed.
import {
  asFields,
  asText,
  equal,
  type Fields,
  getIn,
  isFields,
  isList,
  presentEntries,
  type Value,
} from "../../data/mod.ts";
import {
  findManifestData,
  hasDataKey,
  HIDDEN,
  isSecretKey,
  namesCredential,
  replaceSpans,
  SecretValues,
  SHORTEST,
  type Span,
  type Zone,
  zoneInside,
  zoneOfField,
} from "../../secrets/mod.ts";

export { SecretValues };

/** Where a value stands. */
interface Place {
  readonly zone: Zone;
  readonly key: string;
  /** Whether even a secret that looks ordinary is hidden here. */
  readonly isSensitive: boolean;
}

/** One version of an object as it may be shown. What `other` has differently is marked as such. */
export function masked(
  object: Fields,
  other: Fields | undefined,
  version: "old" | "new",
  secrets: SecretValues,
): Fields {
  const label = (isChanged: boolean) => isChanged ? `${HIDDEN} (${version})` : HIDDEN;

  function mask(value: Value, theirs: Value | undefined, place: Place): Value {
    if (value === null) return value;
    if (isHiddenWhole(value, place.zone, secrets)) {
      return label(theirs !== undefined && !equal(value, theirs));
    }
    if (isList(value)) return value.map((item, i) => mask(item, getIn(theirs, [i]), place));
    if (isFields(value)) return maskFields(value, theirs, place);
    return maskScalar(value, theirs, place);
  }

  function maskFields(map: Fields, theirs: Value | undefined, place: Place): Fields {
    const zone = zoneInside(map, place.zone);
    const taken = new Map<string, number>();
    // Sorted, so that both versions number their hidden keys alike.
    const entries = presentEntries(map).sort(([a], [b]) => a < b ? -1 : 1);
    return Object.fromEntries(entries.map(([key, child]) => {
      const theirChild = getIn(theirs, [key]);
      const keyLabel = label(theirs !== undefined && theirChild === undefined);
      const shown = isSecretKey(map, zone, key)
        ? keyLabel
        : replaceSpans(key, secrets.find(key), () => keyLabel);
      const count = (taken.get(shown) ?? 0) + 1;
      taken.set(shown, count);
      // An environment variable has its name beside its value.
      const name = key === "value" ? asText(map.name) ?? key : key;
      const isSensitive = place.key === "annotations" || namesCredential(name);
      return [
        count > 1 ? `${shown} ${count}` : shown,
        mask(child, theirChild, { zone: zoneOfField(map, zone, key), key, isSensitive }),
      ];
    }));
  }

  function maskScalar(value: Value, theirs: Value | undefined, place: Place): Value {
    const text = String(value);
    const spans = findIn(text, place, secrets);
    if (spans.length === 0) return value;
    if (typeof theirs !== typeof value || theirs === value) {
      return replaceSpans(text, spans, () => label(theirs !== undefined && theirs !== value));
    }
    const ours = partsOf(text, spans);
    const others = partsOf(String(theirs), findIn(String(theirs), place, secrets));
    // Where lines have come or gone, those that follow are not changed for having moved.
    const kept = ours.length === others.length ? undefined : new Set(others);
    let i = 0;
    return replaceSpans(
      text,
      spans,
      (part) => label(kept ? !kept.has(part) : part !== others[i++]),
    );
  }

  return asFields(mask(object, other, { zone: "open", key: "", isSensitive: false }));
}

function findIn(text: string, { zone, isSensitive }: Place, secrets: SecretValues): Span[] {
  return [...secrets.find(text, isSensitive), ...findManifestData(text, zone === "patch")];
}

/** The pieces that `replaceSpans` replaces. */
function partsOf(text: string, spans: readonly Span[]): string[] {
  const parts: string[] = [];
  replaceSpans(text, spans, (part) => (parts.push(part), part));
  return parts;
}

function isHiddenWhole(value: Value, zone: Zone, secrets: SecretValues): boolean {
  if (zone === "data") return !isFields(value);
  if (zone === "literals") return !isList(value);
  // A copy of the Secret in its own annotation may hold values that it no longer has.
  if (zone === "labels" && typeof value === "string") {
    return hasDataKey(value) || secrets.find(value).length > 0 ||
      value.split(/\W+/).some((word) => word.length < SHORTEST && secrets.has(word));
  }
  return zone === "value" || zone === "withheld";
}
