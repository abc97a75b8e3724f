// Running a tool such as kustomize, and the temporary files that it works on.
import { InputError, type StringMap } from "../data/mod.ts";
import { describeFileError } from "./files.ts";

/** Runs a program of the PATH to its end. Returns undefined if it is not installed. */
export function runTool(
  program: string,
  args: readonly string[],
  env: StringMap,
): Deno.CommandOutput | undefined {
  // With leave to run only some programs, Deno will not pass these on.
  const noLibraries = { LD_LIBRARY_PATH: "", LD_PRELOAD: "" };
  try {
    return new Deno.Command(program, { args: [...args], env: { ...env, ...noLibraries } })
      .outputSync();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    return undefined;
  }
}

export function getEnv(name: string): string | undefined {
  return Deno.env.get(name);
}

/** Calls `work` with a new directory, and removes it afterwards. */
export function inTempDir<T>(work: (dir: string) => T): T {
  const dir = makeTempDir();
  // A supervisor sends this to the tool too. By outliving the tool, we can still clean up.
  const outlive = (): void => {};
  Deno.addSignalListener("SIGTERM", outlive);
  try {
    return work(dir);
  } finally {
    Deno.removeSync(dir, { recursive: true });
    Deno.removeSignalListener("SIGTERM", outlive);
  }
}

function makeTempDir(): string {
  try {
    return Deno.makeTempDirSync({ prefix: "precast-" });
  } catch (error) {
    throw new InputError(`cannot make a directory in TMPDIR: ${describeFileError(error)}`);
  }
}

export function makeDir(path: string): void {
  Deno.mkdirSync(path, { recursive: true });
}

export function writeFile(path: string, bytes: Uint8Array): void {
  Deno.writeFileSync(path, bytes);
}
