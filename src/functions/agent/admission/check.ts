// The form that each of the API server's rules for a pod takes here.
import type { Fields } from "../../../data/mod.ts";
import type { Code } from "../../../engine/mod.ts";
import type { Workload } from "../../../kube/mod.ts";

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
