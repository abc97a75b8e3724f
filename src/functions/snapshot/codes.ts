import type { Code } from "../../engine/mod.ts";

export const CODES: readonly Code[] = [
  "snapshot/cannot-roll",
  "snapshot/dangling-name",
  "snapshot/early-hook",
  "snapshot/flux-variable",
  "snapshot/local-template",
  "snapshot/missing-reference",
  "snapshot/name-in-parameter",
  "snapshot/near-miss",
  "snapshot/no-pod-template",
  "snapshot/patch-kept-as-text",
  "snapshot/stays-live",
  "snapshot/unpinned-trigger",
  "snapshot/unrecorded-use",
];
