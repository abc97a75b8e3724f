// What all checks of a pod's admission have in common.
import { type Fields, nonEmpty } from "../../../../data/mod.ts";
import type { Code } from "../../../../engine/mod.ts";
import type { Workload } from "../../../../kube/mod.ts";

/** One of the API server's reasons to refuse a pod. */
export interface AdmissionCheck {
  readonly code: Code;
  /** What refuses it, such as `ResourceQuota shop/budget`. */
  readonly judge: string;
  readonly cure: string;
  violations(podSpec: Fields, workload: Workload): Violation[];
}

export interface Violation {
  /** The same for the same rule, whichever container breaks it and by how much. */
  readonly rule: string;
  readonly message: string;
}

/** Returns the messages of the rules that are broken only `after` injection, if there are any. */
export function newReasons(
  after: readonly Violation[],
  before: () => readonly Violation[],
): string | undefined {
  if (after.length === 0) return undefined;
  const broken = new Set(before().map(({ rule }) => rule));
  return nonEmpty(
    after.filter(({ rule }) => !broken.has(rule)).map(({ message }) => message).join("; "),
  );
}
