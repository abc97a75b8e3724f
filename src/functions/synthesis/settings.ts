import * as z from "zod/mini";
import {
  annotationMap,
  checkedText,
  described,
  dnsLabelFault,
  dnsSubdomainFault,
  labelMap,
  labelValueFault,
  qualifiedNameFault,
} from "../../kube/mod.ts";

/** A setting that is off while it is empty. */
function text(
  description: string,
  fault: (text: string) => string | undefined,
): z.ZodMiniType<string> {
  const schema = checkedText((text) => text === "" ? undefined : fault(text));
  return described(description, z._default(schema, ""));
}

export const settings = z.strictObject({
  run: described(
    "pod emits Eno's synthesis Pod. local runs the Synthesizer's command on this machine and " +
      "emits its objects, which needs the flag --allow-exec.",
    z._default(z.enum(["pod", "local"]), "pod"),
  ),
  workload: described(
    "Whether each synthesis is a bare Pod, or a Job that ends at the Synthesizer's podTimeout.",
    z._default(z.enum(["Pod", "Job"]), "Pod"),
  ),
  executorImage: described(
    "The image of the installed Eno controller. Required once a Pod is built.",
    z.optional(z.string()),
  ),
  podNamespace: text("The namespace of the Pods; by default, each Composition's.", dnsLabelFault),
  podServiceAccount: text("The service account of the Pods.", dnsSubdomainFault),
  taintTolerationKey: text("The key of a NoSchedule taint that Pods tolerate.", qualifiedNameFault),
  taintTolerationValue: text("The value that taint must have; by default, any.", labelValueFault),
  nodeAffinityKey: text("The key of a label that the Pods' nodes must have.", qualifiedNameFault),
  nodeAffinityValue: text("The value that label must have; by default, any.", labelValueFault),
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
