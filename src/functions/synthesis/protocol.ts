// What Eno's executor sends to a Synthesizer's command, Secrets included, and what it accepts back.
import * as z from "zod/mini";
import {
  asFields,
  asList,
  asText,
  type Fields,
  InputError,
  isFields,
  isList,
  presentEntries,
  presentKeys,
  setIn,
} from "../../data/mod.ts";
import { marshal } from "../../go/mod.ts";
import {
  deferred,
  displayName,
  isKind,
  nonEmptyText,
  type Resource,
  SECRET,
  stringMap,
  validate,
  type Validated,
  withAnnotation,
} from "../../kube/mod.ts";
import { isJson, parseYaml } from "../../yaml/mod.ts";
import { ENO_PREFIX } from "./api.ts";
import { withoutBookkeeping } from "./digest.ts";
import type { Synthesis } from "./inputs.ts";

/** Returns the command's stdin. Synthesizers match it with `sed`, so it is Go's text to the byte. */
export function writeRequest({ inputs, synthesizer }: Synthesis): string {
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
  if (!isList(value.items) && !isEmptyResourceList(value)) {
    const fault = 'is not a ResourceList: it must have its objects under "items"';
    return { ok: false, faults: [new InputError(fault)] };
  }
  const checked = validate(responseSchema, value);
  if (!checked.ok) return checked;
  const items = asList(value.items).filter(isFields);
  return { ok: true, value: { items, results: checked.value.results } };
}

const RESOURCE_LIST_KEYS = ["apiVersion", "kind", "metadata", "functionConfig", "items", "results"];

/** Eno takes any other object for an empty list too, and all the earlier output would be pruned. */
function isEmptyResourceList(value: Fields): boolean {
  return ["", "List", "ResourceList"].includes(asText(value.kind) ?? "") &&
    presentKeys(value).every((key) => RESOURCE_LIST_KEYS.includes(key));
}

export function isSecret(resource: Resource): boolean {
  return isKind(resource, SECRET);
}

/** Returns the object as Eno would read it: the API server moves a Secret's `stringData` into `data`. */
export function asStored(resource: Resource): Fields {
  const { stringData, ...stored } = resource.object;
  if (!isSecret(resource) || stringData === undefined) return resource.object;
  const encoded = presentEntries(asFields(stringData)).map(([key, value]) => {
    if (typeof value !== "string" && value !== null) {
      throw new InputError(`stringData.${key} of ${displayName(resource)} must be a string`);
    }
    return [key, new TextEncoder().encode(value ?? "").toBase64()];
  });
  return { ...stored, data: { ...asFields(stored.data), ...Object.fromEntries(encoded) } };
}

/** Returns `text` with the values of these Secrets masked, whether encoded, decoded or cut into lines. */
export function maskSecrets(text: string, secrets: readonly Resource[]): string {
  const values = secrets.flatMap((secret) => Object.values(asFields(asStored(secret).data)));
  return values.flatMap((value) => spellings(asText(value) ?? ""))
    .filter((form) => form !== "")
    .sort((a, b) => b.length - a.length)
    .reduce((rest, form) => rest.replaceAll(form, "***"), text);
}

function spellings(base64: string): string[] {
  try {
    const lines = new TextDecoder().decode(Uint8Array.fromBase64(base64)).split("\n");
    return [base64, ...lines].map((form) => form.trim());
  } catch {
    return [base64];
  }
}
