// Steps that are valid, but do not behave as they would under the controller.
import type { Path } from "../data/path.ts";
import type { Settings } from "./settings.ts";
import { isStatefulSet, replicasOf, type Step } from "./step.ts";

interface Warning {
  readonly applies: boolean;
  /** From the step. */
  readonly path: Path;
  readonly message: string;
}

export function warningsOf(step: Step, settings: Settings): Warning[] {
  const { replicas, terminator, container, git, sources } = step.spec;
  const warnings: Warning[] = [{
    applies: replicas === undefined && replicasOf(step, settings) === 0,
    path: ["scale"],
    message: "gives 0 replicas, and nothing will wake the step; " +
      'raise minReplicas, or state a backlog in the "pending" setting',
  }, {
    applies: terminator === true,
    path: ["terminator"],
    message: "has no effect without the controller: the other steps run on when this one ends",
  }, {
    applies: settings.workload === "StatefulSet" && !isStatefulSet(step, settings),
    path: [terminator ? "terminator" : "restartPolicy"],
    message: "is meant to finish, so it stays bare Pods: a StatefulSet would restart it",
  }, {
    applies: isStatefulSet(step, settings) && (container ?? git) !== undefined && !sources,
    path: [],
    message: "has no source, so if it exits the StatefulSet will run it again and resend its " +
      'messages; set "restartPolicy: Never" if it is meant to finish',
  }];
  return warnings.filter(({ applies }) => applies);
}
