import { InputError } from "../../data/mod.ts";

/** A Go value. A bigint is an `int`, a number a `float64`, and undefined is nil or "no value". */
export type Value = undefined | boolean | bigint | number | string | Byte | List | GoMap | Struct;

/** What `index` takes from a string. */
export interface Byte {
  readonly type: "uint8";
  readonly value: bigint;
}

export type List = string[];

export interface GoMap {
  readonly type: "map[string]string" | "map[string][]string";
  /** In the order of their keys. */
  readonly entries: ReadonlyMap<string, Value>;
}

export interface Struct {
  readonly type: "struct";
  readonly fields: ReadonlyMap<string, Value | InputError>;
}

/** What `index` gives for a missing list. Unlike other empty lists, it equals nil. */
export const NIL_LIST: List = [];

export function isMap(value: Value): value is GoMap {
  return typeof value === "object" && "entries" in value && !Array.isArray(value);
}

export function isStruct(value: Value): value is Struct {
  return typeof value === "object" && "fields" in value;
}

/** The value of an `int` or a `uint8`. */
export function toInteger(value: Value): bigint | undefined {
  if (typeof value === "bigint") return value;
  return typeof value === "object" && "value" in value ? value.value : undefined;
}

export function goLength(value: Value): number | undefined {
  if (typeof value === "string" || Array.isArray(value)) return value.length;
  return isMap(value) ? value.entries.size : undefined;
}

export function isTrue(value: Value): boolean {
  return Boolean(goLength(value) ?? toInteger(value) ?? value);
}

/** The name of the type in Go. */
export function goType(value: Value): string {
  if (value === undefined) return "<nil>";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "bigint") return "int";
  if (typeof value === "number") return "float64";
  if (typeof value === "string") return "string";
  return Array.isArray(value) ? "[]string" : value.type;
}

/** The type, for a message. */
export function describe(value: Value): string {
  return value === undefined ? "a missing value" : `a value of type ${goType(value)}`;
}

export function readField(struct: Struct, name: string): Value {
  const field = struct.fields.get(name);
  if (field instanceof InputError) throw field;
  return field;
}
