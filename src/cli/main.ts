import { suggestion } from "../data/suggest.ts";
import { FUNCTIONS } from "../pipeline.ts";
import type { Command } from "./command.ts";
import { EXIT, exitWith, UsageError } from "./exit.ts";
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
  const [name = "-", ...rest] = args;
  const functions = FUNCTIONS.map((fn) => fn.name);
  if (name.startsWith("-") || functions.includes(name)) return functionCommand(args);
  if (name === "help") return functionCommand(["--help"]);
  if (!isCommand(name)) {
    throw new UsageError(
      `unknown command "${name}"${suggestion(name, [...functions, ...Object.keys(COMMANDS)])}`,
    );
  }
  if (rest.includes("--version")) return main(["--version"]);
  const { command } = await COMMANDS[name]();
  if (!rest.includes("--help") && !rest.includes("-h")) return command.run(rest);
  print(`${SUMMARIES[name]}\n\n${command.help}`);
  return EXIT.ok;
}

await exitWith(() => main(Deno.args));
