import { InputError, own, suggestion } from "../../data/mod.ts";
import { hex } from "./bytes.ts";
import { type Meter, Output } from "./meter.ts";
import { NO_VALUE, sprint, sprintln } from "./print.ts";
import { sprintf } from "./printf.ts";
import { describe, goLength, isMap, isTrue, NIL_LIST, toInteger, type Value } from "./value.ts";

export interface Builtin {
  /** The fewest arguments that it takes, and the most. */
  readonly least: number;
  readonly most?: number;
  /** The first argument of this truth is the result, and the rest are not evaluated. */
  readonly stopsAt?: boolean;
  readonly call: (args: readonly Value[], meter: Meter) => Value;
}

const BUILTINS: Readonly<Record<string, Builtin>> = {
  and: { least: 1, stopsAt: false, call: (args) => args.at(-1) },
  or: { least: 1, stopsAt: true, call: (args) => args.at(-1) },
  not: { least: 1, most: 1, call: ([value]) => !isTrue(value) },
  eq: { least: 2, call: ([a, ...others], meter) => others.some((b) => equals(a, b, meter)) },
  ne: { least: 2, most: 2, call: ([a, b], meter) => !equals(a, b, meter) },
  lt: { least: 2, most: 2, call: ([a, b], meter) => compare(a, b, meter) < 0 },
  le: { least: 2, most: 2, call: ([a, b], meter) => compare(a, b, meter) <= 0 },
  gt: { least: 2, most: 2, call: ([a, b], meter) => compare(a, b, meter) > 0 },
  ge: { least: 2, most: 2, call: ([a, b], meter) => compare(a, b, meter) >= 0 },
  len: { least: 1, most: 1, call: ([item]) => BigInt(goLength(item) ?? refuse("len", item)) },
  index: { least: 1, call: index },
  slice: { least: 1, most: 4, call: slice },
  join: { least: 2, most: 2, call: join },
  print: { least: 0, call: sprint },
  println: { least: 0, call: sprintln },
  printf: { least: 1, call: printf },
  urlquery: { least: 0, call: urlquery },
};

const UNSUPPORTED = ["define", "template", "block", "call", "html", "js"];

export function findBuiltin(name: string): Builtin {
  const builtin = own(BUILTINS, name);
  if (builtin) return builtin;
  if (UNSUPPORTED.includes(name)) throw new InputError(`"${name}" is not supported`);
  throw new InputError(`there is no function "${name}"${suggestion(name, Object.keys(BUILTINS))}`);
}

export function checkCount(name: string, { least, most = Infinity }: Builtin, count: number): void {
  if (count >= least && count <= most) return;
  const [side, bound] = count < least ? ["at least ", least] : ["at most ", most];
  const wanted = `${least === most ? "" : side}${bound} argument${bound === 1 ? "" : "s"}`;
  throw new InputError(`${name} takes ${wanted}, not ${count}`);
}

function refuse(name: string, value: Value): never {
  throw new InputError(`${name} cannot take ${describe(value)}`);
}

function equals(a: Value, b: Value, meter: Meter): boolean {
  const isNil = (value: Value): boolean => value === undefined || value === NIL_LIST;
  const areLists = Array.isArray(a) && Array.isArray(b);
  if (a === undefined || b === undefined || areLists && (isNil(a) || isNil(b))) {
    return isNil(a) && isNil(b);
  }
  return typeof a === "boolean" && typeof b === "boolean" ? a === b : compare(a, b, meter) === 0;
}

function compare(a: Value, b: Value, meter: Meter): number {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (typeof a === "string" && typeof b === "string") {
    meter.step(Math.min(a.length, b.length));
    return a < b ? -1 : Number(a > b);
  }
  const [x, y] = [toInteger(a), toInteger(b)];
  if (x !== undefined && y !== undefined) return Number(x - y);
  throw new InputError(`cannot compare ${describe(a)} with ${describe(b)}`);
}

function index([start, ...keys]: readonly Value[], meter: Meter): Value {
  return keys.reduce((item: Value, key): Value => {
    if (Array.isArray(item)) return item[position(key, item.length - 1)];
    if (typeof item === "string") {
      return { type: "uint8", value: BigInt(item.charCodeAt(position(key, item.length - 1))) };
    }
    if (!isMap(item)) refuse("index", item);
    if (typeof key !== "string") throw new InputError(`a key is a string, not ${describe(key)}`);
    meter.step(key.length);
    return item.entries.get(key) ?? (item.type === "map[string]string" ? "" : NIL_LIST);
  }, start ?? refuse("index", start));
}

function slice([item, ...bounds]: readonly Value[], meter: Meter): Value {
  if (typeof item !== "string" && !Array.isArray(item)) refuse("slice", item);
  if (typeof item === "string" && bounds.length > 2) {
    throw new InputError("slice takes at most 2 indexes for a string");
  }
  const [from = 0, to = item.length, cap = to] = bounds.map((at) => position(at, item.length));
  if (from > to || to > cap) throw new InputError("the indexes of slice are out of order");
  meter.step(to - from);
  return item === NIL_LIST ? item : item.slice(from, to);
}

function position(value: Value, last: number): number {
  const at = toInteger(value);
  if (at === undefined) throw new InputError(`an index is an integer, not ${describe(value)}`);
  if (at < 0 || at > last) throw new InputError(`the index ${at} is out of range`);
  return Number(at);
}

function join([list = NIL_LIST, separator]: readonly Value[], meter: Meter): string {
  if (!Array.isArray(list) || typeof separator !== "string") {
    const given = `${describe(list)} and ${describe(separator)}`;
    throw new InputError(`join takes a list and then a string, not ${given}`);
  }
  const out = new Output(meter);
  list.forEach((item, i) => out.write(i > 0 ? separator + item : item));
  return out.text;
}

function printf([format, ...args]: readonly Value[], meter: Meter): string {
  if (typeof format === "string") return sprintf(format, args, meter);
  throw new InputError(`the format of printf is a string, not ${describe(format)}`);
}

function urlquery(args: readonly Value[], meter: Meter): string {
  const out = new Output(meter);
  const text = sprint(args.map((arg) => arg ?? NO_VALUE), meter);
  const encode = (byte: string): string =>
    byte === " " ? "+" : `%${hex(byte.charCodeAt(0)).toUpperCase()}`;
  out.write(text.replace(/[^\w.~-]/g, encode));
  return out.text;
}
