// The command that a host runs: a ResourceList on stdin, and one on stdout.
import { InputError } from "../data/error.ts";
import type { KrmFunction } from "../krm/function.ts";
import { type Answer, refusal, respond } from "../krm/respond.ts";
import { hasErrors, resultOf } from "../krm/result.ts";
import { runProgram } from "./exec.ts";
import { EXIT, UsageError } from "./exit.ts";
import { print, printResults, readStdin } from "./stdio.ts";
import { VERSION } from "./version.ts";

export interface Service {
  readonly functions: readonly KrmFunction[];
  /** The one function to run. By default the settings choose. */
  readonly command?: string;
  readonly help: string;
}

// node:util's parseArgs would add a third to the time that a small render takes.
const FLAGS = ["--allow-exec", "--help", "-h", "--version"];

/** Gives the exit code. */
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
    answer = refusal([resultOf("error", `stdin: ${error.message}`)]);
  }
  printResults(answer.results);
  print(answer.output);
  return hasErrors(answer.results) ? EXIT.failed : EXIT.ok;
}

/** The help of a command that runs one function. `program` is how it is started. */
export function functionHelp({ name, summary }: KrmFunction, program: string): string {
  return `${summary}

Usage: ${program} [--allow-exec]

A KRM function: it reads a ResourceList on stdin and writes one on stdout. Its settings are
spec.${name} of a Precast, or the keys of a ConfigMap.

Options:
  --allow-exec  Let the settings ask for a program to be run

Example:
  kpt fn eval my-package --exec "${program}"
`;
}
