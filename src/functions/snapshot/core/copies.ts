// The copies of ConfigMaps that are named after their own content, and so can be shared.
import { type Context, ignorableError } from "../../../engine/mod.ts";
import {
  displayName,
  groupKind,
  hashedName,
  isAnyOf,
  isHook,
  isLocalConfig,
  mayRunWithoutRelease,
  type ObjectIndex,
  type Resource,
  withAnnotation,
  withoutHook,
} from "../../../kube/mod.ts";
import { isAskedFor, recordedUsers, SNAPSHOT_NAME, USED_BY, USED_BY_HOOK } from "./annotations.ts";
import { isTemplate, LISTED_WORKLOADS, REFERRERS } from "./kinds.ts";
import { checkConfigMap, copyManifest, type ManifestOptions } from "./manifests.ts";
import { sharedCopyName } from "./names.ts";
import type { Outputs } from "./outputs.ts";
import { type Pin, pin } from "./pins.ts";
import type { TargetReference } from "./references/targets.ts";
import type { Settings } from "./settings.ts";

/** An object that is to name a copy of a ConfigMap. */
export interface Use {
  readonly user: Resource;
  readonly configMap: Resource;
  /** Where the name is to be put in. A template has none, as it is pinned along with its snapshot. */
  readonly reference?: TargetReference;
}

/** The name of a ConfigMap that needs no copy, since kustomize names it after its content. */
export function ownFrozenName(configMap: Resource): string | undefined {
  return isLocalConfig(configMap.object) || isAskedFor(configMap)
    ? undefined
    : hashedName(configMap);
}

/** The name of the copy that `user` gets. */
export function copyNameFor({ user, configMap }: Use, options: ManifestOptions): string {
  const owner = isCopiedPerUser(configMap, options) ? user : undefined;
  return sharedCopyName(configMap, options.settings.naming, owner);
}

/**
 * Two Applications can both have a local-config ConfigMap, as neither applies it. Argo CD would have
 * them take a common copy from each other for ever.
 */
function isCopiedPerUser(configMap: Resource, { appliedBy }: ManifestOptions): boolean {
  return appliedBy === "argocd" && isLocalConfig(configMap.object);
}

/** Generates the copies, and points the references at them. */
export function pinCopies(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  uses: readonly Use[],
): void {
  const pinsBy = new Map<Resource, Pin[]>();
  for (const [configMap, allUses] of Map.groupBy(uses, ({ configMap }) => configMap)) {
    const groups = isCopiedPerUser(configMap, context)
      ? Map.groupBy(allUses, (use) => copyNameFor(use, context)).values()
      : [allUses];
    for (const group of groups) {
      const users = group.map(({ user }) => user);
      const name = ownFrozenName(configMap) ?? addCopy(context, index, outputs, configMap, users);
      for (const { user, reference } of group) {
        if (reference) pinsBy.getOrInsert(user, []).push([reference, name]);
      }
    }
  }
  for (const [user, pins] of pinsBy) pin(context, user, pins);
}

/** Generates one copy, and returns its name. */
function addCopy(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  configMap: Resource,
  users: readonly Resource[],
): string {
  const { settings, readOnly } = context;
  const [user = configMap] = users;
  const name = copyNameFor({ user, configMap }, context);
  const namesake = index.get({ ...configMap, name });
  // Unless the input is the whole package, a user that was recorded earlier may only be hidden.
  const kinds = unlistedKinds(users, context.mayLack("local-config") ? namesake : undefined);
  let manifest = copyManifest(configMap, name, context);
  if (kinds.length > 0) manifest = withAnnotation(manifest, USED_BY, kinds.join());
  if (isLocalConfig(configMap.object) && users.some(isHook)) {
    manifest = withAnnotation(manifest, USED_BY_HOOK, "true");
  }
  if (!users.some(mayRunWithoutRelease)) manifest = withoutHook(manifest);
  context.report(checkConfigMap(configMap, settings));

  // Nothing may be added to a subpackage, so then too the copy goes beside its first user.
  if (isCopiedPerUser(configMap, context) || readOnly.has(configMap)) {
    outputs.add(manifest, user);
    if (namesake && readOnly.has(namesake)) checkRecordedUsers(context, namesake, users);
  } else {
    outputs.add(manifest, configMap);
    context.edit(configMap, (object) => withAnnotation(object, SNAPSHOT_NAME, name));
  }
  return name;
}

/** The kinds that prune must be told to look in: those of `users`, and what `copy` has recorded. */
function unlistedKinds(users: readonly Resource[], copy?: Resource): string[] {
  const unlisted = users.filter((user) =>
    !isAnyOf(user, LISTED_WORKLOADS) && !isAnyOf(user, REFERRERS) && !isTemplate(user)
  );
  return [...new Set([...unlisted.map(groupKind), ...copy ? recordedUsers(copy) : []])].sort();
}

/** A subpackage's copy cannot be changed from here, so it cannot learn of another kind. */
function checkRecordedUsers(context: Context, copy: Resource, users: readonly Resource[]): void {
  for (const user of new Set(users)) {
    if (unlistedKinds([user], copy).length === recordedUsers(copy).length) continue;
    const message = `${displayName(copy)} belongs to a subpackage, so it cannot tell prune that ` +
      `a ${user.kind} uses it; move this object there`;
    context.report([ignorableError("snapshot/unrecorded-use", message)], user);
  }
}
