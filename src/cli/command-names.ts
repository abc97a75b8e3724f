/** The commands that are not functions. The launcher grants each its permissions. */
export const COMMAND_NAMES = [
  "init",
  "render",
  "diff",
  "check",
  "graph",
  "schema",
  "publish",
  "prune",
  "history",
  "argocd",
  "helm",
] as const;

export type CommandName = typeof COMMAND_NAMES[number];
