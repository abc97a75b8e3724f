// One step, however it was written, and what follows from it.
import * as z from "zod/mini";
import {
  asList,
  asText,
  getIn,
  type InputError,
  isFields,
  own,
  type Path,
  type Value,
} from "../../data/mod.ts";
import type { Context } from "../../engine/mod.ts";
import {
  anyValue,
  checkedText,
  isEncrypted,
  nonEmptyText,
  type Resource,
  validate,
  validateDnsLabel,
} from "../../kube/mod.ts";
import { PIPELINE, PIPELINE_LABEL } from "./dataflow.ts";
import { DEFAULT_NAME, type StepSpec, stepSpec } from "./schema/spec.ts";
import { NO_STATUS, type StepStatus, stepStatus } from "./schema/status.ts";
import type { Settings } from "./settings.ts";

/** An entry of a Pipeline's `steps`, or a Step. */
export interface Step {
  readonly source: Resource;
  /** Where `spec` is in the source. */
  readonly path: Path;
  readonly pipeline: string;
  /** What its objects are named after. */
  readonly fullName: string;
  readonly spec: StepSpec;
  readonly status: StepStatus;
}

/** Puts a step's name before a message. An index alone would leave the reader counting entries. */
export function aboutStep(name: string, message: string): string {
  return `step ${JSON.stringify(name)}: ${message}`;
}

/** A name with its namespace, as a key. */
export function namespacedName(
  namespace: string | undefined,
  name: string,
  context: Context,
): string {
  return `${namespace ?? context.defaultNamespace ?? ""}/${name}`;
}

export function replicaCount(step: Step, settings: Settings): number {
  const { replicas, scale } = step.spec;
  if (replicas !== undefined) return replicas;
  if (scale === undefined) return 1;
  const { minReplicas, maxReplicas = Infinity, replicaRatio } = scale;
  const wanted = replicaRatio ? Number(pendingMessages(step, settings) / BigInt(replicaRatio)) : 0;
  return Math.min(Math.max(wanted, minReplicas), maxReplicas);
}

function pendingMessages({ fullName, status }: Step, settings: Settings): bigint {
  const stated = own(settings.pending, fullName);
  if (stated !== undefined) return BigInt(stated);
  const sources = Object.values(status.sourceStatuses ?? {});
  return sources.reduce((sum, { pending = 0 }) => sum + BigInt(pending), 0n);
}

/** A StatefulSet restarts whatever exits, so a step that is meant to finish cannot be one. */
export function isStatefulSet({ spec }: Step, { workload }: Settings): boolean {
  return workload === "StatefulSet" && !spec.terminator && spec.restartPolicy !== "Never";
}

export function hasService({ spec }: Step): boolean {
  return spec.sources?.some(({ http }) => http) ?? false;
}

const stepObject = z.strictObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.object({
    name: nonEmptyText,
    namespace: z.optional(checkedText((name) => name ? validateDnsLabel(name) : undefined)),
    labels: z.optional(z.object({ [PIPELINE_LABEL]: z.optional(z.string()) })),
  }),
  spec: z.optional(anyValue),
  status: z.optional(anyValue),
});

const pipelineObject = z.extend(stepObject, {
  spec: z.strictObject({ steps: z.optional(z.array(anyValue)) }),
});

/** Returns the steps that are well formed. The faults of the others are reported. */
export function readSteps(source: Resource, context: Context): Step[] {
  if (isEncrypted(source)) {
    const message = "cannot be turned into Pods, as SOPS has encrypted it; decrypt it, and take " +
      "its secret values from a Secret with secretKeyRef";
    context.error(source, message);
    return [];
  }
  return source.kind === PIPELINE.kind ? readPipeline(source, context) : readStep(source, context);
}

function readPipeline(source: Resource, context: Context): Step[] {
  const checked = validate(pipelineObject, source.object);
  for (const fault of checked.ok ? [] : checked.faults) {
    context.error(source, withVersionHint(fault, source), fault.path);
  }
  return asList(getIn(source.object, ["spec", "steps"])).flatMap((entry, index) => {
    const path = ["spec", "steps", index];
    const spec = parserFor(source, entry, context)(stepSpec, entry, path);
    if (!checked.ok || !spec) return [];
    const fullName = `${source.name}-${spec.name}`;
    return { source, path, pipeline: source.name, fullName, spec, status: NO_STATUS };
  });
}

function readStep(source: Resource, context: Context): Step[] {
  const metadata = context.parse(source, stepObject)?.metadata;
  const parse = parserFor(source, source.object.spec, context);
  const spec = parse(stepSpec, source.object.spec, ["spec"]);
  const status = parse(stepStatus, source.object.status ?? {}, ["status"]);
  if (!metadata || !spec || !status) return [];

  const { name, labels } = metadata;
  const suffix = `-${spec.name}`;
  const derived = name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
  const pipeline = labels?.[PIPELINE_LABEL] || derived;
  return [{ source, path: ["spec"], pipeline, fullName: name, spec, status }];
}

type Parser = <T>(schema: z.ZodMiniType<T>, value: Value | undefined, path: Path) => T | undefined;

/** Like `context.parseValue`, with the name of the step that is written as `spec` in each message. */
function parserFor(source: Resource, spec: Value | undefined, context: Context): Parser {
  const name = asText(getIn(spec, ["name"])) || DEFAULT_NAME;
  return (schema, value, path) => {
    const checked = validate(schema, value, path);
    if (checked.ok) return checked.value;
    for (const fault of checked.faults) {
      context.error(source, aboutStep(name, withVersionHint(fault, source)), fault.path);
    }
    return undefined;
  };
}

/** Dataflow's own examples are of its last release, which added fields and changed two into maps. */
function withVersionHint({ message, path }: InputError, { object }: Resource): string {
  const field = path.at(-1);
  const mayBeLater = message.startsWith("unknown field") || field === "runtime" ||
    ((field === "filter" || field === "map") && isFields(getIn(object, path)));
  return mayBeLater
    ? `${message} (precast reads Dataflow v0.0.30, not the schemas of later releases)`
    : message;
}
