// A role's `resources`, in Kubernetes' form. Only operators after 1.15 have that field, so what it
// says is written as `resource`, which all of them read.
import { type Fields, nonEmpty, type StringMap } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import { parseQuantity, toNumber } from "../../../kube/mod.ts";
import { limitFactorOption, optionPath, specPath, type Tracer } from "../origins.ts";
import { getOption } from "../properties.ts";
import { type Role, ROLES } from "../schema/cluster.ts";
import type { DeploymentSpec, PartialDeployment } from "../schema/deployment.ts";
import { parseDecimal, parseResourceMemory } from "../values.ts";
import { applyPatch } from "./patch.ts";
import { MAIN_CONTAINER } from "./pod.ts";
import { otherResources } from "./resources.ts";

const SIZED_BY_FLINK = ["cpu", "memory"] as const;

/** Returns a patch that takes out of `resources` whatever this partial's `resource` replaces. */
export function displaceRequirements({ spec }: PartialDeployment): Fields {
  const roles = ROLES.flatMap((role) => {
    const names = SIZED_BY_FLINK.filter((name) => spec?.[role]?.resource?.[name] !== undefined);
    const nulls = Object.fromEntries(names.map((name) => [name, null]));
    return names.length > 0 ? [[role, { resources: { requests: nulls, limits: nulls } }]] : [];
  });
  return { spec: Object.fromEntries(roles) };
}

/** Returns the spec with each role's `resources` moved to its `resource`, options and Pod. */
export function convertRequirements(spec: DeploymentSpec, tracer: Tracer): DeploymentSpec {
  return ROLES.reduce((spec, role) => convertRole(spec, role, tracer), spec);
}

function convertRole(spec: DeploymentSpec, role: Role, tracer: Tracer): DeploymentSpec {
  const resources = spec[role]?.resources;
  if (!resources) return spec;
  const { requests = {}, limits = {} } = resources;
  const cpu = requests.cpu ?? limits.cpu;
  const others = otherResources({ resources });
  return applyPatch(spec, {
    flinkConfiguration: nonEmpty({
      ...convertLimit(spec, role, "cpu", tracer),
      ...convertLimit(spec, role, "memory", tracer),
    }),
    [role]: {
      resources: null,
      resource: { cpu: cpu && countCores(cpu), memory: requests.memory ?? limits.memory },
      podTemplate: others &&
        { spec: { containers: [{ name: MAIN_CONTAINER, resources: others }] } },
    },
  });
}

/** Returns the option that sets this limit, unless the configuration already gives it. */
function convertLimit(
  spec: DeploymentSpec,
  role: Role,
  name: typeof SIZED_BY_FLINK[number],
  { trace, report }: Tracer,
): StringMap {
  const { requests, limits } = spec[role]?.resources ?? {};
  const limit = limits?.[name];
  if (limit === undefined) return {};
  const measure = name === "cpu" ? countCores : countBytes;
  const factor = measure(limit) / measure(requests?.[name] ?? limit);
  const option = limitFactorOption(role, name);
  if (parseDecimal(getOption(spec.flinkConfiguration ?? {}, option) ?? "1") === factor) return {};

  if (factor < 1 || !Number.isFinite(factor)) {
    const message = `must be above zero, and at most the limit (${limit})`;
    report(error(message, specPath(`${role}.resources.requests.${name}`)));
  } else if (trace(optionPath(option))[0]?.path.at(-1) === option) {
    const message = `differs from the ${factor} that ${role}.resources gives; remove one of them`;
    report(error(message, optionPath(option)));
  }
  return { [option]: String(factor) };
}

function countCores(quantity: string): number {
  return toNumber(parseQuantity(quantity));
}

function countBytes(size: string): number {
  return parseResourceMemory(size) ?? NaN;
}
