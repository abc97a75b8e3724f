// Which parts of an object are secret. A walk starts in the zone "open", and asks at each step.
import {
  asFields,
  asText,
  type Fields,
  getIn,
  isFields,
  isList,
  own,
  type Value,
} from "../data/mod.ts";
import { holdsSecrets, isSecretKind, namesCredential, namesData, URL_PASSWORD } from "./signs.ts";

/** Maps in which only the fields of HARMLESS are shown. */
type Closed = "secret" | "metadata" | "spec" | "entry";

export type Zone =
  | Closed
  /** Shown, but for the secrets that are repeated in it. */
  | "open"
  /** An ExternalSecret or the like: open, but for its data at any depth. */
  | "wrapper"
  /** The labels or annotations of a Secret. */
  | "labels"
  /** A patch to a Secret, as text or as operations. */
  | "patch"
  /** A map whose keys are shown, and whose values are secret. */
  | "data"
  /** A generator's `KEY=value` texts. */
  | "literals"
  /** A secret, which is hidden here and wherever it is repeated. */
  | "value"
  /** Hidden here alone. It is not known to be harmless, but much of it is no secret. */
  | "withheld";

const open = (keys: string): Record<string, Zone> =>
  Object.fromEntries(keys.split(" ").map((key) => [key, "open"]));

const LABELS = { labels: "labels", annotations: "labels" } as const;

const HARMLESS: Readonly<Record<Closed, Readonly<Record<string, Zone>>>> = {
  secret: {
    ...open("apiVersion kind type immutable"),
    metadata: "metadata",
    items: "secret",
    spec: "spec",
    status: "withheld",
  },
  metadata: {
    ...open("name generateName namespace uid resourceVersion generation selfLink finalizers"),
    ...open("creationTimestamp deletionTimestamp ownerReferences managedFields"),
    ...LABELS,
  },
  // Of a SealedSecret or a SopsSecret.
  spec: { ...open("suspend enforceOwnership"), template: "secret", secretTemplates: "entry" },
  // Of a kustomization's `secretGenerator`, or of a SopsSecret's `secretTemplates`.
  entry: {
    ...open("apiVersion kind name namespace type behavior files env envs options"),
    ...LABELS,
    metadata: "metadata",
  },
};

/** Fields that hold secrets wherever they stand. kustomize takes its keys in any case. */
const SECRET_FIELD = /^(stringData|encryptedData|secretGenerator|(snapshot\.)?secretSalt)$/i;

/** Annotations in which an applier keeps a copy of the object, which may be compressed. */
const APPLIED_COPY = /applied|original/;

/** The zone of the fields of `map`, which stands in `zone`. Its kind may open a new one. */
export function zoneInside(map: Fields, zone: Zone): Zone {
  if (zone !== "open" && zone !== "wrapper") return zone;
  const kind = asText(map.kind ?? map.Kind) ?? "";
  // Without metadata it is most likely a reference to a Secret.
  if (map.metadata !== undefined) {
    if (kind === "SecretGenerator") return "entry";
    if (/^((sealed|sops)secret|secretlist)$/i.test(kind) || isMeantAsSecret(map, kind)) {
      return "secret";
    }
  }
  return kind !== "" && holdsSecrets(kind) ? "wrapper" : zone;
}

function isMeantAsSecret({ apiVersion, spec, stringData, type }: Fields, kind: string): boolean {
  if (stringData !== undefined || /^(Opaque$|kubernetes\.io\/)/.test(asText(type) ?? "")) {
    return true;
  }
  // Operators for the clouds have kinds of this name, which only describe a secret.
  const isCustom = spec !== undefined && /\..*\//.test(asText(apiVersion) ?? "");
  return !isCustom && isSecretKind(kind);
}

