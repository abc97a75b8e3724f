// Ordinary workloads, which roll when their configuration changes: by a checksum on their pod
// template, or by naming an immutable copy of a ConfigMap.
import type { Context } from "../../../engine/mod.ts";
import { objectId, type ObjectIndex, type Resource } from "../../../kube/mod.ts";
import {
  forgetFieldSpecs,
  isWorkload,
  type Outputs,
  pinCopies,
  recordFieldSpecs,
  reportMissing,
  type Settings,
  type Use,
  type WhyLive,
} from "../core/mod.ts";
import { addChecksums, type EarlierDigests, removeChecksums } from "./checksums.ts";
import { chooseCopies } from "./copies.ts";
import { takesChecksums } from "./exemptions.ts";
import { InputFinder } from "./inputs.ts";
import { findReferencedWorkloads, forgetRollouts, recordRollouts } from "./rollouts.ts";
import { checkSaltStaysLocal } from "./salt.ts";

export type { EarlierDigests } from "./checksums.ts";
export { CHECKSUM_INPUTS_RECORD } from "./digests.ts";
export { findChecksumInputs, listChecksums } from "./explain.ts";
export { hasConfiguredFlinkJob, recommendForWorkloads } from "./recommend.ts";

/** Takes back all but the pins, which must have been undone already. */
export function undoWorkloads(context: Context, resources: readonly Resource[]): EarlierDigests {
  forgetFieldSpecs(context, resources);
  forgetRollouts(context, resources);
  return removeChecksums(context, resources);
}

/** `argoUses` share the workloads' copies, which are all made here. */
export function freezeWorkloads(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  earlier: EarlierDigests | undefined,
  whyLive: WhyLive,
  argoUses: readonly Use[],
): void {
  checkSaltStaysLocal(context);
  const { settings } = context;
  const selected = context.resources.filter((resource) => isWorkload(resource, settings));
  if (selected.length === 0 && settings.secretSelector && !settings.workloadSelector) {
    const message = "has no effect, as no workload is selected; set workloadSelector too";
    context.info(undefined, message, ["secretSelector"]);
  }
  const referenced = findReferencedWorkloads(context, selected);
  const workloads = [...selected, ...referenced.keys()];
  if (workloads.length === 0) return pinCopies(context, index, outputs, argoUses);

  const finder = new InputFinder(context, whyLive);
  const plans = workloads.map((workload) => {
    recordFieldSpecs(context, workload, settings.references);
    const { copied, missing } = chooseCopies(context, workload, index, whyLive);
    const recorded = earlier?.get(objectId(workload)) ?? {};
    const inputs = takesChecksums(workload) ? finder.find(workload, recorded, copied) : [];
    return { workload, copied, missing, inputs };
  });
  finder.reportMissingSalt();

  pinCopies(context, index, outputs, [...plans.flatMap(({ copied }) => copied), ...argoUses]);
  for (const { workload, missing, inputs } of plans) {
    const absent = missing.filter((reference) =>
      !outputs.has(reference) && !finder.findsNamesake(workload, reference)
    );
    reportMissing(context, workload, absent);
    addChecksums(context, workload, inputs);
  }
  recordRollouts(context, referenced);
}
