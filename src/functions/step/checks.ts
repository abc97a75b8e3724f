// What can be wrong with a step whose every field is well formed. Paths start at the step.
import { type Fields, getIn, type Path, suggestion } from "../../data/mod.ts";
import { error, type Finding, warning } from "../../engine/mod.ts";
import {
  validateDnsLabel,
  validateDnsSubdomain,
  validateLabelValue,
  validateServiceName,
} from "../../kube/mod.ts";
import {
  HASH_ANNOTATION,
  PIPELINE_LABEL,
  REPLICA_ANNOTATION,
  SHARED_VOLUME,
  STEP_LABEL,
} from "./dataflow.ts";
import type { StepSpec } from "./schema/spec.ts";
import type { Settings } from "./settings.ts";
import { hasService, isStatefulSet, replicaCount, type Step } from "./step.ts";

const STEP_TYPES = [
  "cat",
  "container",
  "handler",
  "git",
  "filter",
  "map",
  "group",
  "flatten",
  "expand",
];
const SOURCE_KINDS = ["cron", "stan", "kafka", "http"];
const SINK_KINDS = ["stan", "kafka", "log", "http"];

const RESERVED_METADATA = [
  ["metadata", "labels", PIPELINE_LABEL],
  ["metadata", "labels", STEP_LABEL],
  ["metadata", "annotations", REPLICA_ANNOTATION],
  ["metadata", "annotations", HASH_ANNOTATION],
];

const MAX_PODS = 1000;
const MAX_STATEFUL_SET_REPLICAS = 2 ** 31 - 1;
/** Its Pods get a label of this name and 11 more characters. */
const MAX_STATEFUL_SET_NAME = 52;

export function checkStep(step: Step, settings: Settings): Finding[] {
  const { spec } = step;
  return [
    ...checkChoices(spec),
    ...(["sources", "sinks", "volumes"] as const).flatMap((list) => checkUniqueNames(spec, list)),
    ...checkVolumes(spec),
    ...RESERVED_METADATA.filter((path) => getIn(spec, path) !== undefined)
      .map((path) => error("is set by precast; remove it", path)),
    ...checkObjectNames(step, settings),
    ...checkReplicaCount(step, settings),
    ...checkBehaviour(step, settings),
  ];
}

function checkChoices(spec: StepSpec): Finding[] {
  const { container, sources = [], sinks = [] } = spec;
  return [
    ...exactlyOne(spec, "type", STEP_TYPES, []),
    ...container?.in
      ? exactlyOne(container.in, "input", ["fifo", "http"], ["container", "in"])
      : [],
    ...sources.flatMap((source, i) => exactlyOne(source, "kind", SOURCE_KINDS, ["sources", i])),
    ...sinks.flatMap((sink, i) => exactlyOne(sink, "kind", SINK_KINDS, ["sinks", i])),
  ];
}

function exactlyOne(fields: Fields, noun: string, choices: string[], path: Path): Finding[] {
  const chosen = choices.filter((choice) => fields[choice] !== undefined);
  if (chosen.length === 1) return [];
  const message = chosen.length === 0
    ? `has no ${noun}; set one of ${choices.join(", ")}`
    : `has more than one ${noun} (${chosen.join(", ")}); keep one`;
  return [error(message, path)];
}

function checkUniqueNames(spec: StepSpec, list: "sources" | "sinks" | "volumes"): Finding[] {
  const seen = new Set<string>();
  return (spec[list] ?? []).flatMap(({ name }, i) => {
    const isRepeat = seen.has(name);
    seen.add(name);
    if (!isRepeat) return [];
    const message = `two ${list} are named ${JSON.stringify(name)}; give each a name of its own`;
    return error(message, [list, i, "name"]);
  });
}

function checkVolumes({ volumes = [], container, group }: StepSpec): Finding[] {
  const names = volumes.map(({ name }) => name);
  const known = new Set([...names, SHARED_VOLUME]);
  const unknown = (name: string, path: Path) => {
    if (known.has(name)) return [];
    const message = `no volume is named ${JSON.stringify(name)}${suggestion(name, [...known])}`;
    return [error(message, [...path, "name"])];
  };
  const taken = `"${SHARED_VOLUME}" is taken by the volume that the containers share`;
  const mounts = container?.volumeMounts ?? [];
  return [
    ...names.flatMap((name, i) =>
      name === SHARED_VOLUME ? error(taken, ["volumes", i, "name"]) : []
    ),
    ...mounts.flatMap(({ name }, i) => unknown(name, ["container", "volumeMounts", i])),
    ...group?.storage ? unknown(group.storage.name, ["group", "storage"]) : [],
  ];
}

function checkObjectNames(step: Step, settings: Settings): Finding[] {
  const { pipeline, fullName } = step;
  const lastPod = `${fullName}-${Math.max(0, replicaCount(step, settings) - 1)}`;
  const faults = {
    "pipeline's name is a label value, and": validateLabelValue(pipeline),
    ...isStatefulSet(step, settings)
      ? { "StatefulSet's name": validateDnsLabel(fullName, MAX_STATEFUL_SET_NAME) }
      : { "Pod's name": validateDnsSubdomain(lastPod) },
    "Service's name": hasService(step) ? validateServiceName(fullName) : undefined,
  };
  return Object.entries(faults).flatMap(([subject, fault]) =>
    fault === undefined ? [] : error(`the ${subject} ${fault}`)
  );
}

function checkReplicaCount(step: Step, settings: Settings): Finding[] {
  const count = replicaCount(step, settings);
  const limit = isStatefulSet(step, settings) ? MAX_STATEFUL_SET_REPLICAS : MAX_PODS;
  if (count <= limit) return [];
  const field = step.spec.replicas === undefined ? "scale" : "replicas";
  return [error(`asks for ${count} Pods; the limit is ${limit}`, [field])];
}

/** Steps that are valid, but do not behave as they would under the controller. */
function checkBehaviour(step: Step, settings: Settings): Finding[] {
  const { replicas, terminator, container, git, sources } = step.spec;
  const found: Finding[] = [];
  if (replicas === undefined && replicaCount(step, settings) === 0) {
    const message = "gives 0 replicas, and nothing will wake the step; " +
      'raise minReplicas, or state a backlog in the "pending" setting';
    found.push(warning("step/no-replicas", message, ["scale"]));
  }
  if (terminator) {
    const message =
      "has no effect without the controller: the other steps run on when this one ends";
    found.push(warning("step/terminator", message, ["terminator"]));
  }
  if (settings.workload === "StatefulSet" && !isStatefulSet(step, settings)) {
    const message = "is meant to finish, so it stays bare Pods: a StatefulSet would restart it";
    found.push(warning("step/bare-pods", message, [terminator ? "terminator" : "restartPolicy"]));
  }
  if (isStatefulSet(step, settings) && (container ?? git) !== undefined && !sources) {
    const message =
      "has no source, so if it exits the StatefulSet will run it again and resend its " +
      'messages; set "restartPolicy: Never" if it is meant to finish';
    found.push(warning("step/restarts", message));
  }
  return found;
}
