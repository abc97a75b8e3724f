// The JSON that the controller hashes and hands to the runner. A JavaScript object cannot hold its
// key order, since keys such as "10" always come first, so the order is taken from the schema.
import * as core from "zod/v4/core";
import { isFields, isList, own, presentKeys, type Value } from "../../data/mod.ts";
import { compareUtf8, marshal, marshalString } from "../../go/mod.ts";
import { unwrapped } from "../../kube/mod.ts";

type Schema = core.$ZodType | undefined;

/** Dataflow was built with Go 1.16, which had no short form for these two. */
const OLD_ESCAPES: Readonly<Record<string, string>> = { "\\b": "\\u0008", "\\f": "\\u000c" };

/** Writes what `schema` gave: a struct's fields in the schema's order, and all other keys sorted. */
export function marshalAs(schema: Schema, value: Value): string {
  return write(schema, value).replace(/\\./g, (escape) => OLD_ESCAPES[escape] ?? escape);
}

function write(schema: Schema, value: Value): string {
  if (!isList(value) && !isFields(value)) return marshal(value);
  const type = schema && unwrapped(schema);
  if (isList(value)) {
    const element = type instanceof core.$ZodArray ? type._zod.def.element : undefined;
    return `[${value.map((item) => write(element, item)).join(",")}]`;
  }
  const shape = type instanceof core.$ZodObject ? type._zod.def.shape : {};
  const entry = type instanceof core.$ZodRecord ? type._zod.def.valueType : undefined;
  const keys = [
    ...Object.keys(shape).filter((key) => value[key] !== undefined),
    ...presentKeys(value).filter((key) => !Object.hasOwn(shape, key)).sort(compareUtf8),
  ];
  const members = keys.map((key) =>
    `${marshalString(key)}:${write(own(shape, key) ?? entry, value[key] ?? null)}`
  );
  return `{${members.join(",")}}`;
}
