// Which differences between two manifests are still there once the API server has read them. It
// fills in defaults, parses quantities, and cannot tell most empty values from absent ones.
import {
  asText,
  equal,
  type Fields,
  getIn,
  InputError,
  isFields,
  isList,
  own,
  type Path,
  type Value,
} from "../../data/mod.ts";
import {
  canonicalQuantity,
  compareQuantities,
  formatQuantity,
  isKind,
  parseQuantity,
  type Quantity,
  type Resource,
  SECRET,
  storedSecretData,
} from "../../kube/mod.ts";
import { allKeys } from "../objects/content.ts";

/** Whether two spellings of a quantity are the same to whoever compares them. */
export type QuantityTest = (a: Quantity, b: Quantity) => boolean;

export const isSameAmount: QuantityTest = (a, b) => compareQuantities(a, b) === 0;

/** `1000m` is stored as `1`, but `1Gi` is not stored as `1073741824`. */
export const isSameWhenStored: QuantityTest = (a, b) => formatQuantity(a) === formatQuantity(b);

// Each pattern is for the kind and the keys that lead to a field, as in `Pod.spec.containers.name`.

/** The user chooses the keys of these, and an empty string is a value like any other. */
const MAP =
  /\.(annotations|labels|matchLabels|nodeSelector|data|binaryData|parameters|options|volumeAttributes)$/;

/** These are there even when a manifest leaves them out. Elsewhere `{}` counts, as in `affinity`. */
const ALWAYS_PRESENT =
  /\.(metadata|status|resources|limits|requests|overhead|spec|spec\.securityContext)$/;

/** The server stores these as absent when they are empty, and then tells that from a new `{}`. */
const STRICT_MAP = /^(StorageClass\.parameters|(ConfigMap|Secret)\.(data|binaryData))$/;

const QUANTITY = /\.((limits|requests|overhead)\..+|sizeLimit|divisor)$/;

/** Here an empty string is a choice: of no class, for one. */
const MAY_BE_EMPTY = /\.(storageClassName|volumeAttributesClassName|runtimeClassName)$/;

/** `near` gives another field of the object, from the map that is so many levels above this one. */
type Default = Value | ((near: (levelsUp: number, ...path: Path) => Value, key: string) => Value);

const DEFAULTS: readonly (readonly [RegExp, Default])[] = [
  [/\.(hostIPC|hostNetwork|hostPID|readOnly|stdin|stdinOnce|tty|immutable)$/, false],
  [/\.(hostPort|initialDelaySeconds|divisor)$/, 0],
  [/\.spec\.dnsPolicy$/, "ClusterFirst"],
  [/\.spec\.restartPolicy$/, "Always"],
  [/\.spec\.schedulerName$/, "default-scheduler"],
  [/\.spec\.terminationGracePeriodSeconds$/, 30],
  [/\.spec\.serviceAccount$/, (near) => near(1, "serviceAccountName")],
  [/\.spec\.serviceAccountName$/, (near) => near(1, "serviceAccount")],
  [/\.imagePullPolicy$/, (near) => isLatest(near(1, "image")) ? "Always" : "IfNotPresent"],
  [/\.terminationMessagePath$/, "/dev/termination-log"],
  [/\.terminationMessagePolicy$/, "File"],
  [/\.ports\.protocol$/, "TCP"],
  [/Probe\.(successThreshold|timeoutSeconds)$/, 1],
  [/Probe\.failureThreshold$/, 3],
  [/Probe\.periodSeconds$/, 10],
  [/\.httpGet\.path$/, "/"],
  [/\.httpGet\.scheme$/, "HTTP"],
  [/\.fieldRef\.apiVersion$/, "v1"],
  [/\.defaultMode$/, 0o644],
  [/\.serviceAccountToken\.expirationSeconds$/, 3600],
  [/\.volumes\.emptyDir$/, {}],
  [/\.spec\.volumeMode$/, "Filesystem"],
  [/\.volumeClaimTemplates\.apiVersion$/, "v1"],
  [/\.volumeClaimTemplates\.kind$/, "PersistentVolumeClaim"],
  [/\.volumeClaimTemplates\.status\.phase$/, "Pending"],
  // A Pod gets these, but a pod template does not.
  [/^Pod\.spec\.enableServiceLinks$/, true],
  [/^Pod\.spec\.priority$/, 0],
  [/^Pod\..*\.requests\./, (near, key) => near(2, "limits", key)],
  [/^(Pod\.spec|PriorityClass)\.preemptionPolicy$/, "PreemptLowerPriority"],
  [/^PriorityClass\.value$/, 0],
  [/^Job\.spec\.completionMode$/, "NonIndexed"],
  [/\.onPodConditions\.status$/, "True"],
  [/^StatefulSet\.spec\.podManagementPolicy$/, "OrderedReady"],
  [/^Secret\.type$/, "Opaque"],
  [/^StorageClass\.reclaimPolicy$/, "Delete"],
  [/^StorageClass\.volumeBindingMode$/, "Immediate"],
  [/^CSIDriver\.spec\.attachRequired$/, true],
  [/^CSIDriver\.spec\.volumeLifecycleModes$/, ["Persistent"]],
  [/\.roleRef\.apiGroup$/, "rbac.authorization.k8s.io"],
];

