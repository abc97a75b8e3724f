// Secrets among the inputs of a local run.
import { InputError } from "../data/error.ts";
import { asFields, asText, entriesOf, type Fields } from "../data/value.ts";
import { isKind, type Resource, titleOf } from "../krm/resource.ts";

export function isSecret(resource: Resource): boolean {
  return isKind(resource, { apiVersion: "v1", kind: "Secret" });
}

/** The object as Eno would read it: the API server moves a Secret's `stringData` into `data`. */
export function asStored(resource: Resource): Fields {
  const { stringData, ...stored } = resource.object;
  if (!isSecret(resource) || stringData === undefined) return resource.object;
  const encoded = entriesOf(asFields(stringData)).map(([key, value]) => {
    if (typeof value !== "string" && value !== null) {
      throw new InputError(`stringData.${key} of ${titleOf(resource)} must be a string`);
    }
    return [key, new TextEncoder().encode(value ?? "").toBase64()];
  });
  return { ...stored, data: { ...asFields(stored.data), ...Object.fromEntries(encoded) } };
}

/** `text` with the values of these Secrets masked, whether encoded, decoded or cut into lines. */
export function masked(text: string, secrets: readonly Resource[]): string {
  const values = secrets.flatMap((secret) => Object.values(asFields(asStored(secret).data)));
  return values.flatMap((value) => formsOf(asText(value) ?? ""))
    .filter((form) => form !== "")
    .sort((a, b) => b.length - a.length)
    .reduce((rest, form) => rest.replaceAll(form, "***"), text);
}

function formsOf(base64: string): string[] {
  try {
    const lines = new TextDecoder().decode(Uint8Array.fromBase64(base64)).split("\n");
    return [base64, ...lines].map((form) => form.trim());
  } catch {
    return [base64];
  }
}
