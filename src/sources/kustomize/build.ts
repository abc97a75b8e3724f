// Runs kustomize, with no plugin, on a copy of the layers.
import { InputError, joinPaths } from "../../data/mod.ts";
import { decodeText, getEnv, inTempDir, startTool, writeFile } from "../../io/mod.ts";
import { readBuilt, withoutSecrets } from "../built.ts";
import { type ChartOptions, helmEnv } from "../chart/mod.ts";
import type { Manifests } from "../manifests.ts";
import { type Copy, OUTSIDE } from "./copy.ts";

/** `file` would reach any repository on this machine, and lets a ref name a program to run. */
const GIT_PROTOCOLS = "https:http:ssh";

/**
 * Returns the objects that `dir` builds to. Throws an InputError with kustomize's message if it fails.
 * With `helm`, kustomize may run that, so all charts must have come from `readCharts`.
 */
export async function build(copy: Copy, dir: string, helm?: ChartOptions): Promise<Manifests> {
  const built = await inTempDir(async (scratch) => {
    const root = `${scratch}/repository`;
    const files = [...copy].map(([path, bytes]) => [`${root}/${path}`, bytes] as const);
    for (const [path, bytes] of files) writeFile(path, bytes);
    const output = await startTool(
      "kustomize",
      ["build", joinPaths(root, dir), ...helmFlags(helm)],
      {
        ...helm && helmEnv(scratch),
        GIT_ALLOW_PROTOCOL: helm ? "none" : getEnv("GIT_ALLOW_PROTOCOL") ?? GIT_PROTOCOLS,
        GIT_TERMINAL_PROMPT: "0",
        TMPDIR: scratch,
      },
    );
    if (!output) {
      throw new InputError(
        'this directory has a kustomization, but "kustomize" is not on the PATH',
      );
    }
    const { success, signal, stdout, stderr } = output;
    if (success) return decodeText(stdout);
    // This is no fault of the input, and the command is not to go on with other kustomizations.
    if (signal) throw new Error(`kustomize build failed: ${signal}`);
    const said = withoutSecrets(new TextDecoder().decode(stderr), files)
      .replaceAll(`${root}/`, "").replace(new RegExp(`[^\\s'"]*\\${OUTSIDE}/`, "g"), "");
    const reason = said.replace(/^(Error: |# Warning: .*)/gm, "").replace(/\s+/g, " ");
    throw new InputError(`kustomize build failed: ${reason.trim()}${hint(reason, helm)}`);
  });
  return readBuilt(built, "kustomize build");
}

function helmFlags(helm: ChartOptions | undefined): string[] {
  if (!helm) return [];
  const { kubeVersion, apiVersions = [] } = helm;
  return [
    "--enable-helm",
    ...kubeVersion ? [`--helm-kube-version=${kubeVersion}`] : [],
    ...apiVersions.map((version) => `--helm-api-versions=${version}`),
  ];
}

/** Returns what to add to a message of kustomize's that would mislead. */
function hint(reason: string, helm: ChartOptions | undefined): string {
  if (reason.includes("must specify --enable-helm")) {
    return "; precast runs helm only for the helmCharts of a kustomization in the repository";
  }
  return helm && /transport '\w+' not allowed/.test(reason)
    ? "; a build with helmCharts can have no base from Git, which could name charts of its own"
    : "";
}
