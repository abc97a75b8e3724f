// Writes the bundle and its launcher to dist/, or to the directory given.
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const [dist = `${root}dist`] = Deno.args;

const files = (): string[] => [...Deno.readDirSync(dist)].map(({ name }) => `${dist}/${name}`);
const scripts = (): string[] => files().filter((file) => file.endsWith(".js"));

Deno.mkdirSync(dist, { recursive: true });
for (const stale of scripts()) Deno.removeSync(stale);

async function bundle(entry: string, ...flags: string[]): Promise<void> {
  const args = [
    "bundle",
    "--quiet",
    "--minify",
    ...flags,
    "--outdir",
    dist,
    `${root}src/cli/${entry}`,
  ];
  const { success } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (!success) Deno.exit(1);
}

// Hosts start the functions on every render, so those are one file with nothing else in it.
await bundle("functions-main.ts");
await bundle("main.ts", "--code-splitting");

// Before it starts, Deno parses every module that it can see being imported, even on demand. Hidden
// from it, the Kubernetes client costs the other commands nothing.
for (const script of scripts()) {
  const code = Deno.readTextFileSync(script);
  Deno.writeTextFileSync(
    script,
    code.replace(/\bimport\(("\.\/[\w.-]+\.js")\)/g, "import(String($1))"),
  );
}

Deno.copyFileSync(`${root}bin/precast`, `${dist}/precast`);
