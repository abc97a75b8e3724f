// Reads back what an earlier render generated.
import { asText, getIn } from "../../data/mod.ts";
import { generatedBy } from "../../engine/mod.ts";
import type { Resource } from "../../kube/mod.ts";

export const FUNCTION_NAME = "step";

/** A step that is known only by its workload, because its source is not in the input. */
export interface HiddenStep {
  readonly fullName: string;
  readonly namespace: string | undefined;
  readonly account: string;
}

export function isOwnOutput({ object }: Resource): boolean {
  return generatedBy(object) === FUNCTION_NAME;
}

/** By the time the function runs, the output of every source in the input has been discarded. */
export function hiddenSteps(resources: readonly Resource[]): HiddenStep[] {
  return resources.filter(isOwnOutput).flatMap((output) => {
    const { kind, name, namespace, object } = output;
    const pod = kind === "Pod" ? object : getIn(object, ["spec", "template"]);
    const account = asText(getIn(pod, ["spec", "serviceAccountName"]));
    const fullName = replicaGroup(output) ?? name;
    return account === undefined ? [] : { fullName, namespace, account };
  });
}

/** The name that a step's Pod shares with the other replicas. */
export function replicaGroup(resource: Resource): string | undefined {
  const isReplica = resource.kind === "Pod" && isOwnOutput(resource);
  return isReplica ? resource.name.replace(/-\d+$/, "") : undefined;
}
