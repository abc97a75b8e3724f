import {
  asFields,
  type Fields,
  filterFields,
  isFields,
  isList,
  nonEmpty,
  own,
  type Value,
} from "./value.ts";

/** The way to a field: keys and list indexes. */
export type Path = readonly (string | number)[];

/** The value at `path`, if there is one. */
export function getIn(value: Value | undefined, path: Path): Value | undefined {
  for (const step of path) {
    if (typeof step === "number") value = isList(value) ? value[step] : undefined;
    else value = isFields(value) ? own(value, step) : undefined;
  }
  return value;
}

/** A copy of `fields` with `value` at `path`. Missing maps on the way are made. */
export function setIn(fields: Fields, path: Path, value: Value): Fields {
  return asFields(replaced(fields, path, 0, value));
}

function replaced(old: Value | undefined, path: Path, depth: number, value: Value): Value {
  const step = path[depth];
  if (step === undefined) return value;
  if (typeof step === "number" && isList(old)) {
    return old.with(step, replaced(old[step], path, depth + 1, value));
  }
  const fields = asFields(old);
  return { ...fields, [step]: replaced(own(fields, String(step)), path, depth + 1, value) };
}

/** A copy of `fields` without the key at `path`, and without any map that this leaves empty. */
export function unsetIn(fields: Fields, path: readonly string[]): Fields {
  const [key, ...rest] = path;
  if (key === undefined || getIn(fields, path) === undefined) return fields;
  const child = rest.length > 0 ? nonEmpty(unsetIn(asFields(fields[key]), rest)) : undefined;
  return child ? { ...fields, [key]: child } : filterFields(fields, (other) => other !== key);
}

/** A path as messages show it: `spec.steps[0].name`, `metadata.labels["a.b/c"]`. */
export function formatPath(path: Path): string {
  return path.map((step, i) => {
    if (typeof step === "number" || !/^[\w-]+$/.test(step)) return `[${JSON.stringify(step)}]`;
    return i === 0 ? step : `.${step}`;
  }).join("");
}
