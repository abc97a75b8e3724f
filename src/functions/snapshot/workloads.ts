// Ordinary workloads, which roll when their configuration changes: by naming an immutable copy of a
// ConfigMap, or by a checksum on their pod template.
import type { Context } from "../../engine/mod.ts";
import {
  displayName,
  groupKind,
  isAnyOf,
  isEarlyHook,
  isLocalConfig,
  mayRunWithoutRelease,
  type ObjectIndex,
  type Resource,
  syncWave,
  withAnnotation,
  withoutHook,
} from "../../kube/mod.ts";
import { recordedUsers, SNAPSHOT_NAME, USED_BY } from "./annotations.ts";
import {
  addChecksums,
  configMapInput,
  type EarlierDigests,
  removeChecksums,
  secretInputFinder,
} from "./checksums.ts";
import { REFERRERS, SELECTABLE_WORKLOADS } from "./kinds.ts";
import { checkConfigMap, copyManifest } from "./manifests.ts";
import { sharedCopyName } from "./names.ts";
import type { Outputs } from "./outputs.ts";
import { type Pin, pin } from "./pins.ts";
import { findTargets, freezable, reportMissing, type TargetReference } from "./references.ts";
import { findReferencedWorkloads, forgetRollouts, recordRollouts } from "./rollouts.ts";
import { forgetRows, recordRows } from "./rows.ts";
import { isEncrypted, isWorkload, mayChange } from "./selection.ts";
import type { Settings } from "./settings.ts";
import type { IsWritten } from "./written.ts";

/** One reference from a workload, or from a referrer, to a ConfigMap, which may be absent. */
export interface Use {
  readonly workload: Resource;
  readonly reference: TargetReference;
  readonly configMap: Resource | undefined;
  readonly treatment: "copy" | "checksum" | "live";
}

/** Takes back all but the pins, which must have been undone already. */
export function undoWorkloads(context: Context): EarlierDigests {
  forgetRows(context);
  forgetRollouts(context);
  return removeChecksums(context);
}

/** `referrerUses` share the workloads' copies, and are pinned here too. */
export function freezeWorkloads(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  earlier: EarlierDigests | undefined,
  isWritten: IsWritten,
  referrerUses: readonly Use[],
): void {
  const { settings } = context;
  const selected = context.resources.filter((resource) => isWorkload(resource, settings));
  if (selected.length === 0 && settings.secretSelector && !settings.workloadSelector) {
    const message = "has no effect, as no workload is selected; set workloadSelector too";
    context.info(undefined, message, ["secretSelector"]);
  }
  const referenced = findReferencedWorkloads(context, selected);
  const usesBy = new Map([...selected, ...referenced.keys()].map((workload) => {
    recordRows(context, workload, settings.references);
    return [workload, findUses(context, workload, index, isWritten)];
  }));
  const allUses = [...usesBy.values(), referrerUses].flat();
  const copies = makeCopies(context, index, outputs, allUses);
  for (const [user, uses] of Map.groupBy(allUses, ({ workload }) => workload)) {
    const pins = uses.flatMap(({ reference, configMap, treatment }): Pin[] => {
      const name = treatment === "copy" && configMap && copies.get(configMap);
      return name ? [[reference, name]] : [];
    });
    pin(context, user, pins);
  }

  const findSecretInputs = secretInputFinder(context);
  for (const [workload, uses] of usesBy) {
    const inputs = uses.filter(({ treatment }) => treatment === "checksum")
      .map(({ reference, configMap }) => configMapInput(reference, configMap));
    addChecksums(context, workload, [...inputs, ...findSecretInputs(workload)], earlier);

    const missing = uses.filter(({ reference, configMap }) =>
      !configMap && !reference.isOptional && !outputs.has(reference)
    );
    reportMissing(context, workload, missing.map(({ reference }) => reference));
  }
  recordRollouts(context, referenced);
}

function findUses(
  context: Context<Settings>,
  workload: Resource,
  index: ObjectIndex,
  isWritten: IsWritten,
): Use[] {
  return freezable(findTargets(workload)).flatMap((reference) => {
    const configMap = index.resolve(reference);
    if (configMap && isWritten(configMap)) return [];
    // An absent ConfigMap may be hidden, and then its recorded digest stays in the checksum.
    const treatment = configMap
      ? chooseTreatment(workload, configMap, context.settings)
      : "checksum";
    if (
      configMap && treatment === "live" && mayChange(configMap) && isLocalConfig(configMap.object)
    ) {
      const message =
        `this hook runs before a copy of ${displayName(configMap)} would be applied; ` +
        "make that ConfigMap a hook too";
      context.warn(workload, "snapshot/early-hook", message, reference.path);
    }
    return { workload, reference, configMap, treatment };
  });
}

function chooseTreatment(
  workload: Resource,
  configMap: Resource,
  { workloadMode }: Settings,
): Use["treatment"] {
  if (!mayChange(configMap)) return "live";
  if (isEncrypted(configMap)) return "checksum";
  // A local-config ConfigMap reaches the cluster only as a copy. If it is a hook, so is that.
  if (isLocalConfig(configMap.object)) {
    return mayRunWithoutRelease(workload) && !mayRunWithoutRelease(configMap) ? "live" : "copy";
  }
  if (workloadMode === "checksum") return "checksum";
  // A copy is an ordinary object of its ConfigMap's wave.
  const isCopyLate = mayRunWithoutRelease(workload) ||
    (isEarlyHook(configMap) && syncWave(configMap) > syncWave(workload));
  return isCopyLate ? "live" : "copy";
}

/** Generates one copy of each ConfigMap for all its users, and gives the names. */
function makeCopies(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  uses: readonly Use[],
): Map<Resource, string> {
  const { settings } = context;
  const readOnly = new Set(context.readOnly);
  const usersBy = new Map<Resource, [Resource, ...Resource[]]>();
  for (const { workload, configMap, treatment } of uses) {
    if (!configMap || treatment !== "copy") continue;
    usersBy.getOrInsert(configMap, [workload]).push(workload);
  }

  return new Map([...usersBy].map(([configMap, users]) => {
    const name = sharedCopyName(configMap, settings.naming);
    const isOurs = !readOnly.has(configMap);
    const namesake = index.get({ ...configMap, name });
    // Unless the whole package is in sight, a user that was recorded earlier may only be hidden.
    const kinds = unlistedKinds(users, context.view === "full" ? undefined : namesake);
    let manifest = copyManifest(configMap, name, context);
    if (kinds.length > 0) manifest = withAnnotation(manifest, USED_BY, kinds.join());
    if (!users.some(mayRunWithoutRelease)) manifest = withoutHook(manifest);

    context.report(checkConfigMap(configMap, settings));
    outputs.add(manifest, isOurs ? configMap : users[0]);
    if (isOurs) context.edit(configMap, (object) => withAnnotation(object, SNAPSHOT_NAME, name));
    if (namesake && readOnly.has(namesake)) checkRecordedUsers(context, namesake, users);
    return [configMap, name];
  }));
}

/** The kinds that prune must be told to look in: those of `users`, and what `copy` has recorded. */
function unlistedKinds(users: readonly Resource[], copy?: Resource): string[] {
  const unlisted = users.filter((user) =>
    !isAnyOf(user, SELECTABLE_WORKLOADS) && !isAnyOf(user, REFERRERS)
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
