// The temporary files that a tool works on.
import { InputError, parentDir } from "../data/mod.ts";
import { withCleanup } from "./cleanup.ts";
import { describeFileError } from "./files.ts";

/** Calls `work` with the real path of a new directory, and removes that afterwards. */
export function inTempDir<T>(work: (dir: string) => Promise<T>): Promise<T> {
  let dir: string | undefined;
  const remove = (): void => {
    if (dir !== undefined) Deno.removeSync(dir, { recursive: true });
  };
  return withCleanup(async () => {
    dir = makeTempDir();
    try {
      return await work(dir);
    } finally {
      await Deno.remove(dir, { recursive: true });
    }
  }, remove);
}

function makeTempDir(): string {
  try {
    return Deno.realPathSync(Deno.makeTempDirSync({ prefix: "precast-" }));
  } catch (error) {
    throw new InputError(`cannot make a directory in TMPDIR: ${describeFileError(error)}`);
  }
}

export function makeDir(path: string): void {
  Deno.mkdirSync(path, { recursive: true });
}

/** Also makes the file's directory. */
export function writeFile(path: string, bytes: Uint8Array): void {
  makeDir(parentDir(path));
  Deno.writeFileSync(path, bytes);
}
