// What can be wrong with a step whose every field is well formed. Paths start at the step.
import { InputError } from "../data/error.ts";
import { getIn, type Path } from "../data/path.ts";
import { suggestion } from "../data/suggest.ts";
import type { Fields } from "../data/value.ts";
import {
  dnsLabelFault,
  dnsSubdomainFault,
  labelValueFault,
  serviceNameFault,
} from "../kube/names.ts";
import {
  HASH_ANNOTATION,
  PIPELINE_LABEL,
  REPLICA_ANNOTATION,
  SHARED_VOLUME,
  STEP_LABEL,
} from "./dataflow.ts";
import type { StepSpec } from "./schema/spec.ts";
import type { Settings } from "./settings.ts";
import { hasService, isStatefulSet, replicasOf, type Step } from "./step.ts";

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

export function faultsOf(step: Step, settings: Settings): InputError[] {
  const { spec } = step;
  return [
    ...choiceFaults(spec),
    ...(["sources", "sinks", "volumes"] as const).flatMap((list) => repeatedNames(spec, list)),
    ...volumeFaults(spec),
    ...RESERVED_METADATA.filter((path) => getIn(spec, path) !== undefined)
      .map((path) => new InputError("is set by precast; remove it", path)),
    ...nameFaults(step, settings),
    ...countFaults(step, settings),
  ];
}

function choiceFaults(spec: StepSpec): InputError[] {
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

function exactlyOne(fields: Fields, noun: string, choices: string[], path: Path): InputError[] {
  const chosen = choices.filter((choice) => fields[choice] !== undefined);
  if (chosen.length === 1) return [];
  const message = chosen.length === 0
    ? `has no ${noun}; set one of ${choices.join(", ")}`
    : `has more than one ${noun} (${chosen.join(", ")}); keep one`;
  return [new InputError(message, path)];
}

function repeatedNames(spec: StepSpec, list: "sources" | "sinks" | "volumes"): InputError[] {
  const seen = new Set<string>();
  return (spec[list] ?? []).flatMap(({ name }, i) => {
    const isRepeat = seen.has(name);
    seen.add(name);
    if (!isRepeat) return [];
    const message = `two ${list} are named ${JSON.stringify(name)}; give each a name of its own`;
    return new InputError(message, [list, i, "name"]);
  });
}

function volumeFaults({ volumes = [], container, group }: StepSpec): InputError[] {
  const names = volumes.map(({ name }) => name);
  const known = new Set([...names, SHARED_VOLUME]);
  const unknown = (name: string, path: Path) => {
    if (known.has(name)) return [];
    const message = `no volume is named ${JSON.stringify(name)}${suggestion(name, [...known])}`;
    return [new InputError(message, [...path, "name"])];
  };
  const taken = `"${SHARED_VOLUME}" is taken by the volume that the containers share`;
  const mounts = container?.volumeMounts ?? [];
  return [
    ...names.flatMap((name, i) =>
      name === SHARED_VOLUME ? new InputError(taken, ["volumes", i, "name"]) : []
    ),
    ...mounts.flatMap(({ name }, i) => unknown(name, ["container", "volumeMounts", i])),
    ...group?.storage ? unknown(group.storage.name, ["group", "storage"]) : [],
  ];
}

function nameFaults(step: Step, settings: Settings): InputError[] {
  const { pipeline, fullName } = step;
  const lastPod = `${fullName}-${Math.max(0, replicasOf(step, settings) - 1)}`;
  const faults = {
    "pipeline's name is a label value, and": labelValueFault(pipeline),
    ...isStatefulSet(step, settings)
      ? { "StatefulSet's name": dnsLabelFault(fullName, MAX_STATEFUL_SET_NAME) }
      : { "Pod's name": dnsSubdomainFault(lastPod) },
    "Service's name": hasService(step) ? serviceNameFault(fullName) : undefined,
  };
  return Object.entries(faults).flatMap(([subject, fault]) =>
    fault === undefined ? [] : new InputError(`the ${subject} ${fault}`)
  );
}

function countFaults(step: Step, settings: Settings): InputError[] {
  const count = replicasOf(step, settings);
  const limit = isStatefulSet(step, settings) ? MAX_STATEFUL_SET_REPLICAS : MAX_PODS;
  if (count <= limit) return [];
  const field = step.spec.replicas === undefined ? "scale" : "replicas";
  return [new InputError(`asks for ${count} Pods; the limit is ${limit}`, [field])];
}
