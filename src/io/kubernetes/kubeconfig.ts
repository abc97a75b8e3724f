// Finds the cluster and the credentials as kubectl does. The library's own search differs: the last
// file wins, a name in two files is an error, and with no file it tries localhost:8080.
import { dirname, resolve } from "node:path";
import type { KubeConfig } from "@kubernetes/client-node";
import * as z from "zod/mini";
import {
  asFields,
  asList,
  asText,
  errorMessage,
  type Fields,
  formatPath,
  suggestion,
} from "../../data/mod.ts";
import { marshal } from "../../go/mod.ts";
import { anyFields, validate } from "../../kube/mod.ts";
import { parseYaml } from "../../yaml/mod.ts";
import { ConnectionError } from "./errors.ts";

export interface KubeconfigOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
  /** Where the file system of a Pod starts. */
  readonly root?: string;
}

/** A loaded configuration, and the namespace to work in when none is given. */
export async function loadKubeConfig(
  where: KubeconfigOptions,
): Promise<{ config: KubeConfig; namespace: string }> {
  const files = readFiles(where.kubeconfig);
  const name = where.context ?? files.map((file) => file["current-context"]).find(Boolean);
  if (!name && !Deno.env.get("KUBERNETES_SERVICE_HOST")) {
    throw new ConnectionError(
      "no cluster is configured; set KUBECONFIG, or give --kubeconfig or --context",
    );
  }
  const selected = name ? selectContext(files, name) : undefined;

  // It takes half a second to load, which no other command, nor --help, should pay.
  const { KubeConfig } = await import("@kubernetes/client-node");
  const config = new KubeConfig();
  if (selected) config.loadFromString(marshal(selected));
  else config.loadFromCluster(where.root);
  const ofPod = selected ? undefined : Deno.env.get("POD_NAMESPACE");
  return { config, namespace: ofPod || config.contexts[0]?.namespace?.trim() || "default" };
}

const named = <Shape extends z.core.$ZodShape>(shape: Shape) =>
  z._default(z.array(z.object({ name: z.string(), ...shape })), []);

const fileSchema = z.prefault(
  z.object({
    "current-context": z.optional(z.string()),
    contexts: named({ context: z._default(anyFields, {}) }),
    clusters: named({ cluster: z._default(anyFields, {}) }),
    users: named({ user: z._default(anyFields, {}) }),
  }),
  {},
);

type File = z.output<typeof fileSchema>;

/** A file that was asked for by flag must exist. Any other may not. */
function readFiles(flag: string | undefined): File[] {
  const listed = Deno.env.get("KUBECONFIG") || `${Deno.env.get("HOME") ?? ""}/.kube/config`;
  return (flag ? [flag] : listed.split(":").filter(Boolean)).flatMap((path) => {
    try {
      return readFile(path);
    } catch (error) {
      const isAbsent = error instanceof Deno.errors.NotFound;
      if (isAbsent && !flag) return [];
      throw new ConnectionError(
        `cannot read the kubeconfig ${path}: ${isAbsent ? "no such file" : errorMessage(error)}`,
      );
    }
  });
}

function readFile(path: string): File {
  const checked = validate(fileSchema, parseYaml(Deno.readTextFileSync(path)));
  if (!checked.ok) {
    throw new Error(
      checked.faults.map((f) => `${formatPath(f.path)} ${f.message}`.trim()).join("; "),
    );
  }
  const { clusters, users } = checked.value;
  const directory = dirname(path);
  return {
    ...checked.value,
    clusters: clusters.map(({ name, cluster }) => ({
      name,
      cluster: anchored(cluster, directory),
    })),
    users: users.map(({ name, user }) => ({ name, user: anchored(user, directory) })),
  };
}

const FILE_KEYS = ["certificate-authority", "client-certificate", "client-key", "tokenFile"];

/** A path in a kubeconfig starts from that file. So does a plugin's command, if it has a slash. */
function anchored(entry: Fields, directory: string): Fields {
  const paths = FILE_KEYS.flatMap((key): [string, string][] => {
    const path = asText(entry[key]);
    return path ? [[key, resolve(directory, path)]] : [];
  });
  const exec = asFields(entry.exec);
  const command = asText(exec.command);
  return {
    ...entry,
    ...Object.fromEntries(paths),
    ...command?.includes("/") && { exec: { ...exec, command: resolve(directory, command) } },
  };
}

/** A kubeconfig with nothing but the context `name`. Of entries with one name, the first counts. */
function selectContext(files: readonly File[], name: string): Fields {
  const contexts = files.flatMap((file) => file.contexts);
  const { context } = contexts.find((entry) => entry.name === name) ?? {};
  if (!context) {
    const known = contexts.map((entry) => entry.name);
    throw new ConnectionError(`the kubeconfig has no context "${name}"${suggestion(name, known)}`);
  }
  const { cluster = {} } = files.flatMap((file) => file.clusters)
    .find((entry) => entry.name === context.cluster) ?? {};
  const { user = {} } = files.flatMap((file) => file.users)
    .find((entry) => entry.name === context.user) ?? {};

  const server = asText(cluster.server) ?? "";
  if (!/^https?:\/\//.test(server) || !URL.canParse(server)) {
    throw new ConnectionError(`the context "${name}" has no cluster with an http or https server`);
  }
  // Credentials go over plain HTTP, as to `kubectl proxy`, only if the kubeconfig waives security.
  const isPlain = server.startsWith("http:") && cluster["insecure-skip-tls-verify"] !== true;
  return {
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name, namespace: context.namespace } }],
    clusters: [{
      name,
      cluster: isPlain ? { ...cluster, "insecure-skip-tls-verify": true } : cluster,
    }],
    users: [{ name, user: isPlain ? {} : forLibrary(user, cluster) }],
  };
}

/** The library does not read `tokenFile`, nor tell a plugin what is asked of it. */
function forLibrary(user: Fields, cluster: Fields): Fields {
  const { tokenFile } = user;
  if (tokenFile) {
    return {
      ...user,
      token: undefined,
      "auth-provider": { name: "tokenFile", config: { tokenFile } },
    };
  }
  if (!user.exec) return user;
  const exec = asFields(user.exec);
  const request = {
    apiVersion: exec.apiVersion,
    kind: "ExecCredential",
    spec: { interactive: false, cluster: exec.provideClusterInfo ? cluster : undefined },
  };
  const env = [...asList(exec.env), { name: "KUBERNETES_EXEC_INFO", value: marshal(request) }];
  return { ...user, exec: { ...exec, env } };
}
