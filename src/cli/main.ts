// Where the launcher starts the commands that are not functions.
import type { Command } from "./command.ts";
import { EXIT, runMain } from "./exit.ts";
import { functionCommand } from "./function.ts";
import { SUMMARIES } from "./overview.ts";
import { print } from "./stdio.ts";

type Name = keyof typeof SUMMARIES;

const COMMANDS: Record<Name, () => Promise<{ command: Command }>> = {
  render: () => import("./render.ts"),
  diff: () => import("./diff.ts"),
  check: () => import("./check.ts"),
  graph: () => import("./graph.ts"),
  schema: () => import("./schema.ts"),
  publish: () => import("./publish.ts"),
  prune: () => import("./prune.ts"),
  argocd: () => import("./argocd/command.ts"),
};

function isCommand(name: string): name is Name {
  return Object.hasOwn(COMMANDS, name);
}

async function main(args: string[]): Promise<number> {
  const [name = "", ...rest] = args;
  if (!isCommand(name)) return functionCommand(args);
  if (rest.includes("--version")) return functionCommand(["--version"]);
  const { command } = await COMMANDS[name]();
  if (!rest.includes("--help") && !rest.includes("-h")) return command.run(rest);
  print(`${SUMMARIES[name]}\n\n${command.help}`);
  return EXIT.ok;
}

await runMain(() => main(Deno.args));
// A request that was given up on must not keep the process alive.
Deno.unrefTimer(setTimeout(() => Deno.exit(), 200));
