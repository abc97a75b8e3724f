import { FUNCTIONS } from "../pipeline.ts";

/** The commands that are not functions, and what each does. */
export const SUMMARIES = {
  render: "Print the manifests to apply, from files, directories or stdin",
  diff: "Render two versions, and show what would change in the cluster and why",
  check: "Fail on invalid input, or on a package whose rendered files are out of date",
  graph: "Print a Mermaid flowchart of what is generated and what refers to it",
  schema: "Print the JSON Schema of Precast and FlinkJob, for editors",
  publish: "Publish the snapshots of templates in a cluster, once they are quiet and idle",
  prune: "Delete the snapshots and copies in a cluster that nothing uses",
  argocd: "Answer Argo CD, as its config management plugin",
} as const;

/** What `precast --help` prints. */
export function overview(): string {
  const table = (rows: readonly (readonly [string, string])[]) =>
    rows.map(([name, summary]) => `  ${name.padEnd(11)}${summary}`).join("\n");
  return `precast does at render time what Kubernetes controllers do unseen in a cluster.

Usage: precast [COMMAND] [OPTIONS]

With no command it is a KRM function for kpt and kustomize: it reads a ResourceList on stdin, runs
the functions in this order, and writes a ResourceList on stdout. Each is also a command.

Functions:
${table(FUNCTIONS.map(({ name, summary }) => [name, summary]))}

Commands:
${table(Object.entries(SUMMARIES))}

Options:
  --allow-exec  Let the settings ask for a program to be run
  --help        Print this, or after a command, that command's help
  --version     Print the version

Example:
  precast render examples/platform
`;
}
