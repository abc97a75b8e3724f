// A fresh copy of the working tree, and a machine that has neither Deno nor Node on its PATH.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { readTree, scratch } from "../support/files.ts";
import { output, PATH, PRECAST, ROOT } from "../support/process.ts";

/** Copies what a commit of the working tree would hold into `target`, and commits it there. */
export async function freshClone(target) {
  Deno.mkdirSync(target, { recursive: true });
  const git = (...args) => output("git", args, { cwd: target });
  await git("init");
  await git(`--work-tree=${ROOT}`, "add", "--all");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "copy");
  await git("reset", "--hard");
  return target;
}

/** Makes a directory of links to these programs, to be a whole PATH. */
export async function pathWith(dir, programs) {
  Deno.mkdirSync(dir, { recursive: true });
  for (const program of programs) {
    const found = await output("sh", ["-c", 'command -v "$1"', "sh", program], { env: { PATH } });
    Deno.symlinkSync(found.trim(), `${dir}/${program}`);
  }
  return dir;
}

/**
 * Asserts that `program` renders an example outside the checkout as the checkout's own does. The
 * PATH is empty, so it has found its own Deno, and has needed no other program on the way.
 */
export async function assertWorks(program, options = {}) {
  using dir = scratch(readTree(`${ROOT}/examples/platform`));
  const env = { ...options.env, PATH: `${dirname(program)}/nothing` };
  assert.equal(
    await output(program, ["render"], { ...options, cwd: dir.path, env }),
    await output(PRECAST, ["render"], { cwd: dir.path }),
  );
}
