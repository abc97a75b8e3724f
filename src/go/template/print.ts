import { InputError } from "../../data/mod.ts";
import { type Meter, Output } from "./meter.ts";
import { formatScalar, pad, type Spec } from "./scalar.ts";
import { goType, isMap, isStruct, readField, type Value } from "./value.ts";

/** How Go's fmt prints whole values. */

/** What a template prints for a missing map key. */
export const NO_VALUE = "<no value>";

const PLAIN: Spec = { verb: "v", flags: "" };
/** A float can have hundreds of exact digits, all of which are worked out to round it. */
const FLOAT_BYTES = 512;

/** `fmt.Sprint`: a space goes between two arguments if neither is a string. */
export function sprint(args: readonly Value[], meter: Meter): string {
  const out = new Output(meter);
  args.forEach((arg, i) => {
    if (i > 0 && typeof arg !== "string" && typeof args[i - 1] !== "string") out.write(" ");
    printValue(out, arg);
  });
  return out.text;
}

export function sprintln(args: readonly Value[], meter: Meter): string {
  const out = new Output(meter);
  printEach(out, args, " ", (arg) => printValue(out, arg));
  out.write("\n");
  return out.text;
}

/** Prints the argument of one verb of `printf`. */
export function printArgument(out: Output, value: Value, spec: Spec): void {
  const { verb, flags } = spec;
  const isComposite = Array.isArray(value) || isMap(value) || isStruct(value);
  if (isComposite && (verb === "p" || "vw".includes(verb) && flags.includes("#"))) {
    throw new InputError(
      `%${verb === "p" ? "" : "#"}${verb} of a list, map or struct is not supported`,
    );
  }
  if (verb === "T" && value !== undefined) printValue(out, typeName(value), { ...spec, verb: "s" });
  else if (verb === "w") printBadVerb(out, value, spec);
  else printValue(out, value, spec);
}

/** Prints a value. The verb applies to each string inside a list, a map or the struct. */
export function printValue(out: Output, value: Value, spec = PLAIN): void {
  const print = (inner: Value): void => printValue(out, inner, spec);
  if (Array.isArray(value)) {
    out.write("[");
    printEach(out, value, " ", print);
    out.write("]");
  } else if (isMap(value)) {
    out.write("map[");
    printEach(out, value.entries, " ", ([key, item]) => {
      print(key);
      out.write(":");
      print(item);
    });
    out.write("]");
  } else if (isStruct(value)) {
    out.write("{");
    printEach(out, value.fields.keys(), " ", (name) => {
      if (spec.verb === "v" && spec.flags.includes("+")) out.write(`${name}:`);
      print(readField(value, name));
    });
    out.write("}");
  } else if (value === undefined) {
    if ("vT".includes(spec.verb)) out.write(pad("<nil>", spec));
    else printBadVerb(out, value, spec);
  } else {
    if (typeof value === "number") out.meter.step(FLOAT_BYTES);
    // A verb may look at each character, which costs more than to copy it.
    if (typeof value === "string" && spec !== PLAIN) out.meter.step(value.length * 4);
    const text = formatScalar(value, spec);
    if (text === undefined) printBadVerb(out, value, spec);
    else out.write(text);
  }
}

/** Prints `string=a`, as fmt does where it complains of an argument. */
export function printWithType(out: Output, value: Value, spec = PLAIN): void {
  out.write(typeName(value));
  if (value === undefined) return;
  out.write("=");
  printValue(out, value, spec);
}

export function printEach<T>(
  out: Output,
  items: Iterable<T>,
  separator: string,
  print: (item: T) => void,
): void {
  let count = 0;
  for (const item of items) {
    if (count++ > 0) out.write(separator);
    print(item);
  }
}

function printBadVerb(out: Output, value: Value, spec: Spec): void {
  out.write(`%!${spec.verb}(`);
  printWithType(out, value, { ...spec, verb: "v", isFallback: spec.verb !== "w" });
  out.write(")");
}

function typeName(value: Value): string {
  if (isStruct(value)) throw new InputError("printing the type of the data is not supported");
  return goType(value);
}
