// A value that the user wrote must not lose to another without a word. A partial FlinkDeployment
// replaces what the job's other fields give, and the operator writes some fields over Flink's options.
import { equal, getIn, type Path, setIn, type Value } from "../../../data/mod.ts";
import { error, warning } from "../../../engine/mod.ts";
import { ROLES } from "../cluster/cluster.ts";
import {
  CONVERTED_FIELDS,
  formatOrigin,
  isInPartialDeployment,
  optionPath,
  specPath,
  type Tracer,
} from "../origins.ts";
import { getOption } from "../properties.ts";
import type { DeploymentSpec } from "../schema/deployment.ts";
import { parseDecimal, parseInteger } from "../values.ts";
import { findMemoryFault, isSizedByPools, parseResourceMemory } from "./memory.ts";
import { applyPatch } from "./patch.ts";
import { countSlots, getScale, withScale } from "./scale.ts";

/** Says so where a partial FlinkDeployment has replaced what the job's other fields give. */
export function warnAboutOverruled(
  before: DeploymentSpec,
  after: DeploymentSpec,
  { trace, report }: Tracer,
): void {
  const warn = (path: Path, rivals: readonly Path[]) => {
    const loser = trace(path).find((origin) => !isInPartialDeployment(origin));
    const winner = rivals.flatMap(trace).find(isInPartialDeployment);
    if (loser?.within !== "job" || !winner) return;
    const message = `has no effect, as ${formatOrigin(winner)} is merged over it`;
    report(warning("flink/ignored-field", message), loser);
  };
  // A savepointsDir has its effect under any upgradeMode.
  const fields = Object.keys(CONVERTED_FIELDS).filter((field) => field !== "job.upgradeMode");
  for (const field of [...fields, "job.state"]) {
    const old = getField(before, field);
    if (old === undefined || equal(old, getField(after, field))) continue;
    warn(specPath(field), (SCALE_FIELDS.includes(field) ? SCALE_FIELDS : [field]).map(specPath));
  }
  const [old, now] = [before.flinkConfiguration ?? {}, after.flinkConfiguration ?? {}];
  for (const key of Object.keys(old)) {
    if (old[key] !== now[key]) warn(optionPath(key), [optionPath(key)]);
  }
}

/** Either displaces the other. */
const SCALE_FIELDS = ["job.parallelism", "taskManager.replicas"];

function getField(spec: DeploymentSpec, field: string): Value | undefined {
  return getIn(spec, field.split("."));
}

/** A field of the spec that the operator writes over an option. */
interface Overlap {
  readonly field: string;
  readonly option: string;
  /** Gives a value that can be compared, or undefined for text that is none. */
  readonly read: (text: string) => number | string | undefined;
  /** What the operator writes when the field is absent. Otherwise the option then stands. */
  readonly implied?: number | string;
}

function listOverlaps({ mode }: DeploymentSpec): Overlap[] {
  const asIs = (text: string) => text;
  return [
    { field: "image", option: "kubernetes.container.image.ref", read: asIs },
    { field: "imagePullPolicy", option: "kubernetes.container.image.pull-policy", read: asIs },
    { field: "serviceAccount", option: "kubernetes.service-account", read: asIs },
    ...ROLES.flatMap((role) => [
      {
        field: `${role}.resource.cpu`,
        option: `kubernetes.${role.toLowerCase()}.cpu.amount`,
        read: parseDecimal,
      },
      {
        field: `${role}.resource.memory`,
        option: `${role.toLowerCase()}.memory.process.size`,
        read: parseResourceMemory,
      },
    ]),
    {
      field: "jobManager.replicas",
      option: "kubernetes.jobmanager.replicas",
      read: parseInteger,
      implied: 1,
    },
    ...mode === "standalone" ? [] : [{ field: "job.jarURI", option: "pipeline.jars", read: asIs }],
    {
      field: "job.initialSavepointPath",
      option: "execution.state-recovery.path",
      read: asIs,
      implied: "",
    },
    {
      field: "job.allowNonRestoredState",
      option: "execution.state-recovery.ignore-unclaimed-state",
      read: (text) => text.toLowerCase(),
    },
  ];
}

/**
 * Where an option and a field disagree, the option replaces a built-in value, and yields if it is a
 * default and the job has the field. Any other disagreement is an error.
 */
export function reconcileOptions(
  merged: DeploymentSpec,
  { trace, report }: Tracer,
): DeploymentSpec {
  const { flinkConfiguration: configuration = {} } = merged;
  const findOrigin = (field: string) =>
    getField(merged, field) === undefined ? undefined : trace(specPath(field))[0];

  /** Compares the option with the field's `value`. Gives the option's text if that is to win. */
  const settle = ({ field, option, read }: Overlap, value: Value | undefined) => {
    const text = getOption(configuration, option);
    if (text === undefined || value === undefined) return undefined;
    if (read(text) === read(String(value))) return undefined;
    const rival = findOrigin(field);
    if (!rival && read(text) !== undefined) return text;

    const path = optionPath(option);
    const [origin] = trace(path);
    const isDefault = origin?.within === "settings" && origin.path[0] !== "flinkPropertiesOverride";
    if (!rival) report(error(`is not a valid value for ${field}, which it stands for`, path));
    else if (!isDefault || rival.within !== "job") {
      const message = `differs from ${formatOrigin(rival)}, which the operator would write over it`;
      report(error(`${message}; remove one of them`, path));
    }
    return undefined;
  };

  let spec = merged;
  const set = (field: string, value: Value) => {
    spec = applyPatch(spec, setIn({}, field.split("."), value));
  };
  for (const overlap of listOverlaps(merged)) {
    const value = getField(merged, overlap.field) ?? overlap.implied;
    const text = settle(overlap, value);
    if (text === undefined) continue;
    set(overlap.field, typeof value === "number" ? Number(overlap.read(text)) : text);
  }

  const { parallelism = 0, replicas } = getScale(merged);
  const field = replicas === undefined ? "job.parallelism" : "taskManager.replicas";
  const text = settle(
    { field, option: "parallelism.default", read: parseInteger },
    replicas === undefined ? parallelism : replicas * (countSlots(merged) ?? 1),
  );
  if (text !== undefined) spec = withScale(spec, { parallelism: Number(text) });

  // The built-in memory also gives way to pools that add up to another total.
  for (const role of ROLES) {
    const field = `${role}.resource.memory`;
    const isBuiltIn = !findOrigin(field) && getField(spec, field) === getField(merged, field);
    if (isBuiltIn && isSizedByPools(role, configuration) && findMemoryFault(role, spec)) {
      set(field, null);
    }
  }
  return spec;
}
