// The names of ConfigMaps, Secrets and claims inside injected values. The record lists them apart
// from its digest, because kustomize and the snapshot function change them too, and that is no edit.
import {
  asFields,
  asList,
  asText,
  type Fields,
  getIn,
  type Path,
  setIn,
} from "../../../data/mod.ts";
import { type Context, generatedBy, PRECAST_PREFIX } from "../../../engine/mod.ts";
import {
  annotationText,
  CONFIG_MAP,
  CONFIG_MAP_FIELDS,
  type ObjectRef,
  objectRef,
  PERSISTENT_VOLUME_CLAIM,
  type Reference,
  referenceFinder,
  type Resource,
  SECRET,
  SERVICE_ACCOUNT,
} from "../../../kube/mod.ts";
import { FUNCTION_NAME } from "../annotations.ts";

/** Stored digests leave out just what these find, so the list cannot change. */
const NAME_FIELDS = [
  ...CONFIG_MAP_FIELDS,
  ...["secret/name", "secretKeyRef/name", "secretName", "secretRef/name"]
    .map((path) => ({ target: SECRET, path })),
  { target: PERSISTENT_VOLUME_CLAIM, path: "claimName" },
  ...["serviceAccount", "serviceAccountName"].map((path) => ({ target: SERVICE_ACCOUNT, path })),
];

const findReferences = referenceFinder(NAME_FIELDS);

export function findNames(workload: Resource, values: Fields): Reference[] {
  return findReferences({ ...workload, object: values });
}

export function withoutNames(workload: Resource, values: Fields): Fields {
  return findNames(workload, values).reduce((values, { path }) => setIn(values, path, ""), values);
}

/**
 * Returns the paths of the names in `before` that were not injected, and that `after` lacks. With
 * no list of the `injected` names, that is each name that differs.
 */
export function findEditedNames(
  context: Context,
  workload: Resource,
  { before, after }: { before: Fields; after: Fields },
  injected: readonly string[] | undefined,
): Path[] {
  const references = findNames(workload, before);
  return references.filter((reference, i) => {
    const replacement = asText(getIn(after, reference.path));
    const originals = injected?.length === references.length
      ? injected.slice(i, i + 1)
      : injected ?? (replacement === undefined ? [] : [replacement]);
    return reference.name !== replacement && !isAgentsConfigMap(context, reference) &&
      !originals.some((name) => isSameObject(context, workload, reference, name));
  }).map(({ path }) => path);
}

/**
 * An entry of `envFrom` is known by the name in it. So one whose name was edited looks like the
 * user's own, and the Agent's would come back and override it.
 */
export function findEditedEnvFrom(
  context: Context,
  workload: Resource,
  container: Fields,
  recorded: readonly string[],
): Path[] {
  const entries = asList(container.envFrom).map(asFields).map(({ configMapRef, secretRef }) => {
    const name = asText(asFields(configMapRef ?? secretRef).name) ?? "";
    const reference = objectRef(configMapRef ? CONFIG_MAP : SECRET, workload.namespace, name);
    return { sort: configMapRef ? "configMap" : "secret", reference };
  });
  return recorded.flatMap((key) => {
    const [sort, name = ""] = key.split("/");
    const peers = entries.filter((entry) => entry.sort === sort);
    const isEdited = peers.length > 0 &&
      !peers.some(({ reference }) => isSameObject(context, workload, reference, name));
    return isEdited ? [["envFrom", key]] : [];
  });
}

function isAgentsConfigMap(context: Context, reference: ObjectRef): boolean {
  const found = findObject(context, reference);
  return found !== undefined && generatedBy(found.object) === FUNCTION_NAME;
}

/** Whether `reference` has the name `original`, or the one that a tool has given to that object. */
function isSameObject(
  context: Context,
  workload: Resource,
  reference: ObjectRef,
  original: string,
): boolean {
  const { name } = reference;
  const pins = annotationText(workload, `${PRECAST_PREFIX}pins`);
  if (name === original || pins?.includes(`"${name}":`)) return true;
  const found = findObject(context, reference);
  if (!found || found.formerNames.includes(original)) return found !== undefined;

  // What kustomize has built keeps no former names. But it renames an object in place, and gives
  // the workload the same prefix and suffix. A generator adds a hash.
  const [prefix = "", rest] = name.split(original, 2);
  const suffix = rest?.replace(/-[245-9bcdfghkmt]{10}$/, "");
  return suffix !== undefined && workload.name.startsWith(prefix) &&
    workload.name.endsWith(suffix) && !findObject(context, { ...reference, name: original });
}

/** The agent's own ConfigMaps have been discarded by now. */
function findObject(context: Context, reference: ObjectRef): Resource | undefined {
  const { kind, name, namespace = context.defaultNamespace } = reference;
  return context.index.get(reference) ??
    context.discarded.find((each) =>
      each.kind === kind && each.name === name && each.namespace === namespace
    );
}
