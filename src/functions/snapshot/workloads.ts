// Immutable, content-named ConfigMaps for ordinary workloads, which then roll when the content changes.
import type { Fields } from "../../data/mod.ts";
import type { Context } from "../../engine/mod.ts";
import {
  groupKind,
  isAnyOf,
  type ObjectIndex,
  type Resource,
  withAnnotation,
} from "../../kube/mod.ts";
import { recordedUsers, SNAPSHOT_NAME, USED_BY } from "./annotations.ts";
import { REFERRERS, SELECTABLE_WORKLOADS } from "./kinds.ts";
import { checkConfigMap, copyManifest } from "./manifests.ts";
import { sharedCopyName } from "./names.ts";
import type { Outputs } from "./outputs.ts";
import { type Pin, pin } from "./pins.ts";
import { findTargets, freezable, reportMissing } from "./references.ts";
import { isWorkload, mayChange } from "./selection.ts";
import type { Settings } from "./settings.ts";

export function freezeWorkloads(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
): void {
  const { settings } = context;
  const workloads = context.resources.filter((resource) => isWorkload(resource, settings));
  const uses = workloads.flatMap((workload) =>
    freezable(findTargets(workload)).map((reference) => ({
      workload,
      reference,
      configMap: index.resolve(reference),
    }))
  );

  const readOnly = new Set(context.readOnly);
  const copies = new Map<Resource | undefined, string>();
  for (const [configMap, group] of Map.groupBy(uses, ({ configMap }) => configMap)) {
    if (!configMap || !mayChange(configMap)) continue;
    const users = group.map(({ workload }) => workload);
    const name = sharedCopyName(configMap, settings.naming);
    const isOurs = !readOnly.has(configMap);
    // Unless the whole package is in sight, a user that was recorded earlier may only be hidden.
    const earlier = context.view === "full" ? undefined : index.get({ ...configMap, name });
    const manifest = withUsers(copyManifest(configMap, name, context), users, earlier);
    context.report(checkConfigMap(configMap, settings));
    outputs.add(manifest, isOurs ? configMap : users[0] ?? configMap);
    if (isOurs) context.edit(configMap, (object) => withAnnotation(object, SNAPSHOT_NAME, name));
    copies.set(configMap, name);
  }

  for (const [workload, group] of Map.groupBy(uses, ({ workload }) => workload)) {
    const pins = group.flatMap(({ reference, configMap }): Pin[] => {
      const name = copies.get(configMap);
      return name ? [[reference, name]] : [];
    });
    const missing = group.filter(({ reference, configMap }) =>
      !configMap && !reference.isOptional && !outputs.has(reference)
    );
    pin(context, workload, pins);
    reportMissing(context, workload, missing.map(({ reference }) => reference));
  }
}

/** Tells prune of the kinds that use a copy, where it would not think of looking in them. */
function withUsers(copy: Fields, users: readonly Resource[], earlier?: Resource): Fields {
  const kinds = new Set([
    ...users.filter((user) => !isAnyOf(user, SELECTABLE_WORKLOADS) && !isAnyOf(user, REFERRERS))
      .map(groupKind),
    ...earlier ? recordedUsers(earlier) : [],
  ]);
  return kinds.size > 0 ? withAnnotation(copy, USED_BY, [...kinds].sort().join()) : copy;
}
