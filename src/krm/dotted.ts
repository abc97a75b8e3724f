// Settings given as text under dotted keys, in a ConfigMap or with `--set`.
// By way of `z.core`, these classes would bring all of zod into the bundle.
import * as core from "zod/v4/core";
import { setIn } from "../data/path.ts";
import { type Fields, own, type Value } from "../data/value.ts";
import { parseYaml } from "../yaml/read.ts";

type Schema = core.$ZodType;

/**
 * Sets one dotted key. The schema tells how to read the text, so `123` is a string where a string
 * belongs, and where a key ends: all that follows a map of strings is one key, dots and all.
 */
export function setDotted(settings: Fields, schema: Schema, key: string, text: string): Fields {
  const path: string[] = [];
  let forms = formsOf(schema);
  for (let rest = key.split("."); rest.length > 0;) {
    const values = forms.flatMap((form) =>
      form instanceof core.$ZodRecord ? formsOf(form._zod.def.valueType) : []
    );
    const isLastKey = values.length > 0 && !values.some(isMapForm);
    const name = rest.slice(0, isLastKey ? rest.length : 1).join(".");
    rest = isLastKey ? [] : rest.slice(1);
    path.push(name);
    forms = [...values, ...forms.flatMap((form) => fieldForms(form, name))];
  }
  return setIn(settings, path, readAs(forms, text));
}

/** The schemas that input may match, with options, defaults, conversions and unions peeled off. */
function formsOf(schema: Schema): Schema[] {
  if (schema instanceof core.$ZodUnion) return schema._zod.def.options.flatMap(formsOf);
  if (schema instanceof core.$ZodLazy) return formsOf(schema._zod.innerType);
  if (schema instanceof core.$ZodPipe) {
    const { in: input, out: output } = schema._zod.def;
    return formsOf(input instanceof core.$ZodTransform ? output : input);
  }
  const isWrapper = schema instanceof core.$ZodOptional || schema instanceof core.$ZodDefault ||
    schema instanceof core.$ZodPrefault || schema instanceof core.$ZodNullable;
  return isWrapper ? formsOf(schema._zod.def.innerType) : [schema];
}

function fieldForms(form: Schema, name: string): Schema[] {
  const field = form instanceof core.$ZodObject ? own(form._zod.def.shape, name) : undefined;
  return field ? formsOf(field) : [];
}

function isMapForm(form: Schema): boolean {
  return form instanceof core.$ZodObject || form instanceof core.$ZodRecord;
}

function isTextForm(form: Schema): boolean {
  return form instanceof core.$ZodString || form instanceof core.$ZodEnum;
}

function readAs(forms: readonly Schema[], text: string): Value {
  if (forms.some(isTextForm) && !(forms.some(isMapForm) && /^\s*\{/.test(text))) return text;
  const isListOfWords = forms.some((form) =>
    form instanceof core.$ZodArray && formsOf(form._zod.def.element).some(isTextForm)
  );
  if (isListOfWords && !/^\s*(\[|- )/.test(text)) return text.split(/[\s,]+/).filter(Boolean);
  // Null would count as absent, and an unknown key must not pass for that.
  return parseYaml(text) ?? (forms.length === 0 ? text : null);
}