function isLatest(image: Value): boolean {
  const [name = "", digest] = (asText(image) ?? "").split("@");
  const [, tag = digest ? "" : "latest"] = /:([^/]+)$/.exec(name) ?? [];
  return tag === "latest";
}

/** The deepest paths that differ. A list whose length has changed counts as one. */
export function storedChanges(
  before: Resource,
  after: Resource,
  isSameQuantity: QuantityTest = isSameAmount,
): Path[] {
  const objects = [before, after].map(withStoredSecretData);

  function compare(written: readonly (Value | undefined)[], path: Path): Path[] {
    if (equal(written[0], written[1])) return [];
    const toField = (path: Path) =>
      [after.kind, ...path.filter((step) => typeof step === "string")].join(".");
    const field = toField(path);
    if (STRICT_MAP.test(field) && !written[0] && equal(written[1], {})) return [path];
    const isEntry = MAP.test(toField(path.slice(0, -1)));
    const [old = null, current = null] = isEntry
      ? written
      : written.map((value, i) =>
        isUnset(value, field) ? findDefault(field, objects[i], path) : value
      );

    if (isList(old) && isList(current) && old.length === current.length) {
      return old.flatMap((item, i) => compare([item, current[i]], [...path, i]));
    }
    if (isFields(old) && isFields(current)) {
      return allKeys(old, current)
        .flatMap((key) => compare([own(old, key), own(current, key)], [...path, key]));
    }
    const [a, b] = QUANTITY.test(field) ? [old, current].map(readQuantity) : [];
    return (a && b ? isSameQuantity(a, b) : equal(old, current)) ? [] : [path];
  }
  return compare(objects, []);
}

function isUnset(value: Value | undefined, field: string): boolean {
  if (value === "") return !MAY_BE_EMPTY.test(field);
  return value === undefined || value === null || (isList(value) && value.length === 0);
}

function findDefault(field: string, object: Fields | undefined, path: Path): Value {
  if (MAP.test(field) || ALWAYS_PRESENT.test(field)) return {};
  const [, value = null] = DEFAULTS.find(([pattern]) => pattern.test(field)) ?? [];
  const near = (levelsUp: number, ...rest: Path) =>
    getIn(object, [...path.slice(0, -levelsUp), ...rest]) ?? null;
  return typeof value === "function" ? value(near, String(path.at(-1))) : value;
}

/** Undefined for what is no quantity. */
export function readQuantity(value: Value | undefined): Quantity | undefined {
  try {
    return parseQuantity(canonicalQuantity(value));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}

function withStoredSecretData(resource: Resource): Fields {
  const { object } = resource;
  // Absent data must stay absent, as an immutable Secret may not go from that to `{}`.
  if (!isKind(resource, SECRET) || !(object.data || object.stringData)) return object;
  return { ...object, data: storedSecretData(object), stringData: undefined };
}