/** The zone of one field of `map`. `zone` is what `zoneInside` returned for the map. */
export function zoneOfField(map: Fields, zone: Zone, key: string): Zone {
  const value = map[key];
  if (key === "sops" && getIn(value, ["mac"])) return "withheld";
  switch (zone) {
    case "open":
    case "wrapper":
    case "patch":
      return zoneOfOpenField(map, zone, key);
    case "labels":
      if (APPLIED_COPY.test(key)) return "withheld";
      // A slip of indentation can put the data here.
      return "stringData" in map || "data" in map || isCredentialLabel(key, value)
        ? "value"
        : "labels";
    case "data":
    case "value":
      return "value";
    case "literals":
    case "withheld":
      return zone;
    default:
      return zoneOfClosedField(zone, key, value);
  }
}

function isCredentialLabel(key: string, value: Value | undefined): boolean {
  return namesCredential(key) || isFields(value) || isList(value) ||
    String(value).search(URL_PASSWORD) >= 0;
}

function zoneOfOpenField(map: Fields, zone: "open" | "wrapper" | "patch", key: string): Zone {
  const value = map[key];
  if (SECRET_FIELD.test(key) && !isSchema(value)) {
    return /generator$/i.test(key) ? "entry" : "data";
  }
  if (key === "patch" && isSecretKind(asText(asFields(map.target).kind) ?? "")) return "patch";
  if (key === "value" && map.op !== undefined) {
    const data = zone === "patch" ? /^\/?\w*(?<!meta)data\b/i : /^\/?stringData\b/;
    if (data.test(asText(map.path) ?? "")) return "data";
  }
  if (zone === "open") return zone;
  if (key === "annotations") return "labels";
  // An ExternalSecret's `secretKey` is the name of a key.
  if (
    typeof value === "string" && (key === "literal" || namesCredential(key) && key !== "secretKey")
  ) {
    return "withheld";
  }
  // The `data` of an ExternalSecret or a PushSecret lists where the values are kept.
  const isReferences = isList(value) &&
    value.every((item) => getIn(item, ["value"]) === undefined) &&
    value.every(isFields);
  if (namesData(key) && !isReferences) return "data";
  return key === "items" && /list$/i.test(asText(map.kind) ?? "") ? "secret" : zone;
}

/** In a CustomResourceDefinition, the name of a field leads to its schema. */
function isSchema(value: Value | undefined): boolean {
  return /^(object|array|string)$/.test(asText(asFields(value).type) ?? "");
}

function zoneOfClosedField(zone: Closed, key: string, value: Value | undefined): Zone {
  if (namesData(key)) return "data";
  if (key === "literals") return "literals";
  const known = own(HARMLESS[zone], key);
  if (known === undefined) {
    return Object.values(HARMLESS).some((keys) => Object.hasOwn(keys, key)) ? "withheld" : "value";
  }
  return hasExpectedShape(key, value, known) ? known : "value";
}

/** A line that is indented too far joins the text above it, or makes a map of it. */
function hasExpectedShape(key: string, value: Value | undefined, zone: Zone): boolean {
  const members = isList(value) ? value : [value ?? null];
  if (zone !== "open" || /^(options|ownerReferences|managedFields)$/.test(key)) {
    return members.every((member) => member === null || isFields(member));
  }
  const word = key === "immutable" ? /^(true|false|null)$/ : /^\S*$/;
  return members.every((member) =>
    !isFields(member) && !isList(member) && word.test(String(member))
  );
}

/**
 * Whether a key is itself a secret, or a piece of one: `{password: ab,cd}` has the key `cd`, with
 * no value, and `password:abcd` is all key.
 */
export function isSecretKey(map: Fields, zone: Zone, key: string): boolean {
  const inner = zoneOfField(map, zone, key);
  if (inner !== "value" && inner !== "literals") return false;
  if (!(zone === "data" ? /^[\w.-]+$/ : /^[\w./-]+$/).test(key)) return true;
  const isFieldName = /^[A-Z_]+$/.test(key) || (namesCredential(key) && !/\d/.test(key));
  return map[key] === null && !isFieldName;
}
