// The annotations that snapshot reads and writes. They are stored in Git and in clusters.
import { generatedBy } from "../../../engine/mod.ts";
import { annotationText, type Resource } from "../../../kube/mod.ts";
import type { Settings } from "./settings.ts";

/** The user's choice for one object, "true" or "false", which overrides the selectors. */
export const CHOICE = "precast.dev/snapshot";

/** On a source: the name of its current snapshot or copy. */
export const SNAPSHOT_NAME = "precast.dev/snapshot-name";

/** On a snapshot or a copy: the name of its source. With `naming: source` it is a label too. */
export const SNAPSHOT_OF = "precast.dev/snapshot-of";

/** On a copy: its source is local-config, so rendered output has the copy alone. */
export const LOCAL_SOURCE = "precast.dev/local-source";

/** On a copy: the kinds that it was pinned into and that prune does not list unasked. */
export const USED_BY = "precast.dev/used-by";

/** On a copy of a local-config ConfigMap: a hook uses it, and may leave no sign of that in the cluster. */
export const USED_BY_HOOK = "precast.dev/used-by-hook";

/** On a copy: JSON, with the labels that it left behind. The name of a snapshot covers them. */
export const DROPPED_LABELS = "precast.dev/dropped-labels";

/** On a rewritten object: JSON, from each name that was put in to the name that it replaced. */
export const PINS = "precast.dev/pins";

/** On a workload: the paths from the setting `references` at which it names ConfigMaps. */
export const REFERENCES = "precast.dev/references";

/** On a workload: the name of the Rollout whose `workloadRef` has selected it. */
export const SELECTED_BY = "precast.dev/selected-by";

/** On a pod template: a SHA-256 that changes with the Secrets that its workload uses. */
export const SECRET_CHECKSUM = "precast.dev/secret-checksum";

/** The same for ConfigMaps. */
export const CONFIG_MAP_CHECKSUM = "precast.dev/configmap-checksum";

/** On a workload: JSON, with the digest of each object that went into those checksums. */
export const CHECKSUM_INPUTS = "precast.dev/checksum-inputs";

/** One of the controller's annotations. */
export function controllerKey(
  { annotationPrefix }: Settings,
  name: "template" | "candidate" | "observed" | "published",
): string {
  return `${annotationPrefix}/${name}`;
}

/** Whether the user has chosen this very object. */
export function isAskedFor(resource: Resource): boolean {
  return annotationText(resource, CHOICE) === "true";
}

/** Whether precast made it as a snapshot or a copy. */
export function isOutput(resource: Resource): boolean {
  return annotationText(resource, SNAPSHOT_OF) !== undefined ||
    generatedBy(resource.object) === "snapshot";
}

/** The snapshot that an earlier render has recorded on each of the templates that has one. */
export function snapshotNamesOn(templates: readonly Resource[]): Map<Resource, string> {
  return new Map(templates.flatMap((template) => {
    const name = annotationText(template, SNAPSHOT_NAME);
    return name ? [[template, name]] : [];
  }));
}

/** The kinds that a copy records as its users, each as `Kind.group`. */
export function recordedUsers(copy: Resource): string[] {
  return annotationText(copy, USED_BY)?.match(/[^,\s]+/g) ?? [];
}
