// Runs the real command, and the real hosts.
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url)).replace(/\/$/, "");
export const PRECAST = `${ROOT}/bin/precast`;

/** Hosts find `precast`, and the launcher finds this Deno, on the PATH. */
export const PATH = [
  `${ROOT}/bin`,
  Deno.execPath().replace(/\/[^/]*$/, ""),
  `${ROOT}/.tools/bin`,
  Deno.env.get("PATH"),
]
  .join(":");

export async function spawn(command, args = [], { stdin, cwd, env, clearEnv } = {}) {
  const child = new Deno.Command(command, {
    args,
    cwd,
    clearEnv,
    env: { PATH, KUBECONFIG: "/dev/null", ...env },
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  // A program that refuses its input may exit before it has read it all.
  const sent = stdin === undefined
    ? undefined
    : new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), sent]);
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Like `spawn`, for a command that must succeed. Gives its stdout. */
export async function output(command, args = [], options = {}) {
  const { code, stdout, stderr } = await spawn(command, args, options);
  if (code !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${code}:\n${stderr}`);
  return stdout;
}

export function precast(args, options = {}) {
  return spawn(PRECAST, args, options);
}

function isInstalled(program) {
  return PATH.split(":").some((dir) => {
    try {
      return Deno.statSync(`${dir}/${program}`).isFile;
    } catch {
      return false;
    }
  });
}

/** A test that needs other programs. Without them it is skipped, except in CI, where it fails. */
export function testWith(programs, name, fn) {
  const missing = programs.filter((program) => !isInstalled(program));
  if (missing.length === 0) return Deno.test(name, fn);
  Deno.test(`${name} (needs ${missing.join(", ")})`, { ignore: !Deno.env.get("CI") }, () => {
    throw new Error(`${missing.join(", ")} must be installed in CI`);
  });
}
