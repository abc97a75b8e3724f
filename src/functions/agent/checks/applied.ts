// The objects that are applied along with the workloads, and so can refuse or depend on their pods.
import { memoized } from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import { isKind, isLocalConfig, type Kind, NAMESPACE, type Resource } from "../../../kube/mod.ts";

/** Returns the objects of a kind, by namespace. A Namespace counts as in itself. */
export type AppliedFinder = (kind: Kind) => ReadonlyMap<string | undefined, readonly Resource[]>;

export function appliedFinder({ visible, defaultNamespace }: Context): AppliedFinder {
  return memoized((kind: Kind) =>
    Map.groupBy(
      visible.filter((resource) => isKind(resource, kind) && !isLocalConfig(resource.object)),
      ({ name, namespace }) => kind === NAMESPACE ? name : namespace ?? defaultNamespace,
    )
  );
}
