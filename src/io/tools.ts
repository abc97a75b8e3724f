// Runs the tools that precast builds on, such as kustomize and git.
import type { StringMap } from "../data/mod.ts";
import { withCleanup } from "./cleanup.ts";

/** Runs a program of the PATH to its end. Returns undefined if it is not installed. */
export function runTool(
  program: string,
  args: readonly string[],
  env: StringMap,
): Deno.CommandOutput | undefined {
  return ifInstalled(() => command(program, args, env).outputSync());
}

/** As `runTool`, while other work goes on. If precast is stopped, so is the program. */
export async function startTool(
  program: string,
  args: readonly string[],
  env: StringMap,
): Promise<Deno.CommandOutput | undefined> {
  const child = ifInstalled(() => command(program, args, env).spawn());
  return child && await withCleanup(() => child.output(), () => child.kill("SIGKILL"));
}

function command(program: string, args: readonly string[], env: StringMap): Deno.Command {
  // With leave to run only some programs, Deno will not pass these on. The launcher unsets their kin.
  return new Deno.Command(program, {
    args: [...args],
    env: { ...env, LD_LIBRARY_PATH: "", LD_PRELOAD: "" },
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
  });
}

function ifInstalled<T>(start: () => T): T | undefined {
  try {
    return start();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

export function getEnv(name: string): string | undefined {
  return Deno.env.get(name);
}
