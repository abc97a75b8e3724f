import type { Code } from "../../engine/mod.ts";

export const CODES: readonly Code[] = [
  "snapshot/cannot-roll",
  "snapshot/dangling-name",
  "snapshot/early-hook",
  "snapshot/local-template",
  "snapshot/missing-reference",
  "snapshot/near-miss",
  "snapshot/no-pod-template",
  "snapshot/patch-kept-as-text",
  "snapshot/unpinned-trigger",
  "snapshot/unrecorded-use",
];
