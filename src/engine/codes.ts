/** The code of each sort of warning. Users list them in their settings, so one never changes. */
export const CODES = [
  "agent/blocks-completion",
  "agent/hidden-agent",
  "agent/hidden-namespace",
  "agent/hook",
  "agent/host-network",
  "agent/ignored-field",
  "agent/inline-secret",
  "agent/invalid-pod",
  "agent/limit-range",
  "agent/lost-additions",
  "agent/lost-edit",
  "agent/misplaced-annotation",
  "agent/missing-ca",
  "agent/no-token",
  "agent/pod-security",
  "agent/port-conflict",
  "agent/port-name",
  "agent/quota",
  "agent/stub-without-image",
  "agent/subpackage",
  "agent/sync-wave",
  "agent/windows",

  "check/later-function",

  "diff/ignored-kustomization",

  "flink/default-account",
  "flink/ignored-field",
  "flink/job-manager-replicas",
  "flink/no-version",
  "flink/repeated-control",
  "flink/stateless-upgrade",
  "flink/unknown-field",

  "history/forbidden-list",

  "input/doubtful-yaml",
  "input/empty",
  "input/repeated-object",

  "kpt/other-function",
  "kpt/stale-subpackage",
  "kpt/unselected-output",

  "kustomize/renamed-across-namespaces",

  "output/lost-comment",
  "output/too-large",

  "prune/forbidden-list",

  "settings/unlisted-function",

  "snapshot/dangling-name",
  "snapshot/early-hook",
  "snapshot/local-template",
  "snapshot/missing-reference",
  "snapshot/near-miss",
  "snapshot/no-pod-template",
  "snapshot/patch-kept-as-text",
  "snapshot/unpinned-trigger",
  "snapshot/unrecorded-use",
  "snapshot/unselected-configmap",

  "step/bare-pods",
  "step/no-replicas",
  "step/restarts",
  "step/terminator",
  "step/unused-pending",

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
] as const;

export type Code = typeof CODES[number];
