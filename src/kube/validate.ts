// Runs a zod schema over Kubernetes data, and words its complaints for people.
import * as z from "zod/mini";
import {
  InputError,
  mapEntriesDeep,
  own,
  type Path,
  suggestion,
  typeName,
  type Value,
} from "../data/mod.ts";

/** The parsed value, or all that is wrong with it. */
export type Validated<T> =
  | { readonly ok: true; readonly value: T }
  | { readonly ok: false; readonly faults: readonly InputError[] };

// zod drops this key without a word, so it goes through under another name.
const PROTO = "__proto__";
const PROTO_STAND_IN = "__proto__\0";

/** Checks `value`, found at `path`. As in Kubernetes, a field that is null counts as absent. */
export function validate<T>(
  schema: z.ZodMiniType<T>,
  value: Value | undefined,
  path: Path = [],
): Validated<T> {
  let hasProto = false;
  const input = value === undefined || value === null
    ? undefined
    : mapEntriesDeep(value, (key, child) => {
      hasProto ||= key === PROTO;
      return child === null ? undefined : [key === PROTO ? PROTO_STAND_IN : key, child];
    });
  // Compiling a schema pays off only over far more objects than a render has.
  const result = schema.safeParse(input, { error: describeIssue, jitless: true });
  if (!result.success) {
    return { ok: false, faults: result.error.issues.flatMap((issue) => toFaults(issue, path)) };
  }
  if (hasProto) restoreProto(result.data);
  return { ok: true, value: result.data };
}

function restoreProto(value: unknown): void {
  if (typeof value !== "object" || value === null) return;
  const field = Object.getOwnPropertyDescriptor(value, PROTO_STAND_IN);
  if (field) Reflect.deleteProperty(Object.defineProperty(value, PROTO, field), PROTO_STAND_IN);
  Object.values(value).forEach(restoreProto);
}

function toFaults(issue: z.core.$ZodIssue, base: Path): InputError[] {
  const path = [...base, ...issue.path.map(toStep)];
  if (issue.code === "unrecognized_keys") {
    const known = issue.message.split(" ").filter((key) => key !== "");
    return issue.keys.map((key) =>
      new InputError(`unknown field${suggestion(key, known)}`, [...path, toStep(key)])
    );
  }
  if (issue.code === "invalid_key") return issue.issues.flatMap((inner) => toFaults(inner, path));
  if (issue.code === "invalid_union") {
    // The alternative of the right type has the useful message.
    const [meant] = issue.errors.filter((issues) => !issues.some(isWrongType));
    if (meant) return meant.flatMap((inner) => toFaults(inner, path));
  }
  return [new InputError(issue.message, path)];
}

function toStep(key: PropertyKey): string | number {
  if (typeof key === "number") return key;
  return key === PROTO_STAND_IN ? PROTO : String(key);
}

function isWrongType({ code, path }: z.core.$ZodIssue): boolean {
  return path.length === 0 && ["invalid_type", "invalid_value", "invalid_union"].includes(code);
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "true or false",
  int: "a whole number",
  object: "a map",
  record: "a map",
};

/** Quotes a value only where it should have been one of a few words: others may be secrets. */
function describeIssue(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "is required";
  switch (issue.code) {
    case "invalid_type":
      return wrongType(issue.expected, issue.input);
    case "invalid_value": {
      const given = typeof issue.input === "string"
        ? JSON.stringify(issue.input)
        : typeName(issue.input);
      return `must be ${
        issue.values.map((value) => JSON.stringify(value)).join(" or ")
      }, not ${given}`;
    }
    case "too_small":
      if (issue.origin === "string" || issue.origin === "array") {
        return issue.minimum === 1
          ? "must not be empty"
          : `needs a length of ${issue.minimum} or more`;
      }
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "too_big":
      if (issue.origin === "string") return `must have at most ${issue.maximum} characters`;
      if (issue.origin === "array") return `must have at most ${issue.maximum} entries`;
      return `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}`;
    case "invalid_format":
      return `must match ${issue.pattern ?? issue.format}`;
    case "invalid_union":
      return `cannot be ${typeName(issue.input)}`;
    case "unrecognized_keys":
      // Only here is the schema at hand. `toFaults` makes one message of this for each key.
      return issue.inst instanceof z.ZodMiniObject ? Object.keys(issue.inst.shape).join(" ") : "";
    default:
      return "is not valid";
  }
}

function wrongType(expected: string, input: unknown): string {
  if (expected === "number" && typeof input === "bigint") return "is too large";
  if (expected === "int" && typeof input === "number") return "must be a whole number";
  const cure = expected === "string" && typeof input !== "object" ? "; put it in quotes" : "";
  return `must be ${own(TYPE_NAMES, expected) ?? `a ${expected}`}, not ${typeName(input)}${cure}`;
}
