// The function commands: a ResourceList on stdin, and one on stdout. Hosts start these on every
// render, so they load nothing else.
import { InputError, suggestion } from "../data/mod.ts";
import { errorResult, hasErrors, type KrmFunction } from "../engine/mod.ts";
import { FUNCTION_NAMES, FUNCTIONS } from "../functions/mod.ts";
import type { Answer } from "../hosts/mod.ts";
import { refusal, respond } from "../hosts/resource-list/mod.ts";
import { print, printResults, readStdin, runProgram } from "../io/mod.ts";
import { COMMAND_NAMES } from "./command-names.ts";
import { EXIT, runMain, UsageError } from "./exit.ts";

/** Runs the function that `args` names, or else those that the settings do. Returns the exit code. */
export function functionCommand(args: readonly string[]): Promise<number> {
  const word = args.find((arg) => !arg.startsWith("-"));
  const fn = FUNCTIONS.find(({ name }) => name === word);
  if (word !== undefined && !fn) {
    const known = [...FUNCTION_NAMES, ...COMMAND_NAMES];
    throw new UsageError(`unknown command "${word}"${suggestion(word, known)}`);
  }
  const help = fn ? functionHelp(fn) : 'A KRM function. For its commands, run "precast --help".\n';
  const flags = fn ? args.toSpliced(args.indexOf(fn.name), 1) : args;
  return serve({ functions: FUNCTIONS, command: fn?.name, help }, flags);
}

/** The whole of a file in `functions/`. */
export function runFunction(name: string): Promise<void> {
  return runMain(() => functionCommand([name, ...Deno.args]));
}

function functionHelp({ name, summary }: KrmFunction): string {
  return `${summary}

Usage: precast ${name} [--allow-exec]

A KRM function: it reads a ResourceList on stdin and writes one on stdout. Its settings are
spec.${name} of a Precast, or the keys of a ConfigMap.

Options:
  --allow-exec  Let the settings ask for a program to be run

Example:
  kpt fn eval my-package --exec "precast ${name}"
`;
}

export const VERSION = "0.2.0";

export interface Service {
  readonly functions: readonly KrmFunction[];
  /** The one function to run. By default the settings choose. */
  readonly command?: string;
  readonly help: string;
}

// An option parser would add a third to the time that a small render takes.
const FLAGS = ["--allow-exec", "--help", "-h", "--version"];

/** Returns the exit code. */
export async function serve(
  { functions, command, help }: Service,
  args: readonly string[],
): Promise<number> {
  const unknown = args.find((arg) => !FLAGS.includes(arg));
  if (unknown !== undefined) {
    throw new UsageError(
      `unknown argument "${unknown}"; a function takes its settings from the ResourceList. See --help`,
    );
  }
  if (args.includes("--version")) {
    print(`precast ${VERSION}\n`);
    return EXIT.ok;
  }
  if (args.includes("--help") || args.includes("-h") || Deno.stdin.isTerminal()) {
    print(help);
    return EXIT.ok;
  }

  let answer: Answer;
  try {
    const exec = args.includes("--allow-exec") ? runProgram : undefined;
    answer = await respond(functions, readStdin(), { command, exec });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    answer = refusal([errorResult(`stdin: ${error.message}`)]);
  }
  printResults(answer.results);
  print(answer.output);
  return hasErrors(answer.results) ? EXIT.failed : EXIT.ok;
}
