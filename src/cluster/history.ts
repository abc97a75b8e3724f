// `precast history`: the versions of one source, which is current, and what uses each.
import { nearest } from "../data/mod.ts";
import {
  errorResult,
  infoResult,
  type Result,
  warningResult,
  withoutIgnored,
} from "../engine/mod.ts";
import { isTarget, usageFinder } from "../functions/snapshot/core/mod.ts";
import { type Api, describeScope, type NamespaceScope } from "../io/kubernetes/mod.ts";
import { displayName, groupKind, type ObjectRef } from "../kube/mod.ts";
import { inventoryReader } from "./inventory.ts";
import type { InventoryItem } from "./inventory-item.ts";
import { findCurrent, newestFirst } from "./series.ts";
import type { ClusterSettings } from "./settings.ts";

type Named = Omit<ObjectRef, "group">;

/** One snapshot or copy. */
export interface Version extends Named {
  /** In RFC 3339. */
  readonly created: string;
  readonly current: boolean;
  readonly usedBy: readonly Named[];
}

export interface HistoryOptions extends ClusterSettings {
  readonly scope: NamespaceScope;
  readonly name: string;
}

/** The versions of every source of that name, the newest first. */
export async function history(
  api: Api,
  { scope, name, settings, ignored }: HistoryOptions,
): Promise<{ versions: Version[]; results: readonly Result[] }> {
  const { objects, forbidden } = await inventoryReader(api, scope, settings)();
  const meantBy = usageFinder(objects.filter(isTarget));
  const current = findCurrent(objects, meantBy, settings);

  const isInScope = ({ namespace }: InventoryItem) =>
    scope === undefined || (namespace ?? scope) === scope;
  const users = new Map(
    objects.filter((each) => each.sourceName === name && isInScope(each)).sort(newestFirst)
      .map((version) => [version, new Set<InventoryItem>()]),
  );
  for (const user of objects) {
    for (const target of user.targets) {
      for (const used of meantBy(target)) {
        // That its source names a version is what makes it current, and is no use of it.
        const isUse = used !== user && !(target.annotation && current.has(used));
        if (isUse) users.get(used)?.add(user);
      }
    }
  }
  const versions = [...users].map(([version, usedBy]) => ({
    ...toNamed(version),
    created: new Date(version.createdAt).toISOString().replace(".000", ""),
    current: current.has(version),
    usedBy: [...usedBy].map(toNamed),
  }));

  const byPlace = Map.groupBy(
    forbidden,
    ({ need }) => need === "outside" ? ` outside namespace ${scope}` : "",
  );
  const results = [...byPlace].map(([place, lists]) => {
    const kinds = lists.map(({ kind }) => groupKind(kind)).join(", ");
    return warningResult(
      "history/forbidden-list",
      `you may not list ${kinds}${place}, so those are left out`,
    );
  });
  if (scope !== undefined && versions.some(({ namespace }) => namespace === undefined)) {
    results.push(infoResult(`only users in namespace ${scope} were looked for; -A shows all`));
  }
  if (versions.length === 0) results.push(explainAbsence(name, objects, scope));
  return { versions, results: withoutIgnored(results, [], ignored) };
}

function toNamed({ kind, namespace, name }: Named): Named {
  return { kind, namespace, name };
}

function explainAbsence(
  name: string,
  objects: readonly InventoryItem[],
  scope: NamespaceScope,
): Result {
  const namesake = objects.find((object) => isTarget(object) && object.name === name);
  if (namesake && namesake.sourceName === undefined) {
    return infoResult(`${displayName(namesake)} has no versions`);
  }
  const sources = [...new Set(objects.flatMap(({ sourceName }) => sourceName ?? []))];
  const meant = namesake?.sourceName ?? nearest(name, sources);
  const hint = meant ? `; did you mean "${meant}"?` : "";
  return errorResult(`"${name}" is no source with versions in ${describeScope(scope)}${hint}`);
}
