// ConfigMaps that are written to in the cluster. A copy would refuse the write, or never see it.
import { findEntries } from "../../../data/mod.ts";
import {
  ARGO,
  getAnnotations,
  getLabels,
  type ObjectIndex,
  type Resource,
} from "../../../kube/mod.ts";
import { findTargets } from "./references/targets.ts";

/** Annotations and labels by which a ConfigMap asks a controller to fill it. */
const FILL_REQUESTS = [
  "config.openshift.io/inject-trusted-cabundle",
  "reflector.v1.k8s.emberstack.com/reflects",
  "replicator.v1.mittwald.de/replicate-from",
  "service.beta.openshift.io/inject-cabundle",
];

const WRITER_KEYS = new Set(["memoize", "persistence"]);

export type IsWritten = (configMap: Resource) => boolean;

/** Returns a function that tells whether a ConfigMap asks to be filled, or one of `resources` has Argo write to it. */
export function writtenConfigMapMatcher(
  resources: readonly Resource[],
  index: ObjectIndex,
): IsWritten {
  const findWritten = () =>
    resources.filter(({ apiVersion }) => apiVersion === ARGO).flatMap((writer) =>
      findEntries(writer.object.spec, WRITER_KEYS, ["spec"])
        .flatMap(({ path }) => findTargets(writer, path))
        .filter(({ isWritten }) => isWritten)
        .flatMap((reference) => index.resolve(reference) ?? [])
    );
  let written: ReadonlySet<Resource> | undefined;
  return (configMap) =>
    (written ??= new Set(findWritten())).has(configMap) || asksToBeFilled(configMap);
}

function asksToBeFilled({ object }: Resource): boolean {
  const [labels, annotations] = [getLabels(object), getAnnotations(object)];
  return labels["workflows.argoproj.io/configmap-type"] === "Cache" ||
    FILL_REQUESTS.some((key) => (labels[key] ?? annotations[key] ?? "false") !== "false");
}
