// The words that schemas of Kubernetes objects and of settings have in common.
import * as z from "zod/mini";
// By way of `z.core`, these classes would bring all of zod into the bundle.
import * as core from "zod/v4/core";
import { type Fields, InputError, type Value } from "../data/mod.ts";
import { validateAnnotationKey, validateLabelValue, validateQualifiedName } from "./names.ts";

const anyText = z.string();

/** Any value, passed on as written. */
export const anyValue: z.ZodMiniType<Value> = z.custom<Value>((value) => value !== undefined);

/** Any map, passed on as written. */
export const anyFields: z.ZodMiniType<Fields> = z.record(anyText, anyValue);

export const stringMap: z.ZodMiniType<Record<string, string>> = z.record(anyText, anyText);

export const nonEmptyText: z.ZodMiniString<string> = anyText.check(z.minLength(1));

export const labelMap = deferred(() =>
  z.record(checkedText(validateQualifiedName), checkedText(validateLabelValue))
);

export const annotationMap = deferred(() => z.record(checkedText(validateAnnotationKey), anyText));

/** A list that is empty when absent, and has at most `limit` entries. */
export function listOf<Entry extends z.ZodMiniType>(
  entry: Entry,
  limit?: number,
): z.ZodMiniDefault<z.ZodMiniArray<Entry>> {
  const list = z.array(entry);
  return z._default(limit === undefined ? list : list.check(z.maxLength(limit)), []);
}

/** A map whose listed fields are checked and whose others are kept as written. */
export function openObject<Shape extends z.core.$ZodShape>(
  shape: Shape,
): z.ZodMiniObject<Shape, z.core.$catchall<z.ZodMiniType<Value | undefined>>> {
  return z.catchall(z.object(shape), anyValue);
}

export type Deferred<Schema extends z.ZodMiniType> = z.ZodMiniNonOptional<z.ZodMiniLazy<Schema>>;

/**
 * A schema that is built when a value first meets it. Building all of them would be a fifth of a
 * small render. It must neither take nor give an absent value: put any `optional` or default around it.
 */
export function deferred<Schema extends z.ZodMiniType>(
  build: () => Schema,
): Deferred<Schema> {
  // zod would build a bare lazy schema at once, to ask whether it has a default.
  return z.nonoptional(z.lazy(build));
}

/** Builds a deferred schema now, for another to extend. */
export function built<Schema extends z.ZodMiniType>(schema: Deferred<Schema>): Schema {
  return schema.def.innerType.def.getter();
}

/** The schema that says what shape input has, under any options, defaults and conversions. */
export function unwrapped(schema: core.$ZodType): core.$ZodType {
  if (schema instanceof core.$ZodLazy) return unwrapped(schema._zod.innerType);
  if (schema instanceof core.$ZodPipe) {
    const { in: input, out: output } = schema._zod.def;
    return unwrapped(input instanceof core.$ZodTransform ? output : input);
  }
  const isWrapper = schema instanceof core.$ZodOptional || schema instanceof core.$ZodNonOptional ||
    schema instanceof core.$ZodDefault || schema instanceof core.$ZodPrefault ||
    schema instanceof core.$ZodNullable;
  return isWrapper ? unwrapped(schema._zod.def.innerType) : schema;
}

/** Adds the description that `precast schema` hands to editors. */
export function described<Schema extends z.ZodMiniType>(text: string, schema: Schema): Schema {
  const own = z.globalRegistry.has(schema) ? schema.clone() : schema;
  z.globalRegistry.add(own, { ...z.globalRegistry.get(schema), description: text });
  return own;
}

/** A string that passes one of the checks in `names.ts`, or a check of that form. */
export function checkedText(fault: (text: string) => string | undefined): z.ZodMiniString<string> {
  return anyText.check(({ value, issues }) => {
    const message = fault(value);
    if (message !== undefined) issues.push({ code: "custom", message, input: value });
  });
}

/** Passes what `schema` accepts through `convert`, which may throw an InputError. */
export function converted<Schema extends z.ZodMiniType, Output>(
  schema: Schema,
  convert: (value: z.output<Schema>) => Output,
): z.ZodMiniPipe<Schema, z.ZodMiniTransform<Awaited<Output>, z.output<Schema>>> {
  return z.pipe(
    schema,
    z.transform((input: z.output<Schema>, { issues }): Output => {
      try {
        return convert(input);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        issues.push({ code: "custom", message: error.message, path: [...error.path], input });
        return z.NEVER;
      }
    }),
  );
}
