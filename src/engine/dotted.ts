// Settings given as text under dotted keys, in a ConfigMap or with `--set`.
import * as core from "zod/v4/core";
import { type Fields, own, setIn, type Value } from "../data/mod.ts";
import { unwrapped } from "../kube/mod.ts";
import { parseYaml } from "../yaml/mod.ts";

type Schema = core.$ZodType;

/**
 * Sets one dotted key. The schema tells how to read the text, so `123` is a string where a string
 * belongs, and where a key ends: all that follows a map of strings is one key, dots and all.
 */
export function setDotted(settings: Fields, schema: Schema, key: string, text: string): Fields {
  const path: string[] = [];
  let forms = alternatives(schema);
  for (let rest = key.split("."); rest.length > 0;) {
    const values = forms.flatMap((form) =>
      form instanceof core.$ZodRecord ? alternatives(form._zod.def.valueType) : []
    );
    const isLastKey = values.length > 0 && !values.some(isMapSchema);
    const name = rest.slice(0, isLastKey ? rest.length : 1).join(".");
    rest = isLastKey ? [] : rest.slice(1);
    path.push(name);
    forms = [...values, ...forms.flatMap((form) => fieldAlternatives(form, name))];
  }
  return setIn(settings, path, readAs(forms, text));
}

/** The schemas that input may match: several for a union, and otherwise one. */
function alternatives(schema: Schema): Schema[] {
  const type = unwrapped(schema);
  return type instanceof core.$ZodUnion ? type._zod.def.options.flatMap(alternatives) : [type];
}

function fieldAlternatives(form: Schema, name: string): Schema[] {
  const field = form instanceof core.$ZodObject ? own(form._zod.def.shape, name) : undefined;
  return field ? alternatives(field) : [];
}

function isMapSchema(form: Schema): boolean {
  return form instanceof core.$ZodObject || form instanceof core.$ZodRecord;
}

function isTextSchema(form: Schema): boolean {
  return form instanceof core.$ZodString || form instanceof core.$ZodEnum;
}

function readAs(forms: readonly Schema[], text: string): Value {
  if (forms.some(isTextSchema) && !(forms.some(isMapSchema) && /^\s*\{/.test(text))) return text;
  const isListOfWords = forms.some((form) =>
    form instanceof core.$ZodArray && alternatives(form._zod.def.element).some(isTextSchema)
  );
  if (isListOfWords && !/^\s*(\[|- )/.test(text)) return text.split(/[\s,]+/).filter(Boolean);
  // Null would count as absent, and an unknown key must not pass for that.
  return parseYaml(text) ?? (forms.length === 0 ? text : null);
}
