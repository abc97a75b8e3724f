// What `diff` is told of an injection.
import { getIn } from "../../data/mod.ts";
import { type Checksum, generatedBy } from "../../engine/mod.ts";
import {
  type ObjectIndex,
  podAnnotationPath,
  REFERENCE_FIELDS,
  referenceFinder,
  type Resource,
  workloadsIn,
} from "../../kube/mod.ts";
import { CHECKSUM, FUNCTION_NAME } from "./annotations.ts";

const findReferences = referenceFinder(REFERENCE_FIELDS);

/** The checksum covers the ConfigMap that was generated for the sidecar. */
export function checksums(resource: Resource, index: ObjectIndex): Checksum[] {
  return workloadsIn([resource]).flatMap(({ pod }) => {
    const path = podAnnotationPath(pod, CHECKSUM);
    if (getIn(resource.object, path) === undefined) return [];
    const inputs = findReferences(resource)
      .flatMap((reference) => index.resolve(reference) ?? [])
      .filter(({ object }) => generatedBy(object) === FUNCTION_NAME);
    return { path, inputs };
  });
}
