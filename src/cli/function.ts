// `precast` and `precast <function>`. Hosts start these on every render, so they load nothing else.
import { FUNCTIONS } from "../pipeline.ts";
import { exitWith } from "./exit.ts";
import { functionHelp, serve } from "./serve.ts";
import { overview } from "./overview.ts";

/** Runs the function that `args` starts with, or else all of them. Gives the exit code. */
export function functionCommand(args: readonly string[]): Promise<number> {
  const fn = FUNCTIONS.find(({ name }) => args.includes(name));
  if (!fn) return serve({ functions: FUNCTIONS, help: overview() }, args);
  const service = {
    functions: FUNCTIONS,
    command: fn.name,
    help: functionHelp(fn, `precast ${fn.name}`),
  };
  return serve(service, args.toSpliced(args.indexOf(fn.name), 1));
}

/** The whole of a file in `functions/`. */
export function runFunction(name: string): Promise<never> {
  return exitWith(() => functionCommand([name, ...Deno.args]));
}
