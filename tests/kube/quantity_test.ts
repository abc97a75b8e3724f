import assert from "node:assert/strict";
import * as z from "zod/mini";
import {
  canonicalQuantity,
  compareQuantities,
  parseQuantity,
  quantity,
  toNumber,
  wholeUnits,
} from "../../src/kube/quantity.ts";
import { validate } from "../../src/kube/validate.ts";
import table from "../conformance/quantity.json" with { type: "json" };

Deno.test("quantities are read and written as apimachinery does", () => {
  for (const { input, canonical, error } of table) {
    if (error) {
      const message = `cannot parse quantity ${JSON.stringify(input)}`;
      assert.throws(() => parseQuantity(input), { name: "InputError", message });
    } else {
      assert.equal(canonicalQuantity(input), canonical, input);
      assert.equal(canonicalQuantity(canonical), canonical);
    }
  }
});

Deno.test("an amount beyond the suffixes keeps its value", () => {
  assert.equal(canonicalQuantity("1000E"), "1e21");
  assert.equal(canonicalQuantity("1.953125Ki"), "2000");
});

Deno.test("extreme exponents and lengths cost no work", () => {
  assert.throws(() => parseQuantity("1e999999999"), /too large/);
  assert.throws(() => parseQuantity("9".repeat(1e6)), /over 100 characters/);
  assert.equal(canonicalQuantity("1e-999999999"), "1e-9");
});

Deno.test("comparison is exact, across notations", () => {
  const compare = (a, b) => compareQuantities(parseQuantity(a), parseQuantity(b));
  assert.equal(compare("1Ki", "1024000m"), 0);
  assert.equal(compare("1G", "1Gi"), -1);
  assert.equal(compare("9007199254740993", "9007199254740992"), 1);
});

Deno.test("a quantity converts to units and to a number", () => {
  assert.equal(wholeUnits(parseQuantity("2G")), 2_000_000_000n);
  assert.equal(wholeUnits(parseQuantity("1001m")), 2n);
  assert.equal(toNumber(parseQuantity("300m")), 0.3);
});

Deno.test("the schema takes strings and numbers, and words its faults", () => {
  const schema = z.object({ cpu: quantity });
  const read = (cpu) => {
    const result = validate(schema, { cpu });
    return result.ok ? result.value.cpu : result.faults.map(({ message }) => message).join();
  };
  assert.equal(read(0.5), "500m");
  assert.equal(read("1024Mi"), "1Gi");
  assert.equal(read(9007199254740993n), "9007199254740993");
  assert.equal(read("1KK"), 'cannot parse quantity "1KK"');
  assert.equal(read(true), "must be a quantity such as 500m or 2Gi, not a boolean");
  assert.equal(read(null), "is required");
  assert.deepEqual(z.toJSONSchema(quantity, { io: "input" }).type, ["string", "number"]);
});
