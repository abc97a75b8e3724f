// `precast history`: the versions of one source, which is current, and what uses each.
import { nearest } from "../data/mod.ts";
import {
  errorResult,
  infoResult,
  type Result,
  warningResult,
  withoutIgnored,
} from "../engine/mod.ts";
import {
  controllerKey,
  isTarget,
  isToConfigMap,
  PINS,
  type Settings,
  SNAPSHOT_NAME,
  usageFinder,
  WORKFLOW,
} from "../functions/snapshot/core/mod.ts";
import { type Api, describeScope, type Scope } from "../io/kubernetes/mod.ts";
import {
  annotationText,
  displayName,
  groupKind,
  isKind,
  objectId,
  type ObjectRef,
} from "../kube/mod.ts";
import { inventoryReader } from "./inventory.ts";
import { isSharedCopy, type Referrer, type TargetLookUp } from "./referrers.ts";
import { newestFirst } from "./retention.ts";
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
  readonly scope: Scope;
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

  const users = new Map(
    objects.filter(({ sourceName }) => sourceName === name).sort(newestFirst)
      .map((version) => [version, new Set<Referrer>()]),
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

  const results = forbidden.map(({ kind, need }) => {
    const place = need === "outside" ? ` outside namespace ${scope}` : "";
    const message = `you may not list ${groupKind(kind)}${place}, so those are left out`;
    return warningResult("history/forbidden-list", message);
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

/**
 * A source says which version is current. Where none does, as for a local-config ConfigMap or for a
 * template's own copy, it is the one that a pinned object or a current snapshot names.
 */
function findCurrent(
  objects: readonly Referrer[],
  meantBy: TargetLookUp,
  settings: Settings,
): Set<Referrer> {
  const current = new Set<Referrer>();
  const declaring = new Set<string>();
  for (const source of objects.filter((each) => isTarget(each) && each.sourceName === undefined)) {
    const key = annotationText(source, SNAPSHOT_NAME)
      ? SNAPSHOT_NAME
      : controllerKey(settings, "published");
    for (const target of source.targets.filter(({ annotation }) => annotation === key)) {
      declaring.add(objectId(source));
      for (const version of meantBy({ ...target, isAnyNamespace: false })) current.add(version);
    }
  }

  const isUndeclared = (version: Referrer) =>
    version.sourceName !== undefined &&
    (isToConfigMap(version) && !isSharedCopy(version) ||
      !declaring.has(objectId({ ...version, name: version.sourceName })));
  // A ReplicaSet has its Deployment's annotations, and a Workflow is a run that may be long past.
  const pinned = objects.filter((each) =>
    annotationText(each, PINS) !== undefined && each.owners.length === 0 && !isKind(each, WORKFLOW)
  );
  // This loop also visits what it adds.
  const holders = new Set([...pinned, ...current]);
  for (const holder of holders) {
    for (const version of holder.targets.flatMap(meantBy).filter(isUndeclared)) {
      current.add(version);
      holders.add(version);
    }
  }
  return current;
}

function explainAbsence(name: string, objects: readonly Referrer[], scope: Scope): Result {
  const namesake = objects.find((object) => isTarget(object) && object.name === name);
  if (namesake && namesake.sourceName === undefined) {
    return infoResult(`${displayName(namesake)} has no versions`);
  }
  const sources = [...new Set(objects.flatMap(({ sourceName }) => sourceName ?? []))];
  const meant = namesake?.sourceName ?? nearest(name, sources);
  const hint = meant ? `; did you mean "${meant}"?` : "";
  return errorResult(`"${name}" is no source with versions in ${describeScope(scope)}${hint}`);
}
