// `run: pod`: emits the workload that would do a synthesis in the cluster.
import type { Path } from "../../data/mod.ts";
import type { Context } from "../../engine/mod.ts";
import {
  annotationText,
  displayName,
  type Resource,
  SYNC_WAVE,
  validateDnsSubdomain,
  validateLabelValue,
  withAnnotation,
  withoutAnnotation,
  withSourceWave,
} from "../../kube/mod.ts";
import { derivedUuid, synthesisDigest, workloadName } from "./digest.ts";
import type { Synthesis } from "./inputs.ts";
import { buildWorkload, identifyingLabels, requiredNodeTerms } from "./pod.ts";
import type { Settings } from "./settings.ts";

export function emitWorkloads(syntheses: readonly Synthesis[], context: Context<Settings>): void {
  const { settings } = context;
  if (syntheses.length > 0 && !settings.executorImage) {
    const message = "is required to build a Pod; give the image of your Eno controller";
    context.error(undefined, message, ["executorImage"]);
  }
  const earlier = new Map(context.irreplaceable.map((output) => [output.name, output]));

  for (const synthesis of syntheses) {
    const { composition, liveUuid } = synthesis;
    const fault = validateDnsSubdomain(composition.name) ?? validateLabelValue(composition.name);
    if (fault) {
      const message = `cannot name and label a Pod after it: ${fault}`;
      context.error(composition, message, ["metadata", "name"]);
      continue;
    }
    warnOfOverrides(synthesis, context);
    warnOfRenames(synthesis, context);

    const unnamed = buildWorkload(synthesis, settings, { name: "", uuid: liveUuid ?? "" });
    const digest = synthesisDigest(synthesis, unnamed);
    const name = workloadName(composition.name, digest);
    const uuid = liveUuid ?? derivedUuid(digest);
    // The wave is no part of the digest: a change of it must not start the synthesis again.
    const workload = withSourceWave(
      buildWorkload(synthesis, settings, { name, uuid }),
      composition,
    );
    // A later function's edits of the same Pod cannot be made again in this render, so it is kept.
    const same = earlier.get(name);
    if (same) {
      context.restore(same);
      const wave = annotationText({ object: workload }, SYNC_WAVE);
      context.edit(
        same,
        (object) =>
          wave === undefined
            ? withoutAnnotation(object, SYNC_WAVE)
            : withAnnotation(object, SYNC_WAVE, wave),
      );
    } else context.generate(workload, composition);
  }
}

function warnOfOverrides(synthesis: Synthesis, context: Context<Settings>): void {
  const { settings } = context;
  const { resource, spec: { podOverrides } } = synthesis.synthesizer;
  const ignored = "is ignored, as Eno finds its Pods by this label";
  for (const key of Object.keys(identifyingLabels(synthesis, ""))) {
    if (key in settings.podLabelOverrides) {
      context.warn(undefined, "synthesis/ignored-label", ignored, ["podLabelOverrides", key]);
    }
    if (key in podOverrides.labels) {
      context.warn(resource, "synthesis/ignored-label", ignored, [
        "spec",
        "podOverrides",
        "labels",
        key,
      ]);
    }
  }
  if (settings.nodeAffinityKey && requiredNodeTerms(podOverrides.affinity).length > 0) {
    context.warn(
      resource,
      "synthesis/node-affinity",
      "Kubernetes ORs these required terms with that of the setting nodeAffinityKey, " +
        "so the Pod may run on a node that meets only one side",
      ["spec", "podOverrides", "affinity", "nodeAffinity"],
    );
  }
}

/** The executor follows the references as they are written, and kustomize may not know them. */
function warnOfRenames(synthesis: Synthesis, context: Context): void {
  const { composition, synthesizer, synthesizerName, inputs } = synthesis;
  const check = (name: string, resource: Resource | undefined, path: Path) => {
    if (!resource || resource.name === name) return;
    const message = `kustomize has renamed "${name}" to ${displayName(resource)}, ` +
      `which Eno will not find unless "configurations" lists name-references.yaml; ` +
      "add that, or write the new name here";
    context.warn(composition, "synthesis/renamed-input", message, path);
  };
  check(synthesizerName, synthesizer.resource, ["spec", "synthesizer", "name"]);
  for (const { name, resource, path } of inputs) check(name, resource, path);
}
