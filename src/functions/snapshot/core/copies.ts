// The copies of ConfigMaps that workloads and referrers share, one for each ConfigMap.
import type { Context } from "../../../engine/mod.ts";
import {
  displayName,
  groupKind,
  isAnyOf,
  mayRunWithoutRelease,
  type ObjectIndex,
  type Resource,
  withAnnotation,
  withoutHook,
} from "../../../kube/mod.ts";
import { recordedUsers, SNAPSHOT_NAME, USED_BY } from "./annotations.ts";
import { LISTED_WORKLOADS, REFERRERS } from "./kinds.ts";
import { checkConfigMap, copyManifest } from "./manifests.ts";
import { sharedCopyName } from "./names.ts";
import type { Outputs } from "./outputs.ts";
import { type Pin, pin } from "./pins.ts";
import type { TargetReference } from "./references/targets.ts";
import type { Settings } from "./settings.ts";

/** A reference that is to name a copy of its ConfigMap. */
export interface Use {
  readonly user: Resource;
  readonly reference: TargetReference;
  readonly configMap: Resource;
}

/** Generates the copies, and points the references at them. */
export function pinCopies(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  uses: readonly Use[],
): void {
  const { settings, readOnly } = context;
  const pinsBy = new Map<Resource, Pin[]>();

  for (const [configMap, ownUses] of Map.groupBy(uses, ({ configMap }) => configMap)) {
    const users = ownUses.map(({ user }) => user);
    const name = sharedCopyName(configMap, settings.naming);
    const namesake = index.get({ ...configMap, name });
    // Unless the input is the whole package, a user that was recorded earlier may only be hidden.
    const kinds = unlistedKinds(users, context.mayLack("local-config") ? namesake : undefined);
    let manifest = copyManifest(configMap, name, context);
    if (kinds.length > 0) manifest = withAnnotation(manifest, USED_BY, kinds.join());
    if (!users.some(mayRunWithoutRelease)) manifest = withoutHook(manifest);
    context.report(checkConfigMap(configMap, settings));

    if (readOnly.has(configMap)) {
      // The copy goes beside its first user, as nothing may be added to the subpackage.
      outputs.add(manifest, users[0] ?? configMap);
      if (namesake && readOnly.has(namesake)) checkRecordedUsers(context, namesake, users);
    } else {
      outputs.add(manifest, configMap);
      context.edit(configMap, (object) => withAnnotation(object, SNAPSHOT_NAME, name));
    }
    for (const { user, reference } of ownUses) pinsBy.getOrInsert(user, []).push([reference, name]);
  }
  for (const [user, pins] of pinsBy) pin(context, user, pins);
}

/** The kinds that prune must be told to look in: those of `users`, and what `copy` has recorded. */
function unlistedKinds(users: readonly Resource[], copy?: Resource): string[] {
  const unlisted = users.filter((user) =>
    !isAnyOf(user, LISTED_WORKLOADS) && !isAnyOf(user, REFERRERS)
  );
  return [...new Set([...unlisted.map(groupKind), ...copy ? recordedUsers(copy) : []])].sort();
}

/** A subpackage's copy cannot be changed from here, so it cannot learn of another kind. */
function checkRecordedUsers(context: Context, copy: Resource, users: readonly Resource[]): void {
  for (const user of new Set(users)) {
    if (unlistedKinds([user], copy).length === recordedUsers(copy).length) continue;
    const message = `${displayName(copy)} belongs to a subpackage, so it cannot tell prune that ` +
      `a ${user.kind} uses it; move this object there`;
    context.warn(user, "snapshot/unrecorded-use", message);
  }
}
