// How a case's expectations are compared with output: by meaning, not by text.
import assert from "node:assert/strict";
import { getIn } from "../../src/data/path.ts";
import { isBookkeeping } from "../../src/engine/ownership.ts";
import { parseYaml } from "../../src/yaml/read.ts";

const MEANINGFUL_WHEN_EMPTY = [
  "emptyDir",
  "cat",
  "flatten",
  "expand",
  "log",
  "labelSelector",
  "namespaceSelector",
  "selector",
];
const UNITS = {
  "": 1,
  n: 1e-9,
  u: 1e-6,
  m: 1e-3,
  k: 1e3,
  M: 1e6,
  G: 1e9,
  T: 1e12,
  Ki: 2 ** 10,
  Mi: 2 ** 20,
  Gi: 2 ** 30,
  Ti: 2 ** 40,
};

/** Leaves out nulls, empty values and bookkeeping; reads quantities, and JSON in an env value. */
function meaning(value, path) {
  const [parent, key] = [path.at(-2), path.at(-1)];
  if (value === null || value === undefined || (key === "value" && value === "")) return undefined;
  if (Array.isArray(value)) {
    return value.length > 0 ? value.map((item) => meaning(item, [])) : undefined;
  }
  if (typeof value === "object") {
    const entries = Object.entries(value)
      .map(([name, child]) => [name, isBookkeeping(name) ? undefined : meaning(child, [key, name])])
      .filter(([, child]) => child !== undefined);
    return entries.length > 0 || MEANINGFUL_WHEN_EMPTY.includes(key)
      ? Object.fromEntries(entries)
      : undefined;
  }
  if (parent === "requests" || parent === "limits" || key === "sizeLimit") {
    const [, amount, unit] = /^(.*?\d\.?)([a-zA-Z]*)$/.exec(String(value));
    return (Number(amount) * UNITS[unit]).toPrecision(14);
  }
  return key === "value" && /^\{"/.test(value) ? { json: meaning(parseYaml(value), []) } : value;
}

export function assertExpectation({ kind, name, namespace, count = 1, at = [], ...rest }, items) {
  const found = items.filter(({ kind: itsKind, metadata }) =>
    itsKind === kind && (name === undefined || metadata.name === name) &&
    (namespace === undefined || metadata.namespace === namespace)
  );
  assert.equal(found.length, count, `the number of ${kind} ${name ?? ""}`);
  if (!("equals" in rest)) return;
  const steps = Array.isArray(at) ? at : at.split(".").filter(Boolean);
  for (const item of found) {
    const actual = steps.reduce(
      (value, step) => getIn(value, [Array.isArray(value) ? Number(step) : step]),
      item,
    );
    assert.deepEqual(meaning(actual, steps), meaning(rest.equals, steps));
  }
}
