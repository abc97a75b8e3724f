// Immutable, content-named ConfigMaps for ordinary workloads, which then roll when the content changes.
import type { Context } from "../../engine/mod.ts";
import { type ObjectIndex, type Resource, withAnnotation } from "../../kube/mod.ts";
import { SNAPSHOT_NAME } from "./annotations.ts";
import { checkConfigMap, copyManifest } from "./manifests.ts";
import { sharedCopyName } from "./names.ts";
import type { Outputs } from "./outputs.ts";
import { type Pin, pin } from "./pins.ts";
import { findTargets, freezable, reportMissing, type TargetReference } from "./references.ts";
import { isWorkload, mayChange } from "./selection.ts";
import type { Settings } from "./settings.ts";

export function freezeWorkloads(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
): void {
  const { settings } = context;
  const readOnly = new Set(context.readOnly);
  const copies = new Map<Resource, string>();

  const copy = (configMap: Resource, firstUser: Resource): string => {
    const name = sharedCopyName(configMap);
    const isOurs = !readOnly.has(configMap);
    context.report(checkConfigMap(configMap));
    outputs.add(copyManifest(configMap, name, settings), isOurs ? configMap : firstUser);
    if (isOurs) context.edit(configMap, (object) => withAnnotation(object, SNAPSHOT_NAME, name));
    return name;
  };

  for (const workload of context.resources.filter((resource) => isWorkload(resource, settings))) {
    const pins: Pin[] = [];
    const missing: TargetReference[] = [];
    for (const reference of freezable(findTargets(workload))) {
      const configMap = index.resolve(reference);
      if (!configMap) {
        if (!reference.isOptional) missing.push(reference);
      } else if (mayChange(configMap)) {
        pins.push([
          reference,
          copies.getOrInsertComputed(configMap, () => copy(configMap, workload)),
        ]);
      }
    }
    pin(context, workload, pins);
    reportMissing(context, workload, missing.filter((reference) => !outputs.has(reference)));
  }
}
