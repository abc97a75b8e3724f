import * as fc from "fast-check";
import { SETTINGS } from "./arbitraries.ts";
import { PROPERTIES } from "./properties.ts";

for (const [name, property] of Object.entries(PROPERTIES)) {
  Deno.test(name, () => fc.assert(property, SETTINGS));
}
