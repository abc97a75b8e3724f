// Writes the bundle and its launcher to dist/, or to the directory given.
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const [dist = `${root}dist`] = Deno.args;

const files = (): string[] => [...Deno.readDirSync(dist)].map(({ name }) => `${dist}/${name}`);
const scripts = (): string[] => files().filter((file) => file.endsWith(".js"));

Deno.mkdirSync(dist, { recursive: true });
for (const stale of scripts()) Deno.removeSync(stale);

async function bundle(entry: string, ...flags: string[]): Promise<void> {
  const args = ["bundle", "--quiet", ...flags, entry];
  const { success } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (!success) Deno.exit(1);
}

function rewrite(script: string, change: (code: string) => string): void {
  Deno.writeTextFileSync(script, change(Deno.readTextFileSync(script)));
}

// Hosts start the functions on every render, so those are one file with nothing else in it.
await bundle(
  `${root}src/cli/functions-main.ts`,
  "--minify",
  "--output",
  `${dist}/functions-main.js`,
);

await bundle(`${root}src/cli/main.ts`, "--minify", "--code-splitting", "--outdir", dist);

// Before it starts, Deno parses every module that it can see being imported, even on demand. Hidden
// from it, the Kubernetes client costs the other commands nothing.
for (const script of scripts()) {
  rewrite(script, (code) => code.replace(/\bimport\(("\.\/[\w.-]+\.js")\)/g, "import(String($1))"));
}

Deno.copyFileSync(`${root}bin/precast`, `${dist}/precast`);
