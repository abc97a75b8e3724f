// Where one object names another: lists of field specs, and one function that follows them.
//
// A field spec says that a field holds the name of an object of some kind. The spec
//
//   { target: CONFIG_MAP, path: "configMapKeyRef/name" }
//
// finds the ConfigMap `limits` in this, at whatever depth it stands:
//
//   valueFrom:
//     configMapKeyRef: {name: limits, key: cpu}
//
// One with a `referrer` is written as in kustomize: it holds only for that kind, and its path starts
// at the top of the object and passes through any list.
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
  SECRET_PROVIDER_CLASS,
  SERVICE_ACCOUNT,
  SYNTHESIZER,
  WORKFLOW_TEMPLATE,
} from "./kinds.ts";
import { type ObjectRef, objectRef, type Resource } from "./resource.ts";

/** A field that holds the name of another object. */
export interface FieldSpec {
  readonly target: Kind;
  /** The last steps of the way to the name, where `*` is an entry of a list. */
  readonly path: string;
  readonly referrer?: GroupKind;
  /** A test of the map that holds the name. */
  readonly when?: (holder: Fields) => boolean;
  /** For names inside other text: a global pattern whose first group is the name. */
  readonly inText?: RegExp;
}

const isClusterWide = ({ clusterScope }: Fields): boolean => clusterScope === true;
const isNamespaced = (holder: Fields): boolean => !isClusterWide(holder);

function fieldSpecs(target: Kind, ...paths: string[]): FieldSpec[] {
  return paths.map((path) => ({ target, path }));
}

/** Stored names cover what these find, so the list cannot grow. */
export const CONFIG_MAP_FIELDS: readonly FieldSpec[] = fieldSpecs(
  CONFIG_MAP,
  "configMap/name",
  "configMapKeyRef/name",
  "configMapRef/name",
);

/** Stored names cover what these find, so the list cannot grow. */
export const TEMPLATE_FIELDS: readonly FieldSpec[] = [
  "templateRef/name",
  "workflowTemplateRef/name",
].flatMap((path) => [
  { target: WORKFLOW_TEMPLATE, path, when: isNamespaced },
  { target: CLUSTER_WORKFLOW_TEMPLATE, path, when: isClusterWide },
]);

/** What the driver of a CSI volume reads. */
const CSI_FIELDS: readonly FieldSpec[] = [
  ...fieldSpecs(SECRET, "nodePublishSecretRef/name"),
  ...fieldSpecs(SECRET_PROVIDER_CLASS, "volumeAttributes/secretProviderClass"),
];

/** The objects whose data reaches a container, or the driver of one of its volumes. */
export const CONFIG_FIELDS: readonly FieldSpec[] = [
  ...CONFIG_MAP_FIELDS,
  ...fieldSpecs(CONFIG_MAP, "hadoopConfig/configMapName"),
  ...fieldSpecs(SECRET, "secret/name", "secretKeyRef/name", "secretName", "secretRef/name"),
  ...CSI_FIELDS,
];

/** Every field whose whole value is a name. */
export const REFERENCE_FIELDS: readonly FieldSpec[] = [
  ...CONFIG_FIELDS,
  ...TEMPLATE_FIELDS,
  ...fieldSpecs(SECRET, "imagePullSecrets/*/name", "pullSecrets/*/name"),
  ...fieldSpecs(PERSISTENT_VOLUME_CLAIM, "claimName"),
  ...fieldSpecs(SERVICE_ACCOUNT, "serviceAccount", "serviceAccountName"),
  ...fieldSpecs(ROLE, "roleRef/name"),
  ...fieldSpecs(SYNTHESIZER, "synthesizer/name"),
];

/** The fields that hold a name inside other text. */
export const TEXT_FIELDS: readonly FieldSpec[] = [
  // An Argo patch, in JSON.
  { target: CONFIG_MAP, path: "podSpecPatch", inText: /"configMap\w*":\{[^{}]*"name":"([^"]+)"/g },
  // The variable by which Eno's executor finds its work.
  {
    target: COMPOSITION,
    path: "env/*/value",
    when: ({ name }) => name === "COMPOSITION_NAME",
    inText: /(.+)/g,
  },
];

/** A name that was found. Its namespace is that of the object that holds it. */
export interface Reference extends ObjectRef {
  /** Where the name stands. */
  readonly path: Path;
  /** Whether the name is inside text, or is all of a value that need not be a name. */
  readonly isInText: boolean;
}

/** Returns the references of `resource` below the path `below`, in the order in which they stand. */
export type ReferenceFinder = (resource: Resource, below?: Path) => Reference[];

/** Maps whose keys the user chooses, so that a key there means nothing. */
const FREE_FORM: Path = ["annotations", "labels", "matchLabels", "podAnnotations", "podLabels"];

export function referenceFinder(fields: readonly FieldSpec[]): ReferenceFinder {
  let specs: ReturnType<typeof indexByLastStep> | undefined;
  return (resource, below = []) => {
    // Most finders are made at load, and many runs never call them.
    const { byKey, keys } = specs ??= indexByLastStep(fields);
    return findEntries(getIn(resource.object, below), keys, below).flatMap((entry) =>
      (byKey.get(entry.key) ?? []).flatMap((spec) => {
        const isMatch = spec.referrer
          ? groupKind(spec.referrer) === groupKind(resource) && isWholePath(entry.path, spec.steps)
          : endsWith(entry.path, spec.steps) && !FREE_FORM.includes(entry.path.at(-2) ?? "");
        if (!isMatch || spec.when?.(entry.holder) === false) return [];
        return readNames(entry, spec).map(([name, path]) => ({
          ...objectRef(spec.target, resource.namespace, name),
          path,
          isInText: spec.inText !== undefined,
        }));
      })
    );
  };
}

function indexByLastStep(fields: readonly FieldSpec[]): {
  byKey: ReadonlyMap<string, readonly (FieldSpec & { steps: readonly string[] })[]>;
  keys: ReadonlySet<string>;
} {
  const specs = fields.map((field) => ({ ...field, steps: splitFieldPath(field.path) }));
  const byKey = Map.groupBy(specs, ({ steps }) => steps.at(-1) ?? "");
  return { byKey, keys: new Set(byKey.keys()) };
}

/** The steps of a field spec's path. A slash inside a key is written `\/`. */
export function splitFieldPath(path: string): string[] {
  if (!path.includes("\\")) return path.split("/");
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
  { referrer, inText }: FieldSpec,
): [name: string, path: Path][] {
  if (typeof value === "string") {
    if (!inText) return [[value, path]];
    return [...value.matchAll(inText)].map(([, name = ""]) => [name, path]);
  }
  const names = referrer ? asList(value) : [];
  return names.flatMap((name, i) => typeof name === "string" ? [[name, [...path, i]]] : []);
}
