import { parseArgs, type ParseArgsConfig } from "node:util";
import { messageOf } from "../data/error.ts";
import { suggestion } from "../data/suggest.ts";
import { UsageError } from "./exit.ts";

/** A command that is not a function. Each is a module, loaded only when it is called. */
export interface Command {
  /** What `--help` prints after the summary: usage, options and an example. */
  readonly help: string;
  /** Gives the exit code. */
  run(args: string[]): number | Promise<number>;
}

type Options = NonNullable<ParseArgsConfig["options"]>;

/** Splits arguments into `values` and `positionals`. Throws a UsageError for one that is wrong. */
export function parseArguments<const T extends Options>(
  args: string[],
  options: T,
): ReturnType<typeof parseArgs<{ options: T; allowPositionals: true }>> {
  try {
    return parseArgs({ args, options, allowPositionals: true });
  } catch (error) {
    const [, unknown] = /^Unknown option '(.+?)'/.exec(messageOf(error)) ?? [];
    if (unknown === undefined) throw new UsageError(messageOf(error).replaceAll("\n", " "));
    const known = Object.keys(options).map((name) => `--${name}`);
    throw new UsageError(`unknown option "${unknown}"${suggestion(unknown, known)}`);
  }
}

/** The value of an option that takes one of a few words. The first is the default. */
export function choice<const T extends string>(
  flag: string,
  given: string | undefined,
  words: readonly [T, ...T[]],
): T {
  const word = words.find((word) => word === (given ?? words[0]));
  if (word === undefined) {
    throw new UsageError(`${flag} must be ${words.join(" or ")}, not "${given}"`);
  }
  return word;
}
