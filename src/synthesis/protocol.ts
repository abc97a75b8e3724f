// What Eno's executor sends to a Synthesizer's command, and what it accepts back.
import * as z from "zod/mini";
import { InputError } from "../data/error.ts";
import { setIn } from "../data/path.ts";
import { asList, type Fields, isFields } from "../data/value.ts";
import { marshal } from "../go/json.ts";
import { withAnnotation } from "../kube/object.ts";
import { deferred, nonEmptyText, stringMap } from "../kube/schema.ts";
import { validate, type Validated } from "../kube/validate.ts";
import { isJson, parseYaml } from "../yaml/read.ts";
import { ENO_PREFIX } from "./api.ts";
import { withoutBookkeeping } from "./digest.ts";
import type { Synthesis } from "./plan.ts";
import { asStored } from "./secrets.ts";

/** The command's stdin. Synthesizers match it with `sed`, so it is Go's text to the byte. */
export function requestOf({ inputs, synthesizer }: Synthesis): string {
  const items = inputs.flatMap(({ ref, namespace, resource }) => {
    if (!resource) return [];
    const object = withoutBookkeeping(asStored(resource));
    const placed = namespace ? setIn(object, ["metadata", "namespace"], namespace) : object;
    return [withAnnotation(placed, `${ENO_PREFIX}input-key`, ref.key)];
  });
  const optionalRefs = synthesizer.spec.refs.filter((ref) => ref.optional).map(({ key }) => key);
  const config = { apiVersion: "v1", kind: "ConfigMap", optionalRefs };
  return '{"apiVersion":"config.kubernetes.io/v1","kind":"ResourceList",' +
    `"items":${marshal(items.length > 0 ? items : null)},"functionConfig":${marshal(config)}}\n`;
}

export interface Response {
  /** The objects, exactly as they were written. */
  readonly items: readonly Fields[];
  readonly results: readonly { readonly message?: string; readonly severity?: string }[];
}

const responseSchema = deferred(() =>
  z.object({
    items: z.optional(z.array(z.object({
      apiVersion: nonEmptyText,
      kind: nonEmptyText,
      metadata: z.object({
        name: nonEmptyText,
        namespace: z.optional(z.string()),
        labels: z.optional(stringMap),
        annotations: z.optional(stringMap),
      }),
    }))),
    results: z._default(
      z.array(z.object({ message: z.optional(z.string()), severity: z.optional(z.string()) })),
      [],
    ),
  })
);

/** Reads the command's stdout. No fault quotes it, as it may hold a secret. */
export function readResponse(stdout: string): Validated<Response> {
  const value = isJson(stdout) ? parseYaml(stdout) : undefined;
  if (!isFields(value)) {
    const fault = stdout.trim() === ""
      ? "is empty; it must be a ResourceList in JSON"
      : "must be one JSON object and nothing else: no YAML, and logs only on stderr";
    return { ok: false, faults: [new InputError(fault)] };
  }
  const checked = validate(responseSchema, value);
  if (!checked.ok) return checked;
  const items = asList(value.items).filter(isFields);
  return { ok: true, value: { items, results: checked.value.results } };
}
