// Installs the bundle in ROOT/lib/precast and links ROOT/bin/precast to it. ROOT is the argument,
// or else where `deno install` puts commands.
import { basename, dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

function defaultRoot(): string {
  const chosen = Deno.env.get("DENO_INSTALL_ROOT");
  if (!chosen) return `${Deno.env.get("HOME")}/.deno`;
  return basename(chosen) === "bin" ? dirname(chosen) : chosen;
}

function remove(path: string, options?: Deno.RemoveOptions): void {
  try {
    Deno.removeSync(path, options);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

const [given = defaultRoot(), ...extra] = Deno.args;
if (given.startsWith("-") || extra.length > 0) {
  console.error("Usage: deno task install [ROOT]");
  Deno.exit(2);
}
// A task runs in the checkout, but the user means a path from where they stand.
const root = resolve(Deno.env.get("INIT_CWD") ?? ".", given);
const [bin, lib] = [`${root}/bin`, `${root}/lib/precast`];

// Built to one side, so that a failure leaves an earlier installation working.
const staged = `${lib}.new`;
const build = fileURLToPath(new URL("build.ts", import.meta.url));
const { success } = await new Deno.Command(Deno.execPath(), {
  args: ["run", "--allow-read", "--allow-write", "--allow-run", build, staged],
}).spawn().status;
if (!success) Deno.exit(1);
remove(lib, { recursive: true });
Deno.renameSync(staged, lib);

// This Deno may be on no PATH, as when npx has started it.
Deno.symlinkSync(Deno.execPath(), `${lib}/deno`);
Deno.mkdirSync(bin, { recursive: true });
remove(`${bin}/precast`);
Deno.symlinkSync("../lib/precast/precast", `${bin}/precast`);

// Its first run tries this Deno and records the outcome, which a read-only image could not do later.
const firstRun = new Deno.Command(`${bin}/precast`, { args: ["--version"], stderr: "inherit" });
if (!firstRun.outputSync().success) Deno.exit(1);

console.error(`installed ${bin}/precast`);
if (!Deno.env.get("PATH")?.split(":").includes(bin)) {
  console.error(`to run it by name: export PATH="${bin}:$PATH"`);
}
