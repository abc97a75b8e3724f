// The fields by which pods, and the custom kinds that describe pods, name objects beside them.
import type { Path } from "../data/path.ts";
import { entriesOf, type Fields, isFields, isList, own, type Value } from "../data/value.ts";

/** A field that holds the name of another object. */
export interface Reference {
  readonly kind: string;
  readonly name: string;
  readonly path: Path;
  /** Whether the name is inside text, or is all of a value that need not be a name. */
  readonly isInText: boolean;
}

/** The kinds that can be named here and that have no namespace. */
export const CLUSTER_KINDS: ReadonlySet<string> = new Set([
  "ClusterWorkflowTemplate",
  "Synthesizer",
]);

/** The kind named, by the field's key or by its parent's key and its own. */
const KINDS: Readonly<Record<string, string>> = {
  "configMap.name": "ConfigMap",
  "configMapKeyRef.name": "ConfigMap",
  "configMapRef.name": "ConfigMap",
  "hadoopConfig.configMapName": "ConfigMap",
  "imagePullSecrets.name": "Secret",
  "pullSecrets.name": "Secret",
  "secret.name": "Secret",
  "secret.secretName": "Secret",
  "secretKeyRef.name": "Secret",
  "secretRef.name": "Secret",
  "serviceAccount.secretName": "Secret",
  "persistentVolumeClaim.claimName": "PersistentVolumeClaim",
  serviceAccount: "ServiceAccount",
  serviceAccountName: "ServiceAccount",
  "synthesizer.name": "Synthesizer",
  "templateRef.name": "WorkflowTemplate",
  "workflowTemplateRef.name": "WorkflowTemplate",
};

/** Maps whose keys the user chooses, and that mean nothing to a cluster. */
const FREE_FORM = new Set(["annotations", "labels", "matchLabels", "podAnnotations", "podLabels"]);

/** The references at any depth of `value`, which stands at `path`. */
export function referencesIn(value: Value | undefined, path: Path): Reference[] {
  if (isList(value)) return value.flatMap((entry, i) => referencesIn(entry, [...path, i]));
  if (!isFields(value)) return [];
  const parent = path.findLast((step) => typeof step === "string");
  return entriesOf(value).flatMap(([key, child]) => {
    const at = [...path, key];
    if (typeof child !== "string") return FREE_FORM.has(key) ? [] : referencesIn(child, at);
    const kind = own(KINDS, `${parent}.${key}`) ?? own(KINDS, key);
    if (kind === undefined) {
      return namesInText(value, key, child).map((named) => ({
        ...named,
        path: at,
        isInText: true,
      }));
    }
    const scope = kind === "WorkflowTemplate" && value.clusterScope === true ? "Cluster" : "";
    return { kind: scope + kind, name: child, path: at, isInText: false };
  });
}

/** Argo's patches, which precast writes as JSON, and the variable by which Eno finds its work. */
function namesInText(fields: Fields, key: string, text: string): { kind: string; name: string }[] {
  if (key === "podSpecPatch") {
    return [...text.matchAll(/"configMap\w*":\{[^{}]*"name":"([^"]+)"/g)]
      .map(([, name = ""]) => ({ kind: "ConfigMap", name }));
  }
  const isComposition = key === "value" && fields.name === "COMPOSITION_NAME";
  return isComposition ? [{ kind: "Composition", name: text }] : [];
}
