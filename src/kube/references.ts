// Where one object names another: one table of fields, and one walker.
//
// A row says that a field holds the name of an object of some kind. The row
//
//   { target: CONFIG_MAP, path: "configMapKeyRef/name" }
//
// finds the ConfigMap `limits` in this, at whatever depth it stands:
//
//   valueFrom:
//     configMapKeyRef: {name: limits, key: cpu}
//
// A row with a `referrer` is written as kustomize writes one: it holds only for that kind, and its
// path starts at the top of the object and passes through any list.
import {
  asList,
  equal,
  type Fields,
  findEntries,
  type FoundEntry,
  getIn,
  type Path,
} from "../data/mod.ts";
import {
  CLUSTER_WORKFLOW_TEMPLATE,
  COMPOSITION,
  CONFIG_MAP,
  type GroupKind,
  groupKind,
  type Kind,
  PERSISTENT_VOLUME_CLAIM,
  ROLE,
  SECRET,
  SERVICE_ACCOUNT,
  SYNTHESIZER,
  WORKFLOW_TEMPLATE,
} from "./kinds.ts";
import { type ObjectRef, objectRef, type Resource } from "./resource.ts";

/** One row of the table. */
export interface ReferenceField {
  readonly target: Kind;
  /** The last steps of the way to the name, where `*` is an entry of a list. */
  readonly path: string;
  readonly referrer?: GroupKind;
  /** A test of the map that holds the name. */
  readonly when?: (holder: Fields) => boolean;
  /** For names inside other text: a global pattern whose first group is the name. */
  readonly inText?: RegExp;
}

/**
 * The parts of precast that follow a row. What `snapshot` follows goes into the names that users
 * have stored, so it must never be added to a row.
 */
type Reader = "snapshot" | "checksum" | "kustomize" | "graph";

const ALL: readonly Reader[] = ["snapshot", "kustomize", "graph"];
const NOT_FROZEN: readonly Reader[] = ["kustomize", "graph"];
const CHECKSUMMED: readonly Reader[] = ["checksum", ...NOT_FROZEN];

const isClusterWide = ({ clusterScope }: Fields): boolean => clusterScope === true;
const isNamespaced = (holder: Fields): boolean => !isClusterWide(holder);

const TABLE: readonly (ReferenceField & { readonly readers: readonly Reader[] })[] = [
  { target: CONFIG_MAP, path: "configMap/name", readers: ALL },
  { target: CONFIG_MAP, path: "configMapKeyRef/name", readers: ALL },
  { target: CONFIG_MAP, path: "configMapRef/name", readers: ALL },
  { target: CONFIG_MAP, path: "hadoopConfig/configMapName", readers: NOT_FROZEN },
  { target: SECRET, path: "imagePullSecrets/*/name", readers: NOT_FROZEN },
  { target: SECRET, path: "pullSecrets/*/name", readers: NOT_FROZEN },
  { target: SECRET, path: "secret/name", readers: CHECKSUMMED },
  { target: SECRET, path: "secretKeyRef/name", readers: CHECKSUMMED },
  { target: SECRET, path: "secretName", readers: CHECKSUMMED },
  { target: SECRET, path: "secretRef/name", readers: CHECKSUMMED },
  { target: PERSISTENT_VOLUME_CLAIM, path: "claimName", readers: NOT_FROZEN },
  { target: SERVICE_ACCOUNT, path: "serviceAccount", readers: NOT_FROZEN },
  { target: SERVICE_ACCOUNT, path: "serviceAccountName", readers: NOT_FROZEN },
  { target: ROLE, path: "roleRef/name", readers: ["graph"] },
  { target: SYNTHESIZER, path: "synthesizer/name", readers: NOT_FROZEN },
  ...["templateRef/name", "workflowTemplateRef/name"].flatMap((path) => [
    { target: WORKFLOW_TEMPLATE, path, when: isNamespaced, readers: ALL },
    { target: CLUSTER_WORKFLOW_TEMPLATE, path, when: isClusterWide, readers: ALL },
  ]),
  // An Argo patch, as precast writes it into a snapshot.
  {
    target: CONFIG_MAP,
    path: "podSpecPatch",
    inText: /"configMap\w*":\{[^{}]*"name":"([^"]+)"/g,
    readers: ["kustomize"],
  },
  // The variable by which Eno's executor finds its work.
  {
    target: COMPOSITION,
    path: "env/*/value",
    when: ({ name }) => name === "COMPOSITION_NAME",
    inText: /(.+)/g,
    readers: ["kustomize"],
  },
];

/** The built-in rows that one part of precast follows. */
export function referenceFields(reader: Reader): ReferenceField[] {
  return TABLE.filter(({ readers }) => readers.includes(reader));
}

/** A name that was found. Its namespace is that of the object that holds it. */
export interface Reference extends ObjectRef {
  /** Where the name stands. */
  readonly path: Path;
  /** Whether the name is inside text, or is all of a value that need not be a name. */
  readonly isInText: boolean;
}

/** Gives the references of `resource` below the path `below`, in the order in which they stand. */
export type ReferenceFinder = (resource: Resource, below?: Path) => Reference[];

/** Maps whose keys the user chooses, so that a key there means nothing. */
const FREE_FORM: Path = ["annotations", "labels", "matchLabels", "podAnnotations", "podLabels"];

export function referenceFinder(fields: readonly ReferenceField[]): ReferenceFinder {
  const rows = fields.map((field) => ({ ...field, steps: splitFieldPath(field.path) }));
  const byKey = Map.groupBy(rows, ({ steps }) => steps.at(-1) ?? "");
  const keys = new Set(byKey.keys());

  return (resource, below = []) =>
    findEntries(getIn(resource.object, below), keys, below).flatMap((entry) =>
      (byKey.get(entry.key) ?? []).flatMap((row) => {
        const isMatch = row.referrer
          ? groupKind(row.referrer) === groupKind(resource) && isWholePath(entry.path, row.steps)
          : endsWith(entry.path, row.steps) && !FREE_FORM.includes(entry.path.at(-2) ?? "");
        if (!isMatch || row.when?.(entry.holder) === false) return [];
        return readNames(entry, row).map(([name, path]) => ({
          ...objectRef(row.target, resource.namespace, name),
          path,
          isInText: row.inText !== undefined,
        }));
      })
    );
}

/** The steps of a row's path. A slash inside a key is written `\/`. */
export function splitFieldPath(path: string): string[] {
  return path.split(/(?<!\\)\//).map((step) => step.replaceAll("\\/", "/"));
}

function isWholePath(path: Path, steps: readonly string[]): boolean {
  return equal(path.filter((step) => typeof step === "string"), steps);
}

function endsWith(path: Path, steps: readonly string[]): boolean {
  return steps.every((step, i) => {
    const actual = path.at(i - steps.length);
    return step === "*" ? typeof actual === "number" : step === actual;
  });
}

function readNames(
  { value, path }: FoundEntry,
  { referrer, inText }: ReferenceField,
): [name: string, path: Path][] {
  if (typeof value === "string") {
    if (!inText) return [[value, path]];
    return [...value.matchAll(inText)].map(([, name = ""]) => [name, path]);
  }
  const names = referrer ? asList(value) : [];
  return names.flatMap((name, i) => typeof name === "string" ? [[name, [...path, i]]] : []);
}
