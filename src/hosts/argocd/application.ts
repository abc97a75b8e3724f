// What an Application says, as options of a render. None of it is ever on a command line.
import * as z from "zod/mini";
import { formatPath, InputError } from "../../data/mod.ts";
import type { Override } from "../../engine/mod.ts";
import { getEnv } from "../../io/mod.ts";
import { nonEmptyText, stringMap, validate, validateDnsLabel } from "../../kube/mod.ts";
import { parseYaml, writeJson } from "../../yaml/mod.ts";

export interface Application {
  readonly namespace: string | undefined;
  readonly overrides: readonly Override[];
  readonly strict: boolean;
}

const PARAMETERS = "ARGOCD_APP_PARAMETERS";

const parameter = z.object({
  name: nonEmptyText,
  string: z.optional(z.string()),
  array: z.optional(z.array(z.string())),
  map: z.optional(stringMap),
});

type Parameter = z.output<typeof parameter>;

/** Throws an InputError if a variable is not as Argo CD would set it. */
export function readApplication(): Application {
  const namespace = getEnv("ARGOCD_APP_NAMESPACE") || undefined;
  const fault = namespace && validateDnsLabel(namespace);
  if (fault) throw new InputError(`the destination namespace: ${fault}`);

  const parameters = parseParameters(getEnv(PARAMETERS) ?? "");
  const strict = parameters.findLast(({ name }) => name === "strict");
  if (strict && !["", "true", "false"].includes(strict.string ?? "not a string")) {
    throw new InputError('the parameter "strict" must be the string "true" or "false"');
  }
  return {
    namespace,
    overrides: parameters.filter((each) => each.name !== "strict" && !isBlank(each)).flatMap(
      toOverrides,
    ),
    strict: strict?.string === "true",
  };
}

/** What Argo CD's form sends for an announced parameter that the user has cleared. */
function isBlank({ name, string, array = [], map }: Parameter): boolean {
  return ["functions", "defaultNamespace"].includes(name) && !string && !map &&
    array.every((entry) => entry === "");
}

function parseParameters(json: string): Parameter[] {
  const checked = validate(z._default(z.array(parameter), []), parseYaml(json), [PARAMETERS]);
  if (checked.ok) return checked.value;
  throw new InputError(
    checked.faults.map(({ path, message }) => `${formatPath(path)}: ${message}`).join("; "),
  );
}

/** A parameter's name is a setting's dotted key. The map `set` holds any such keys. */
function toOverrides({ name, string, array, map = {} }: Parameter): Override[] {
  const prefix = name === "set" ? "" : `${name}.`;
  const values = [string, array && writeJson(array)].filter((text) => text !== undefined);
  return [
    ...values.map((text): Override => [name, text]),
    ...Object.entries(map).map(([key, text]): Override => [prefix + key, text]),
  ];
}
