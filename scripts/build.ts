// Writes the bundle and its launcher to dist/, or to the directory given.
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const [dist = `${root}dist`] = Deno.args;

const files = (): string[] => [...Deno.readDirSync(dist)].map(({ name }) => `${dist}/${name}`);
const scripts = (): string[] => files().filter((file) => file.endsWith(".js"));

Deno.mkdirSync(dist, { recursive: true });
for (const stale of scripts()) Deno.removeSync(stale);

const { success } = await new Deno.Command(Deno.execPath(), {
  args: [
    "bundle",
    "--quiet",
    "--minify",
    "--code-splitting",
    "--outdir",
    dist,
    `${root}src/cli/main.ts`,
  ],
}).spawn().status;
if (!success) Deno.exit(1);

// Before it starts, Deno parses every module that it can see being imported, even on demand. Hidden
// from it, the commands and the Kubernetes client cost a function nothing.
for (const script of scripts()) {
  const code = Deno.readTextFileSync(script);
  Deno.writeTextFileSync(
    script,
    code.replace(/\bimport\(("\.\/[\w.-]+\.js")\)/g, "import(String($1))"),
  );
}

Deno.copyFileSync(`${root}bin/precast`, `${dist}/precast`);
