import type { Code } from "../../engine/mod.ts";

export const CODES: readonly Code[] = [
  "step/bare-pods",
  "step/no-replicas",
  "step/restarts",
  "step/terminator",
  "step/unused-pending",
];
