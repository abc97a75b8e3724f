// The entry of every command. The launcher starts the functions by functions-main.ts, which is quicker.
import { own } from "../data/mod.ts";
import { FUNCTIONS } from "../functions/mod.ts";
import type { CommandName } from "./command-names.ts";
import type { CommandModule } from "./command.ts";
import { runMain, UsageError } from "./exit.ts";
import { functionCommand, serve } from "./function.ts";

/** Each is loaded only when it is called. */
const COMMANDS: Readonly<Record<CommandName, () => Promise<CommandModule>>> = {
  diff: () => import("./diff.ts"),
  check: () => import("./check.ts"),
  init: () => import("./init.ts"),
  render: () => import("./render.ts"),
  graph: () => import("./graph.ts"),
  schema: () => import("./schema.ts"),
  publish: () => import("./publish.ts"),
  prune: () => import("./prune.ts"),
  history: () => import("./history.ts"),
  argocd: () => import("./argocd.ts"),
  helm: () => import("./helm.ts"),
};

async function main(args: string[]): Promise<number> {
  const word = args.find((arg) => !arg.startsWith("-"));
  const load = own(COMMANDS, word ?? "");
  if (load && args.includes("--version")) return functionCommand(["--version"]);
  if (load && word !== args[0]) throw new UsageError(`"${word}" must come before its options`);
  if (load) {
    await (await load()).command.parseAsync(args.slice(1), { from: "user" });
    return Deno.exitCode;
  }
  if (word === "help" || word === undefined) {
    return serve({ functions: FUNCTIONS, help: await overview() }, word ? ["--help"] : args);
  }
  return functionCommand(args);
}

async function overview(): Promise<string> {
  const row = (name: string, summary: string) => `  ${name.padEnd(11)}${summary}`;
  const commands = await Promise.all(
    Object.entries(COMMANDS).map(async ([name, load]) =>
      row(name, (await load()).command.summary())
    ),
  );
  return `precast does at render time what Kubernetes controllers do unseen in a cluster.

Usage: precast [COMMAND] [OPTIONS]

Commands:
${commands.join("\n")}

Functions:
${FUNCTIONS.map(({ name, summary }) => row(name, summary)).join("\n")}

With no command, precast is a KRM function for kpt and kustomize: it reads a ResourceList on stdin,
runs the functions that the settings name, and writes a ResourceList on stdout. The name of a
function, as the command, runs that one.

Options:
  --allow-exec  Let the settings ask for a program to be run
  --help        Print this, or after a command, that command's help
  --version     Print the version

Example:
  precast diff --base main
`;
}

await runMain(() => main(Deno.args));
// A request that was given up on must not keep the process alive.
Deno.unrefTimer(setTimeout(() => Deno.exit(), 200));
