// The order in which prune deletes, so that one that is cut short leaves every snapshot whole.
import { isTemplate } from "../../functions/snapshot/core/mod.ts";
import type { InventoryItem, TargetLookUp } from "../inventory-item.ts";

/** Snapshots go before their libraries, and copies last. */
export function inDeletionOrder(
  versions: readonly InventoryItem[],
  meantBy: TargetLookUp,
): InventoryItem[] {
  return [
    ...callersFirst(versions.filter(isTemplate), ({ targets }) => targets.flatMap(meantBy)),
    ...versions.filter((version) => !isTemplate(version)),
  ];
}

/** Cycles go last. */
function callersFirst(
  snapshots: readonly InventoryItem[],
  calledBy: (snapshot: InventoryItem) => InventoryItem[],
): InventoryItem[] {
  const callers = new Map(snapshots.map((snapshot) => [snapshot, new Set<InventoryItem>()]));
  for (const caller of snapshots) {
    for (const called of calledBy(caller)) if (called !== caller) callers.get(called)?.add(caller);
  }
  const ordered = new Set(snapshots.filter((snapshot) => callers.get(snapshot)?.size === 0));
  for (const caller of ordered) {
    for (const called of calledBy(caller)) {
      const others = callers.get(called);
      if (others?.delete(caller) && others.size === 0) ordered.add(called);
    }
  }
  return [...ordered.union(new Set(snapshots))];
}
