// precast's own messages quote names, keys and words, any of which may repeat a secret.
import { type Fields, memoized } from "../data/mod.ts";
import { SecretValues } from "./values.ts";

/** The parts of a result that can quote the input. */
interface Quoting {
  readonly message: string;
  readonly resourceRef?: {
    readonly apiVersion: string;
    readonly kind: string;
    readonly name: string;
    readonly namespace?: string;
  };
  readonly field?: { readonly path: string };
}

/** Returns the results with the secrets of `resources` hidden. With no results it reads nothing. */
export function hideInResults<Result extends Quoting>(
  results: readonly Result[],
  resources: Iterable<{ readonly object: Fields }>,
): Result[] {
  if (results.length === 0) return [];
  const secrets = new SecretValues(resources);
  const hide = memoized((text: string) => secrets.hide(text));
  return results.map((result) => {
    const { message, resourceRef, field } = result;
    const quoted = [message, field?.path ?? "", ...Object.values(resourceRef ?? {})];
    if (quoted.every((text) => hide(text) === text)) return result;
    return {
      ...result,
      message: hide(message),
      ...field && { field: { path: hide(field.path) } },
      ...resourceRef && {
        resourceRef: {
          apiVersion: hide(resourceRef.apiVersion),
          kind: hide(resourceRef.kind),
          name: hide(resourceRef.name),
          ...resourceRef.namespace && { namespace: hide(resourceRef.namespace) },
        },
      },
    };
  });
}
