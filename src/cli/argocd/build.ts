// Runs kustomize, with no flag, on a throwaway copy of the layers.
import { InputError } from "../../data/error.ts";
import { ancestorsOf, joinPaths } from "../../krm/files.ts";
import { writeYaml } from "../../yaml/write.ts";
import { decodeText } from "../decode.ts";
import { isWithin } from "../walk.ts";
import type { Checkout } from "./checkout.ts";
import type { Layer } from "./layers.ts";

/** `file` would reach any repository on this machine, and lets a ref name a program to run. */
const GIT_PROTOCOLS = "https:http:ssh";

/** Gives the built YAML. Throws an InputError with kustomize's message if it fails. */
export async function build(checkout: Checkout, layers: readonly Layer[]): Promise<string> {
  const scratch = Deno.makeTempDirSync({ prefix: "precast-" });
  // At its deadline Argo CD sends this to kustomize too. Outliving it, we can still clean up.
  const outlive = (): void => {};
  Deno.addSignalListener("SIGTERM", outlive);
  try {
    const copy = `${scratch}/repository`;
    copyLayers(checkout, layers, copy);
    const { success, signal, stdout, stderr } = await kustomize(
      joinPaths(copy, checkout.appDir),
      scratch,
    );
    if (success) return decodeText(stdout);
    const said = new TextDecoder().decode(stderr).replaceAll(`${Deno.realPathSync(copy)}/`, "");
    const reason = said.replace(/^(Error: |# Warning: .*)/gm, "").replace(/[\s\p{Cc}]+/gu, " ");
    throw new InputError(`kustomize build failed: ${signal ?? reason.trim()}`);
  } finally {
    Deno.removeSync(scratch, { recursive: true });
    Deno.removeSignalListener("SIGTERM", outlive);
  }
}

async function kustomize(dir: string, scratch: string): Promise<Deno.CommandOutput> {
  const env = {
    GIT_ALLOW_PROTOCOL: Deno.env.get("GIT_ALLOW_PROTOCOL") ?? GIT_PROTOCOLS,
    GIT_TERMINAL_PROMPT: "0",
    TMPDIR: scratch,
    // With leave to run only one program, Deno will not pass these on.
    LD_LIBRARY_PATH: "",
    LD_PRELOAD: "",
  };
  try {
    return await new Deno.Command("kustomize", { args: ["build", dir], env }).output();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new InputError('this directory has a kustomization, but "kustomize" is not on the PATH');
  }
}

/**
 * Every kustomization is written anew from what was checked, so kustomize cannot find anything in
 * one that was not seen. The copy has no links.
 */
function copyLayers(checkout: Checkout, layers: readonly Layer[], copy: string): void {
  const dirs = new Set(layers.map(({ dir }) => dir));
  for (const dir of dirs) {
    const isOutermost = !ancestorsOf(dir).slice(1).some((ancestor) => dirs.has(ancestor));
    if (isOutermost) copyDirectory(checkout, dir, joinPaths(copy, dir), dir);
  }
  for (const { file, kustomization } of layers) {
    Deno.writeTextFileSync(joinPaths(copy, file), writeYaml(kustomization));
  }
}

/** Like kustomize, it follows no link out of `limit`. Below a link to a directory, it follows none. */
function copyDirectory(checkout: Checkout, from: string, to: string, limit?: string): void {
  Deno.mkdirSync(to, { recursive: true });
  for (const name of checkout.list(from).filter((name) => name !== ".git")) {
    const { type, path } = checkout.find(from, name);
    const isLink = path !== joinPaths(from, name);
    if (isLink && !(limit === "." || (limit !== undefined && isWithin(path, limit)))) continue;
    if (type === "file") {
      Deno.writeFileSync(`${to}/${name}`, Deno.readFileSync(checkout.absolute(path)));
    } else if (type === "directory") {
      copyDirectory(checkout, path, `${to}/${name}`, isLink ? undefined : limit);
    }
  }
}
