// A step often has the name of a ConfigMap in a variable or a parameter.
import {
  asFields,
  asList,
  asText,
  findEntries,
  listStrings,
  type Value,
} from "../../../../data/mod.ts";
import type { Write } from "./scripts.ts";

const VARIABLE = /^(?:\$[{(]?|\{\{ *(?:inputs|workflow)\.parameters\.)([\w-]+)[ })]*$/;
const ASSIGNMENT = /(?:^|[\s;])(\w+)=["']?([^\s"';]+)/g;

const LISTS = new Set(["env", "parameters"]);

/** Replaces each name that is a variable by all the values that `object` gives one of that name. */
export function resolveVariables(writes: readonly Write[], object: Value): readonly Write[] {
  if (!writes.some(({ name }) => VARIABLE.test(name ?? ""))) return writes;
  const byName = Map.groupBy(findAssignments(object), ([name]) => name);
  return writes.flatMap((write) => {
    // A value may be another variable. The loop also visits what it adds.
    const names = new Set([write.name]);
    for (const name of names) {
      const variable = VARIABLE.exec(name ?? "")?.[1];
      for (const [, value] of variable && byName.get(variable) || []) names.add(value);
    }
    return [...names].map((name) => ({ ...write, name }));
  });
}

function findAssignments(object: Value): (readonly [string, string])[] {
  const listed = findEntries(object, LISTS, []).flatMap(({ value }) => asList(value).map(asFields))
    .map(({ name, value, default: fallback }) => [name, value ?? fallback].map(asText));
  const inScripts = listStrings(object)
    .flatMap((text) => [...text.matchAll(ASSIGNMENT)].map((match) => match.slice(1)));
  return [...listed, ...inScripts].flatMap(([name, value]) => name && value ? [[name, value]] : []);
}
