// An Application's plugin parameters.
import * as z from "zod/mini";
import { formatPath, InputError, type StringMap } from "../../data/mod.ts";
import type { Override } from "../../engine/mod.ts";
import { nonEmptyText, stringMap, validate } from "../../kube/mod.ts";
import { parseYaml, writeJson } from "../../yaml/mod.ts";

export const PARAMETERS = "ARGOCD_APP_PARAMETERS";

const parameter = z.object({
  name: nonEmptyText,
  string: z.optional(z.string()),
  array: z.optional(z.array(z.string())),
  map: z.optional(stringMap),
});

type Parameter = z.output<typeof parameter>;

/**
 * Each method takes a parameter out, and those that are left are settings. It returns undefined for
 * one that is absent or blank, and throws an InputError for one of another type.
 */
export class Parameters {
  #left: readonly Parameter[];

  /** Throws an InputError if `json` is not as Argo CD would write it. */
  constructor(json: string) {
    const checked = validate(z._default(z.array(parameter), []), parseYaml(json), [PARAMETERS]);
    if (!checked.ok) {
      throw new InputError(
        checked.faults.map(({ path, message }) => `${formatPath(path)}: ${message}`).join("; "),
      );
    }
    this.#left = checked.value;
  }

  string(name: string): string | undefined {
    return this.#take(name, "string", "a string").at(-1)?.string;
  }

  boolean(name: string): boolean | undefined {
    const expected = 'the string "true" or "false"';
    const text = this.#take(name, "string", expected).at(-1)?.string;
    if (text === undefined || text === "true" || text === "false") {
      return text === undefined ? undefined : text === "true";
    }
    throw new InputError(`the parameter "${name}" must be ${expected}`);
  }

  array(name: string): string[] | undefined {
    const given = this.#take(name, "array", "an array");
    const entries = given.flatMap(({ array = [] }) => array).filter((entry) => entry !== "");
    return given.length > 0 ? entries : undefined;
  }

  map(name: string): StringMap | undefined {
    const given = this.#take(name, "map", "a map");
    const entries = given.flatMap(({ map = {} }) => Object.entries(map));
    return given.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  /** A parameter's name is a setting's dotted key. The map `set` holds any such keys. */
  overrides(): Override[] {
    const isCleared = (each: Parameter) =>
      ["functions", "defaultNamespace"].includes(each.name) && isBlank(each);
    return this.#left.filter((each) => !isCleared(each)).flatMap(({ name, string, array, map }) => {
      const prefix = name === "set" ? "" : `${name}.`;
      const values = [string, array && writeJson(array)].filter((text) => text !== undefined);
      return [
        ...values.map((text): Override => [name, text]),
        ...Object.entries(map ?? {}).map(([key, text]): Override => [prefix + key, text]),
      ];
    });
  }

  #take(name: string, type: "string" | "array" | "map", expected: string): Parameter[] {
    const given = this.#left.filter((each) => each.name === name && !isBlank(each));
    this.#left = this.#left.filter((each) => each.name !== name);
    if (given.every((each) => isBlank({ ...each, [type]: undefined }))) return given;
    throw new InputError(`the parameter "${name}" must be ${expected}`);
  }
}

/** What Argo CD's form sends for an announced parameter that the user has cleared. */
function isBlank({ string, array = [], map = {} }: Parameter): boolean {
  return !string && array.every((entry) => entry === "") && Object.keys(map).length === 0;
}
