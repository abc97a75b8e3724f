// JSON Schema for precast's own kinds, from the definitions that check them in a render.
import * as z from "zod/mini";
import { PRECAST, specSchema } from "../engine/mod.ts";
import { flinkJob, FUNCTIONS } from "../functions/mod.ts";
import { described } from "../kube/mod.ts";

const precast = z.strictObject({
  apiVersion: z.literal(PRECAST.apiVersion),
  kind: z.literal(PRECAST.kind),
  metadata: z.optional(z.looseObject({
    name: described("Any name. kpt and kustomize need one.", z.optional(z.string())),
  })),
  spec: described("The settings.", z.optional(specSchema(FUNCTIONS))),
});

export const SCHEMAS: ReadonlyMap<string, z.ZodMiniType> = new Map<string, z.ZodMiniType>([
  ["Precast", described("The settings of precast's functions.", precast)],
  ["FlinkJob", described("A Flink job, for precast to make an operator's object of.", flinkJob)],
]);

/** The text of one schema that accepts whatever any of `schemas` does. */
export function writeJsonSchema(schemas: readonly z.ZodMiniType[]): string {
  const [first, second] = schemas;
  const schema = z.toJSONSchema(first && !second ? first : z.union(schemas), {
    // The newest draft that all editors know.
    target: "draft-7",
    io: "input",
    unrepresentable: "any",
  });
  return `${JSON.stringify(schema, undefined, 2)}\n`;
}
