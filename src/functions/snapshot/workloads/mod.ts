// Ordinary workloads, which roll when their configuration changes: by naming an immutable copy of a
// ConfigMap, or by a checksum on their pod template.
import type { Context } from "../../../engine/mod.ts";
import {
  displayName,
  isEarlyHook,
  isLocalConfig,
  mayRunBefore,
  mayRunWithoutRelease,
  type ObjectIndex,
  type Resource,
  syncWave,
} from "../../../kube/mod.ts";
import {
  findTargets,
  forgetFieldSpecs,
  freezable,
  isEncrypted,
  isWorkload,
  type IsWritten,
  mayChange,
  type Outputs,
  pinCopies,
  recordFieldSpecs,
  reportMissing,
  type Settings,
  type TargetReference,
  type Use,
} from "../core/mod.ts";
import {
  addChecksums,
  type ChecksumInput,
  configMapInput,
  type EarlierDigests,
  removeChecksums,
  secretInputFinder,
  takesChecksums,
} from "./checksums.ts";
import { findReferencedWorkloads, forgetRollouts, recordRollouts } from "./rollouts.ts";

export {
  CHECKSUM_INPUTS_RECORD,
  type EarlierDigests,
  findChecksumInputs,
  listChecksums,
} from "./checksums.ts";
export { recommendForWorkloads } from "./recommend.ts";

/** What is to be done about the ConfigMaps that one workload names. */
interface ConfigMapUses {
  readonly copied: Use[];
  readonly summed: ChecksumInput[];
  readonly missing: TargetReference[];
}

/** Takes back all but the pins, which must have been undone already. */
export function undoWorkloads(context: Context, resources: readonly Resource[]): EarlierDigests {
  forgetFieldSpecs(context, resources);
  forgetRollouts(context, resources);
  return removeChecksums(context, resources);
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
  const usesByWorkload = new Map([...selected, ...referenced.keys()].map((workload) => {
    recordFieldSpecs(context, workload, settings.references);
    return [workload, classifyConfigMaps(context, workload, index, isWritten)];
  }));

  const uses = usesByWorkload.values().flatMap(({ copied }) => copied);
  pinCopies(context, index, outputs, [...uses, ...referrerUses]);

  const findSecretInputs = secretInputFinder(context);
  for (const [workload, { summed, missing }] of usesByWorkload) {
    reportMissing(context, workload, missing.filter((reference) => !outputs.has(reference)));
    if (!takesChecksums(workload)) continue;
    addChecksums(context, workload, [...summed, ...findSecretInputs(workload)], earlier);
  }
  recordRollouts(context, referenced);
}

function classifyConfigMaps(
  context: Context<Settings>,
  workload: Resource,
  index: ObjectIndex,
  isWritten: IsWritten,
): ConfigMapUses {
  const uses: ConfigMapUses = { copied: [], summed: [], missing: [] };
  for (const reference of freezable(findTargets(workload))) {
    const configMap = index.resolve(index.renamedWith(workload, reference));
    if (!configMap) {
      if (!reference.isOptional) uses.missing.push(reference);
      // It may only be hidden, and then its recorded digest stays in the checksum.
      uses.summed.push(configMapInput(reference, undefined));
    } else if (!mayChange(configMap) || isWritten(configMap)) {
      continue;
    } else if (needsChecksum(configMap, context.settings)) {
      uses.summed.push(configMapInput(reference, configMap));
    } else if (isCopyAppliedFirst(workload, configMap)) {
      uses.copied.push({ user: workload, reference, configMap });
    } else if (isLocalConfig(configMap.object)) {
      const message = `this hook can run before a copy of ${displayName(configMap)} is applied; ` +
        "make that ConfigMap a hook too";
      context.warn(workload, "snapshot/early-hook", message, reference.path);
    }
  }
  return uses;
}

/** A local-config ConfigMap is copied in either mode, as it reaches the cluster in no other way. */
function needsChecksum(configMap: Resource, { workloadMode }: Settings): boolean {
  return isEncrypted(configMap) ||
    (workloadMode === "checksum" && !isLocalConfig(configMap.object));
}

/**
 * A copy is an ordinary object in its ConfigMap's wave. It stays a hook only for a hook that has no
 * live ConfigMap to fall back on.
 */
function isCopyAppliedFirst(workload: Resource, configMap: Resource): boolean {
  if (isLocalConfig(configMap.object)) {
    return !mayRunWithoutRelease(workload) || mayRunWithoutRelease(configMap);
  }
  const isLaterThanLive = isEarlyHook(configMap) && syncWave(configMap) > syncWave(workload);
  return !mayRunBefore(workload, configMap) && !isLaterThanLive;
}
