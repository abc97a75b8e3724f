// Runs kustomize, with no flag, on a copy of the layers.
import { InputError, joinPaths, LIMITS, TOO_MUCH_INPUT } from "../../data/mod.ts";
import { decodeText, getEnv, inTempDir, startTool, writeFile } from "../../io/mod.ts";
import { hideInFailure, type ToolInput } from "../../secrets/mod.ts";
import { type Manifests, readManifests } from "../manifests.ts";
import { type Copy, OUTSIDE } from "./copy.ts";

/** `file` would reach any repository on this machine, and lets a ref name a program to run. */
const GIT_PROTOCOLS = "https:http:ssh";

/** Returns the objects that `dir` builds to. Throws an InputError with kustomize's message if it fails. */
export async function build(copy: Copy, dir: string): Promise<Manifests> {
  const built = await inTempDir(async (scratch) => {
    const root = `${scratch}/repository`;
    for (const [path, bytes] of copy) writeFile(`${root}/${path}`, bytes);
    const output = await startTool("kustomize", ["build", joinPaths(root, dir)], {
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
    const said = hideInFailure(new TextDecoder().decode(stderr), textsOf(copy, root))
      .replaceAll(`${root}/`, "").replace(new RegExp(`[^\\s'"]*\\${OUTSIDE}/`, "g"), "");
    const reason = said.replace(/^(Error: |# Warning: .*)/gm, "").replace(/\s+/g, " ");
    throw new InputError(`kustomize build failed: ${reason.trim()}`);
  });
  const read = readManifests(built, "kustomize build", LIMITS.inputBytes);
  if (read.size > LIMITS.inputBytes) throw new InputError(TOO_MUCH_INPUT);
  return read;
}

/** Bytes that are not UTF-8 read as they do in kustomize's message. */
function textsOf(copy: Copy, root: string): ToolInput[] {
  return [...copy].filter(([, bytes]) => bytes.length <= LIMITS.documentBytes)
    .map(([path, bytes]) => ({ path: `${root}/${path}`, text: new TextDecoder().decode(bytes) }));
}
