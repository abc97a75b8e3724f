/** Names a sort of warning, as `area/what`. Users list codes in their settings, so none changes. */
export type Code = `${string}/${string}`;

/** The codes of the engine, the hosts and the commands. Each function declares its own. */
export const COMMON_CODES: readonly Code[] = [
  "check/later-function",
  "diff/ignored-kustomization",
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
];
