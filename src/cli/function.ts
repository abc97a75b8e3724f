// `precast` and `precast <function>`. Hosts start these on every render, so they load nothing else.
import { suggestion } from "../data/suggest.ts";
import { FUNCTIONS } from "../pipeline.ts";
import { runMain, UsageError } from "./exit.ts";
import { overview, SUMMARIES } from "./overview.ts";
import { functionHelp, serve } from "./serve.ts";

/** Runs the function that `args` names, or else all of them. Gives the exit code. */
export function functionCommand(args: readonly string[]): Promise<number> {
  const word = args.find((arg) => !arg.startsWith("-"));
  if (word === undefined || word === "help") {
    return serve({ functions: FUNCTIONS, help: overview() }, word ? ["--help"] : args);
  }
  const fn = FUNCTIONS.find(({ name }) => name === word);
  if (!fn) {
    if (Object.hasOwn(SUMMARIES, word)) {
      throw new UsageError(`"${word}" must come before its options`);
    }
    const known = [...FUNCTIONS.map(({ name }) => name), ...Object.keys(SUMMARIES)];
    throw new UsageError(`unknown command "${word}"${suggestion(word, known)}`);
  }
  const help = functionHelp(fn, `precast ${fn.name}`);
  return serve(
    { functions: FUNCTIONS, command: fn.name, help },
    args.toSpliced(args.indexOf(word), 1),
  );
}

/** The whole of a file in `functions/`. */
export function runFunction(name: string): Promise<void> {
  return runMain(() => functionCommand([name, ...Deno.args]));
}
