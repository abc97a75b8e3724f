// What `diff` is told of an injection.
import { getIn } from "../../data/mod.ts";
import { type Checksum, generatedBy } from "../../engine/mod.ts";
import {
  type ObjectIndex,
  referenceFields,
  referenceFinder,
  type Resource,
} from "../../kube/mod.ts";
import { CHECKSUM, FUNCTION_NAME } from "./marks.ts";
import { workloadsIn } from "./workload.ts";

/** The checksum covers the ConfigMap that was generated for the sidecar. */
export function checksums(resource: Resource, index: ObjectIndex): Checksum[] {
  return workloadsIn([resource]).flatMap(({ pod }) => {
    const path = [...pod, "metadata", "annotations", CHECKSUM];
    if (getIn(resource.object, path) === undefined) return [];
    const inputs = referenceFinder(referenceFields("graph"))(resource)
      .flatMap((reference) => index.resolve(reference) ?? [])
      .filter(({ object }) => generatedBy(object) === FUNCTION_NAME);
    return { path, inputs };
  });
}
