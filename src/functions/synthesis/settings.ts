import * as z from "zod/mini";
import {
  annotationMap,
  checkedText,
  deferred,
  described,
  labelMap,
  nonEmptyText,
  validateDnsLabel,
  validateDnsSubdomain,
  validateLabelValue,
  validateQualifiedName,
} from "../../kube/mod.ts";
import { duration } from "./api.ts";

/** A setting that is off while it is empty. */
function text(
  description: string,
  fault: (text: string) => string | undefined,
): z.ZodMiniType<string> {
  const schema = checkedText((text) => text === "" ? undefined : fault(text));
  return described(description, z._default(schema, ""));
}

const program = deferred(() =>
  z.strictObject({
    command: described(
      "The program and its arguments. By default, the Synthesizer's command.",
      z.optional(z.array(z.string()).check(z.minLength(1))),
    ),
    directory: described(
      "Where it runs, relative to the settings file. By default, beside that file.",
      z._default(nonEmptyText, "."),
    ),
  })
);

export const settings = z.strictObject({
  run: described(
    "pod emits Eno's synthesis Pod. local runs the Synthesizer's command on this machine and " +
      "emits its objects, which needs the flag --allow-exec.",
    z._default(z.enum(["pod", "local"]), "pod"),
  ),
  programs: described(
    "For a local run: what stands in for each Synthesizer's image, by the Synthesizer's name.",
    z._default(z.record(z.string(), program), {}),
  ),
  timeout: described(
    "How long a local command may run, unless its Synthesizer has an execTimeout.",
    z.prefault(duration.check(z.refine((time) => time > 0n, { error: "must be above 0" })), "5m"),
  ),
  workload: described(
    "Whether each synthesis is a bare Pod, or a Job that ends at the Synthesizer's podTimeout.",
    z._default(z.enum(["Pod", "Job"]), "Pod"),
  ),
  executorImage: described(
    "The image of the installed Eno controller. Required once a Pod is built.",
    z.optional(z.string()),
  ),
  podNamespace: text(
    "The namespace of the Pods; by default, each Composition's.",
    validateDnsLabel,
  ),
  podServiceAccount: text("The service account of the Pods.", validateDnsSubdomain),
  taintTolerationKey: text(
    "The key of a NoSchedule taint that Pods tolerate.",
    validateQualifiedName,
  ),
  taintTolerationValue: text(
    "The value that taint must have; by default, any.",
    validateLabelValue,
  ),
  nodeAffinityKey: text(
    "The key of a label that the Pods' nodes must have.",
    validateQualifiedName,
  ),
  nodeAffinityValue: text("The value that label must have; by default, any.", validateLabelValue),
  podLabelOverrides: described(
    "Labels for every Pod. A Synthesizer's podOverrides win over them.",
    z._default(labelMap, {}),
  ),
  podAnnotationOverrides: described(
    "Annotations for every Pod. A Synthesizer's podOverrides win over them.",
    z._default(annotationMap, {}),
  ),
});

export type Settings = z.output<typeof settings>;
