// Declaring a command. Its options, their types and its help all come from the one declaration.
import { Command, type CommanderError, Option } from "@commander-js/extra-typings";
import { suggestion } from "../data/mod.ts";
import type { Override } from "../engine/mod.ts";
import { print } from "../io/mod.ts";
import { validateDnsLabel } from "../kube/mod.ts";
import { EXIT, UsageError } from "./exit.ts";

/** What each command's module exports. */
export interface CommandModule {
  readonly command: {
    summary(): string;
    parseAsync(args: string[], options: { from: "user" }): Promise<unknown>;
  };
}

interface Help {
  /** One line, for the overview too. */
  readonly summary: string;
  readonly details: string;
  readonly example: string;
}

/** A command whose mistakes are thrown as UsageErrors. `name` is all that follows `precast`. */
export function declareCommand(name: string, { summary, details, example }: Help): Command {
  const command = new Command(`precast ${name}`);
  return command
    .summary(summary)
    .description(`${summary}\n\n${details}`)
    .helpOption("-h, --help", "Print this")
    .addHelpText("after", `\nExample:\n  ${example}`)
    .configureHelp({ helpWidth: 100 })
    .configureOutput({
      writeOut: print,
      outputError() {},
      getOutHasColors: () => false,
      getErrHasColors: () => false,
    })
    .showSuggestionAfterError(false)
    .exitOverride((error) => {
      if (error.exitCode !== EXIT.ok) throw new UsageError(describeMistake(error, command.options));
    });
}

function describeMistake({ code, message }: CommanderError, options: readonly Option[]): string {
  if (code !== "commander.unknownOption") return message.replace(/^error: /, "");
  const [, flag = ""] = message.split(/['=]/);
  return `unknown option "${flag}"${suggestion(flag, options.flatMap(({ long }) => long ?? []))}`;
}

/** Makes an action of a function that returns the exit code. */
export function exitingWith<Args extends unknown[]>(
  run: (...args: Args) => number | Promise<number>,
): (...args: Args) => Promise<void> {
  return async (...args) => {
    Deno.exitCode = await run(...args);
  };
}

/** `-o`, which takes one of a few words. The first is the default. */
export function outputOption<const Format extends string>(
  formats: readonly [Format, ...Format[]],
  description: string,
): Option<"-o, --output <format>", undefined, Format, Format> {
  return new Option("-o, --output <format>", description)
    .argParser((given) => parseChoice("--output", given, formats))
    .default(formats[0]);
}

export function parseChoice<const Word extends string>(
  what: string,
  given: string,
  words: readonly Word[],
): Word {
  const word = words.find((word) => word === given);
  if (word === undefined) {
    throw new UsageError(`${what} must be ${words.join(" or ")}, not "${given}"`);
  }
  return word;
}

/** Returns a parser that adds one more KEY=VALUE to those that `flag` has been given. */
export function assignmentParser(
  flag: string,
): (assignment: string, earlier?: readonly Override[]) => Override[] {
  return (assignment, earlier = []) => {
    const equals = assignment.indexOf("=");
    if (equals < 1) throw new UsageError(`${flag} needs KEY=VALUE, not "${assignment}"`);
    return [...earlier, [assignment.slice(0, equals), assignment.slice(equals + 1)]];
  };
}

export const parseOverride = assignmentParser("--set");

/** A script may pass an empty namespace for none. */
export function parseNamespace(name: string): string {
  const fault = name && validateDnsLabel(name);
  if (fault) throw new UsageError(`--namespace: ${fault}`);
  return name;
}
