// Runs kustomize, with no flag, on a throwaway copy of the layers.
import { findAncestor, InputError, isWithin, joinPaths, LIMITS } from "../../data/mod.ts";
import { decodeText, DISK, getEnv, inTempDir, makeDir, runTool, writeFile } from "../../io/mod.ts";
import { hideInFailure, type ToolInput } from "../../secrets/mod.ts";
import { writeYaml } from "../../yaml/mod.ts";
import type { Checkout } from "../checkout.ts";
import type { Layer } from "./layers.ts";

/** `file` would reach any repository on this machine, and lets a ref name a program to run. */
const GIT_PROTOCOLS = "https:http:ssh";

/** Returns the built YAML. Throws an InputError with kustomize's message if it fails. */
export function build(checkout: Checkout, layers: readonly Layer[]): string {
  return inTempDir((scratch) => {
    const copy = `${scratch}/repository`;
    copyLayers(checkout, layers, copy);
    const output = runTool("kustomize", ["build", joinPaths(copy, checkout.appDir)], {
      GIT_ALLOW_PROTOCOL: getEnv("GIT_ALLOW_PROTOCOL") ?? GIT_PROTOCOLS,
      GIT_TERMINAL_PROMPT: "0",
      TMPDIR: scratch,
    });
    if (!output) {
      throw new InputError(
        'this directory has a kustomization, but "kustomize" is not on the PATH',
      );
    }
    const { success, signal, stdout, stderr } = output;
    if (success) return decodeText(stdout);
    // This is no fault of the input, and the command is not to go on with other kustomizations.
    if (signal) throw new Error(`kustomize build failed: ${signal}`);
    const said = hideInFailure(new TextDecoder().decode(stderr), readTexts(copy))
      .replaceAll(`${DISK.realPath(copy)}/`, "");
    const reason = said.replace(/^(Error: |# Warning: .*)/gm, "").replace(/\s+/g, " ");
    throw new InputError(`kustomize build failed: ${reason.trim()}`);
  });
}

/** Yields the files under `dir`. Bytes that are not UTF-8 read as they do in kustomize's message. */
function* readTexts(dir: string): Generator<ToolInput> {
  for (const { name, isDirectory } of DISK.readDir(dir)) {
    const path = `${dir}/${name}`;
    if (isDirectory) yield* readTexts(path);
    else if (DISK.stat(path).size <= LIMITS.documentBytes) {
      yield { path, text: new TextDecoder().decode(DISK.readFile(path)) };
    }
  }
}

/**
 * Every kustomization is written anew from what was checked, so kustomize cannot find anything in
 * one that was not seen. The copy has no links.
 */
function copyLayers(checkout: Checkout, layers: readonly Layer[], copy: string): void {
  const dirs = new Set(layers.map(({ dir }) => dir));
  for (const dir of dirs) {
    const isOutermost = !findAncestor(dir, (each) => each !== dir && dirs.has(each));
    if (isOutermost) copyDirectory(checkout, dir, joinPaths(copy, dir), dir);
  }
  for (const { file, kustomization } of layers) {
    writeFile(joinPaths(copy, file), new TextEncoder().encode(writeYaml(kustomization)));
  }
}

/** Like kustomize, it follows no link out of `limit`. Below a link to a directory, it follows none. */
function copyDirectory(checkout: Checkout, from: string, to: string, limit?: string): void {
  makeDir(to);
  for (const name of checkout.list(from).filter((name) => name !== ".git")) {
    const { type, path } = checkout.find(from, name);
    const isLink = path !== joinPaths(from, name);
    if (isLink && !(limit === "." || (limit !== undefined && isWithin(path, limit)))) continue;
    if (type === "file") {
      writeFile(`${to}/${name}`, checkout.readBytes(path));
    } else if (type === "directory") {
      copyDirectory(checkout, path, `${to}/${name}`, isLink ? undefined : limit);
    }
  }
}
