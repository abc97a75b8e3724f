// precast's own messages quote names, keys and words, any of which may repeat a secret.
import { type Fields, memoized } from "../data/mod.ts";
import { holdsSecrets } from "./signs.ts";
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

/** An object, and the text that it was read from. */
interface Read {
  readonly object: Fields;
  readonly kind: string;
  readonly fragment?: { readonly text: string | undefined };
}

/** Returns the results with the secrets hidden. With no results it reads none of the objects. */
export function hideInResults<Result extends Quoting>(
  results: readonly Result[],
  known: SecretValues | readonly Read[],
): Result[] {
  if (results.length === 0) return [];
  const secrets = known instanceof SecretValues ? known : readValues(known);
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

function readValues(resources: readonly Read[]): SecretValues {
  // A walk through every object would add a twentieth to a render that has one note.
  const isHolder = memoized(holdsSecrets);
  const holders = resources.filter(({ kind, fragment }) =>
    isHolder(kind) || fragment?.text === undefined ||
    /secret|stringData|Opaque/i.test(fragment.text)
  );
  return new SecretValues(holders, resources);
}
