import type { Code } from "../../engine/mod.ts";

export const CODES: readonly Code[] = [
  "synthesis/binding-overrides-ref",
  "synthesis/env",
  "synthesis/ignored-label",
  "synthesis/missing-input",
  "synthesis/no-namespace",
  "synthesis/node-affinity",
  "synthesis/not-synthesized",
  "synthesis/program",
  "synthesis/reconciler-only",
  "synthesis/renamed-input",
  "synthesis/unused-program",
];
