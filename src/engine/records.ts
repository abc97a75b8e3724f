// The annotations in which functions record their edits of users' objects, so that a later render
// can undo them. Users store these, so their names and formats never change.
import type * as z from "zod/mini";
import {
  asFields,
  asText,
  type Fields,
  InputError,
  isFields,
  memoized,
  orElse,
  type Value,
} from "../data/mod.ts";
import { getAnnotations, validate, withoutAnnotation } from "../kube/mod.ts";
import { isJson } from "../yaml/mod.ts";
import { type Item, itemSubject } from "./item.ts";
import { CONSUMED_BY, GENERATED_BY } from "./ownership.ts";
import { errorResult, type Result } from "./results.ts";

/** An annotation that a function writes. */
export interface TextRecord {
  readonly key: string;
}

/** One that holds JSON. */
export interface JsonRecord<T = unknown> extends TextRecord {
  readonly schema: z.ZodMiniType<T>;
  /** The error for a record that cannot be read. It says how to repair one. */
  readonly ifDamaged: string;
}

/** What this file needs to know of a function. */
export interface RecordKeeper {
  readonly name: string;
  /** Every annotation that it puts in the metadata of an object. */
  readonly records?: readonly (TextRecord | JsonRecord)[];
}

interface Annotated {
  readonly object: Fields;
}

/** An annotation that shows a function's work on an object. */
export interface Mark {
  /** The function's name. */
  readonly fn: string;
  readonly action: "generated" | "consumed" | "edited";
}

/** Returns what renders have done to an object. precast has touched it if there is anything. */
export function findMarks({ object }: Annotated, functions: readonly RecordKeeper[] = []): Mark[] {
  const { annotations } = asFields(object.metadata);
  const marks: Mark[] = [];
  if (!isFields(annotations)) return marks;
  const { [GENERATED_BY]: generator, [CONSUMED_BY]: consumer } = annotations;
  if (typeof generator === "string") marks.push({ fn: generator, action: "generated" });
  if (typeof consumer === "string") marks.push({ fn: consumer, action: "consumed" });
  for (const { name, records = [] } of functions) {
    for (const { key } of records) {
      if (annotations[key] !== undefined) marks.push({ fn: name, action: "edited" });
    }
  }
  return marks;
}

/** Whether the object has a record of one of `functions`. */
export function isEditedBy(resource: Annotated, functions: readonly RecordKeeper[]): boolean {
  return findMarks(resource, functions).some(({ action }) => action === "edited");
}

/** Returns an object's record, if it has one. Throws an InputError if that is damaged. */
export function readRecord<T>({ object }: Annotated, record: JsonRecord<T>): T | undefined {
  const annotation = getAnnotations(object)[record.key];
  return annotation === undefined ? undefined : parseRecord(annotation, record);
}

/** As `readRecord`, for many objects. Those with the same text get the very same value. */
export function recordReader<T>(record: JsonRecord<T>): (resource: Annotated) => T | undefined {
  const parse = memoized((annotation: Value) => parseRecord(annotation, record));
  return ({ object }) => {
    const annotation = getAnnotations(object)[record.key];
    return annotation === undefined ? undefined : parse(annotation);
  };
}

function parseRecord<T>(annotation: Value, { key, schema, ifDamaged }: JsonRecord<T>): T {
  const text = asText(annotation) ?? "";
  const checked = isJson(text) ? validate(schema, JSON.parse(text)) : undefined;
  if (checked?.ok) return checked.value;
  throw new InputError(ifDamaged, ["metadata", "annotations", key]);
}

/**
 * Taking a damaged record for an absent one would make an edit permanent, so it is an error. The
 * items come back without those records, so that the render can go on to find its other faults.
 */
export function checkRecords(
  items: readonly Item[],
  functions: readonly RecordKeeper[],
): { items: Item[]; results: Result[] } {
  const readers = functions.flatMap(({ records = [] }) => records)
    .flatMap((record) => "schema" in record ? { key: record.key, read: recordReader(record) } : []);
  const results: Result[] = [];
  const check = (item: Item): Item => {
    let { object } = item;
    for (const { key, read } of readers) {
      orElse(() => read(item), ({ message, path }) => {
        results.push(errorResult(message, itemSubject(item, path)));
        object = withoutAnnotation(object, key);
      });
    }
    return object === item.object ? item : { ...item, object };
  };
  const isAnnotated = ({ object }: Item) => asFields(object.metadata).annotations !== undefined;
  return { items: items.map((item) => isAnnotated(item) ? check(item) : item), results };
}
