// Reads back what an earlier render generated.
import { getIn } from "../data/path.ts";
import { asText } from "../data/value.ts";
import { generatorOf } from "../krm/marks.ts";
import type { Resource } from "../krm/resource.ts";

export const FUNCTION_NAME = "step";

/** A step that is known only by its workload, because its source is out of sight. */
export interface UnseenStep {
  readonly fullName: string;
  readonly namespace: string | undefined;
  readonly account: string;
}

export function isOwnOutput({ object }: Resource): boolean {
  return generatorOf(object) === FUNCTION_NAME;
}

/** By the time the function runs, the output of every source in sight has been taken out. */
export function unseenSteps(resources: readonly Resource[]): UnseenStep[] {
  return resources.filter(isOwnOutput).flatMap(({ kind, name, namespace, object }) => {
    const pod = kind === "Pod" ? object : getIn(object, ["spec", "template"]);
    const account = asText(getIn(pod, ["spec", "serviceAccountName"]));
    const fullName = kind === "Pod" ? name.replace(/-\d+$/, "") : name;
    return account === undefined ? [] : { fullName, namespace, account };
  });
}
