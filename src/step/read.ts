// From a Pipeline or a Step to its steps.
import * as z from "zod/mini";
import { getIn, type Path } from "../data/path.ts";
import { asList, asText, type Value } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import type { Resource } from "../krm/resource.ts";
import { dnsLabelFault } from "../kube/names.ts";
import { anyValue, checkedText, nonEmptyText } from "../kube/schema.ts";
import { validate } from "../kube/validate.ts";
import { PIPELINE, PIPELINE_LABEL } from "./dataflow.ts";
import { DEFAULT_NAME, stepSpec } from "./schema/spec.ts";
import { NO_STATUS, stepStatus } from "./schema/status.ts";
import { aboutStep, type Step } from "./step.ts";

const stepObject = z.strictObject({
  apiVersion: z.string(),
  kind: z.string(),
  metadata: z.object({
    name: nonEmptyText,
    namespace: z.optional(checkedText((name) => name ? dnsLabelFault(name) : undefined)),
    labels: z.optional(z.object({ [PIPELINE_LABEL]: z.optional(z.string()) })),
  }),
  spec: z.optional(anyValue),
  status: z.optional(anyValue),
});

const pipelineObject = z.extend(stepObject, {
  spec: z.strictObject({ steps: z.optional(z.array(anyValue)) }),
});

/** The steps that are well formed. The faults of the others are reported. */
export function readSteps(source: Resource, context: Context): Step[] {
  return source.kind === PIPELINE.kind ? readPipeline(source, context) : readStep(source, context);
}

function readPipeline(source: Resource, context: Context): Step[] {
  const isValid = context.parse(source, pipelineObject) !== undefined;
  return asList(getIn(source.object, ["spec", "steps"])).flatMap((entry, index) => {
    const path = ["spec", "steps", index];
    const spec = parserFor(source, entry, context)(stepSpec, entry, path);
    if (!isValid || !spec) return [];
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
      context.error(source, aboutStep(name, fault.message), fault.path);
    }
    return undefined;
  };
}
