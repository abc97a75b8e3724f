// Some fields of a FlinkDeployment stand for one of Flink's options. The operator writes the field
// over the option, so an option that disagrees with its field would be lost.
import { setIn, type Value } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import { isSizedByPools, readMemoryOptions } from "../memory/options.ts";
import { formatOrigin, optionPath, specPath, type Tracer } from "../origins.ts";
import { getOption } from "../properties.ts";
import { ROLES } from "../schema/cluster.ts";
import { type DeploymentSpec, getField } from "../schema/deployment.ts";
import { parseDecimal, parseInteger, parseResourceMemory } from "../values.ts";
import { applyPatch } from "./patch.ts";
import { findRoleMemoryFault } from "./resources.ts";
import { countSlots, getScale, withScale } from "./scale.ts";

interface OptionField {
  readonly field: string;
  readonly option: string;
  /** Returns a value that can be compared, or undefined if the text is not valid. */
  readonly read: (text: string) => number | string | undefined;
  /** What the operator writes if the field is absent. Without this, it leaves the option alone. */
  readonly implied?: number | string;
}

function listOptionFields({ mode }: DeploymentSpec): OptionField[] {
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
 * Resolves disagreements between an option and its field. An option beats a built-in value, and a
 * job's field beats an option among the defaults. Any other disagreement is an error.
 */
export function reconcileOptions(
  merged: DeploymentSpec,
  { trace, report }: Tracer,
): DeploymentSpec {
  const { flinkConfiguration: configuration = {} } = merged;
  const findOrigin = (field: string) =>
    getField(merged, field) === undefined ? undefined : trace(specPath(field))[0];

  /** Returns the option's text if it should replace the field's `value`. Reports a conflict. */
  const winningOption = ({ field, option, read }: OptionField, value: Value | undefined) => {
    const text = getOption(configuration, option);
    if (text === undefined || value === undefined) return undefined;
    if (read(text) === read(String(value))) return undefined;
    const fieldOrigin = findOrigin(field);
    if (!fieldOrigin && read(text) !== undefined) return text;

    const path = optionPath(option);
    const [origin] = trace(path);
    const isDefault = origin?.within === "settings" && origin.path[0] !== "flinkPropertiesOverride";
    if (!fieldOrigin) report(error(`is not a valid value for ${field}, which it stands for`, path));
    else if (!isDefault || fieldOrigin.within !== "job") {
      const message = `differs from ${
        formatOrigin(fieldOrigin)
      }, which the operator would write over it`;
      report(error(`${message}; remove one of them`, path));
    }
    return undefined;
  };

  let spec = merged;
  const set = (field: string, value: Value) => {
    spec = applyPatch(spec, setIn({}, field.split("."), value));
  };
  for (const pair of listOptionFields(merged)) {
    const value = getField(merged, pair.field) ?? pair.implied;
    const text = winningOption(pair, value);
    if (text === undefined) continue;
    set(pair.field, typeof value === "number" ? Number(pair.read(text)) : text);
  }

  const { parallelism = 0, replicas } = getScale(merged);
  const field = replicas === undefined ? "job.parallelism" : "taskManager.replicas";
  const text = winningOption(
    { field, option: "parallelism.default", read: parseInteger },
    replicas === undefined ? parallelism : replicas * (countSlots(merged) ?? 1),
  );
  if (text !== undefined) spec = withScale(spec, { parallelism: Number(text) });

  // The built-in memory also gives way to pools that add up to another total.
  for (const role of ROLES) {
    const field = `${role}.resource.memory`;
    const isBuiltIn = !findOrigin(field) && getField(spec, field) === getField(merged, field);
    const isSized = isSizedByPools(readMemoryOptions(role, configuration));
    if (isBuiltIn && isSized && findRoleMemoryFault(role, spec)) {
      set(field, null);
    }
  }
  return spec;
}
