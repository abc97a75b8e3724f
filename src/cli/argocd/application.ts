// What an Application says, as options of `precast render`. None of it is ever on a command line.
import * as z from "zod/mini";
import { InputError } from "../../data/error.ts";
import { formatPath } from "../../data/path.ts";
import { dnsLabelFault } from "../../kube/names.ts";
import { nonEmptyText, stringMap } from "../../kube/schema.ts";
import { validate } from "../../kube/validate.ts";
import { parseYaml } from "../../yaml/read.ts";
import { writeJson } from "../../yaml/write.ts";

export interface Application {
  readonly namespace: string | undefined;
  /** As for `--set`. */
  readonly set: readonly string[];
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
export function readApplication(variable: (name: string) => string | undefined): Application {
  const namespace = variable("ARGOCD_APP_NAMESPACE") || undefined;
  const fault = namespace && dnsLabelFault(namespace);
  if (fault) throw new InputError(`the destination namespace: ${fault}`);

  const parameters = parametersOf(variable(PARAMETERS) ?? "");
  const strict = parameters.findLast(({ name }) => name === "strict");
  if (strict && !["", "true", "false"].includes(strict.string ?? "not a string")) {
    throw new InputError('the parameter "strict" must be the string "true" or "false"');
  }
  return {
    namespace,
    set: parameters.filter(({ name }) => name !== "strict").flatMap(assignmentsOf),
    strict: strict?.string === "true",
  };
}

function parametersOf(json: string): Parameter[] {
  const checked = validate(z._default(z.array(parameter), []), parseYaml(json), [PARAMETERS]);
  if (checked.ok) return checked.value;
  throw new InputError(
    checked.faults.map(({ path, message }) => `${formatPath(path)}: ${message}`).join("; "),
  );
}

/** A parameter's name is a setting's dotted key. The map `set` holds any such keys. */
function assignmentsOf({ name, string, array, map = {} }: Parameter): string[] {
  const prefix = name === "set" ? "" : `${name}.`;
  return [
    ...string === undefined ? [] : [`${name}=${string}`],
    ...array === undefined ? [] : [`${name}=${writeJson(array)}`],
    ...Object.entries(map).map(([key, value]) => `${prefix}${key}=${value}`),
  ];
}
