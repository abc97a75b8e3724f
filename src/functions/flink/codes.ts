import type { Code } from "../../engine/mod.ts";

export const CODES: readonly Code[] = [
  "flink/default-account",
  "flink/ignored-field",
  "flink/job-manager-replicas",
  "flink/no-version",
  "flink/repeated-control",
  "flink/stateless-upgrade",
  "flink/unknown-field",
];
