// Runs a kubeconfig's credential plugin as kubectl does. The library would give it a stdin that
// never ends, hide its prompts, and wait for it for ever.
import * as z from "zod/mini";
import { asFields, errorMessage, type Fields, type Value } from "../../data/mod.ts";
import { marshal } from "../../go/mod.ts";
import { validate } from "../../kube/mod.ts";
import { parseYaml, YamlError } from "../../yaml/mod.ts";
import { ConnectionError, oneLine } from "./errors.ts";
import type { Cluster, Plugin } from "./kubeconfig.ts";
import { type WaitOptions, withProgress, withTimeout } from "./pacing.ts";

const statusSchema = z.object({
  token: z.optional(z.string()),
  clientCertificateData: z.optional(z.string()),
  clientKeyData: z.optional(z.string()),
  expirationTimestamp: z.optional(z.string()),
});

/** The `status` of an ExecCredential. */
export type PluginCredential = z.output<typeof statusSchema>;

export async function runPlugin(
  plugin: Plugin,
  cluster: Cluster,
  wait: WaitOptions,
): Promise<PluginCredential> {
  const title = `the credential plugin "${plugin.command}"`;
  try {
    const run = withTimeout(wait.pluginTimeoutMs, (signal) => readOutput(plugin, cluster, signal));
    return parseCredential(await withProgress(run, title, wait));
  } catch (error) {
    throw new ConnectionError(`${title} failed: ${oneLine(errorMessage(error))}`);
  }
}

async function readOutput(plugin: Plugin, cluster: Cluster, signal: AbortSignal): Promise<string> {
  const { apiVersion, command, args, env, installHint, interactiveMode } = plugin;
  const interactive = interactiveMode !== "Never" && Deno.stdin.isTerminal();
  if (interactiveMode === "Always" && !interactive) {
    throw new Error("its interactiveMode is Always, and standard input is not a terminal");
  }
  const spec = {
    interactive,
    cluster: plugin.provideClusterInfo ? clusterInfo(cluster) : undefined,
  };
  let child: Deno.ChildProcess;
  try {
    child = new Deno.Command(command, {
      args,
      env: {
        ...Object.fromEntries(env.map(({ name, value }) => [name, value])),
        KUBERNETES_EXEC_INFO: marshal({ apiVersion, kind: "ExecCredential", spec }),
      },
      stdin: interactive ? "inherit" : "null",
      stdout: "piped",
      stderr: "inherit",
      signal,
    }).spawn();
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new Error(`it is not installed${installHint ? `. ${installHint}` : ""}`);
  }
  const { success, code, stdout } = await child.output();
  if (!success) throw new Error(`it exited with status ${code}`);
  return new TextDecoder().decode(stdout);
}

/** The cluster as an ExecCredential describes it, which is not as a kubeconfig does. */
function clusterInfo(cluster: Cluster): Fields {
  const file = cluster["certificate-authority"];
  const forPlugin = cluster.extensions.find(({ name }) =>
    name === "client.authentication.k8s.io/exec"
  );
  return {
    server: cluster.server,
    "tls-server-name": cluster["tls-server-name"] || undefined,
    "insecure-skip-tls-verify": cluster["insecure-skip-tls-verify"] || undefined,
    "certificate-authority-data": cluster["certificate-authority-data"] ||
      (file ? Deno.readFileSync(file).toBase64() : undefined),
    "proxy-url": cluster["proxy-url"] || undefined,
    "disable-compression": cluster["disable-compression"] || undefined,
    config: forPlugin?.extension ?? null,
  };
}

/** No message quotes the output, which may be a token. */
function parseCredential(output: string): PluginCredential {
  const checked = validate(statusSchema, readStatus(output));
  if (!checked.ok) throw new Error("it gave no ExecCredential");
  const { token, clientCertificateData, clientKeyData } = checked.value;
  if (!token && !(clientCertificateData && clientKeyData)) {
    throw new Error("it gave neither a token nor a certificate with its key");
  }
  return checked.value;
}

/** kubectl takes YAML as well as JSON. */
function readStatus(output: string): Value | undefined {
  try {
    return asFields(parseYaml(output)).status;
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}
