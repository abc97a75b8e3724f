// Finds the cluster and the user as kubectl does. The library's own search differs: the last file
// wins, a name in two files is an error, and with no file it tries localhost:8080.
import { dirname, resolve } from "node:path";
import type { KubeConfig } from "@kubernetes/client-node";
import * as z from "zod/mini";
import {
  asFields,
  asText,
  errorMessage,
  type Fields,
  formatPath,
  nonEmpty,
  suggestion,
  type Value,
} from "../../data/mod.ts";
import { anyFields, anyValue, listOf, nonEmptyText, openObject, validate } from "../../kube/mod.ts";
import { parseYaml } from "../../yaml/mod.ts";
import { ConnectionError } from "./errors.ts";

export interface KubeconfigOptions {
  readonly kubeconfig?: string;
  readonly context?: string;
  /** Where the file system of a Pod starts. */
  readonly root?: string;
}

/** One context of a kubeconfig, with the entries that it names. */
export interface KubeContext {
  readonly cluster: Cluster;
  readonly user: User;
  /** The namespace to work in when none is given. */
  readonly namespace: string;
}

export async function loadKubeContext(where: KubeconfigOptions): Promise<KubeContext> {
  const files = readFiles(where.kubeconfig);
  const name = where.context ?? files.map((file) => file["current-context"]).find(Boolean);
  return name ? selectContext(files, name) : await podContext(where.root);
}

const optionalText = z.optional(z.string());

const clusterSchema = openObject({
  server: z._default(z.string(), ""),
  "certificate-authority": optionalText,
  "certificate-authority-data": optionalText,
  "insecure-skip-tls-verify": z.optional(z.boolean()),
  "tls-server-name": optionalText,
  "proxy-url": optionalText,
  extensions: listOf(z.object({ name: z.string(), extension: z.optional(anyValue) })),
});

const pluginSchema = z.object({
  apiVersion: optionalText,
  command: nonEmptyText,
  args: listOf(z.string()),
  env: listOf(z.object({ name: z.string(), value: z._default(z.string(), "") })),
  installHint: optionalText,
  interactiveMode: z.optional(z.enum(["Never", "IfAvailable", "Always", ""])),
  provideClusterInfo: z.optional(z.boolean()),
});

const userSchema = openObject({
  exec: z.optional(pluginSchema),
  as: optionalText,
  "as-uid": optionalText,
  "as-groups": listOf(z.string()),
  "as-user-extra": z._default(z.record(z.string(), z.array(z.string())), {}),
});

const chosenSchema = z.object({
  cluster: z.prefault(clusterSchema, {}),
  user: z.prefault(userSchema, {}),
});

export type Cluster = z.output<typeof clusterSchema>;
export type Plugin = z.output<typeof pluginSchema>;
export type User = z.output<typeof userSchema>;

const named = <Shape extends z.core.$ZodShape>(shape: Shape) =>
  listOf(z.object({ name: z.string(), ...shape }));

/** Clusters and users are checked once they are chosen, so that a fault in another does no harm. */
const fileSchema = z.prefault(
  z.object({
    "current-context": optionalText,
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
  const file = parseEntry(fileSchema, parseYaml(Deno.readTextFileSync(path)));
  const { clusters, users } = file;
  const directory = dirname(path);
  return {
    ...file,
    clusters: clusters.map(({ name, cluster }) => ({
      name,
      cluster: anchored(cluster, directory),
    })),
    users: users.map(({ name, user }) => ({ name, user: anchored(user, directory) })),
  };
}

function parseEntry<T>(schema: z.ZodMiniType<T>, value: Value, place = ""): T {
  const checked = validate(schema, value);
  if (checked.ok) return checked.value;
  const faults = checked.faults.map(({ path, message }) => `${formatPath(path)} ${message}`.trim());
  throw new ConnectionError(place + faults.join("; "));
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

/** Of entries with one name, the first counts. */
function selectContext(files: readonly File[], name: string): KubeContext {
  const contexts = files.flatMap((file) => file.contexts);
  const { context } = contexts.find((entry) => entry.name === name) ?? {};
  if (!context) {
    const known = contexts.map((entry) => entry.name);
    throw new ConnectionError(`the kubeconfig has no context "${name}"${suggestion(name, known)}`);
  }
  const entries = {
    ...files.flatMap((file) => file.clusters).find((entry) => entry.name === context.cluster),
    ...files.flatMap((file) => file.users).find((entry) => entry.name === context.user),
  };
  const { cluster, user } = parseEntry(chosenSchema, entries, `in the context "${name}", `);
  if (!/^https?:\/\//.test(cluster.server) || !URL.canParse(cluster.server)) {
    throw new ConnectionError(`the context "${name}" has no cluster with an http or https server`);
  }
  if (
    !user.as && (user["as-uid"] || nonEmpty(user["as-groups"]) || nonEmpty(user["as-user-extra"]))
  ) {
    throw new ConnectionError(
      `in the context "${name}", as-uid, as-groups and as-user-extra need a user name in "as"`,
    );
  }
  return { cluster, user, namespace: asText(context.namespace)?.trim() || "default" };
}

async function podContext(root: string | undefined): Promise<KubeContext> {
  if (!Deno.env.get("KUBERNETES_SERVICE_HOST")) {
    throw new ConnectionError(
      "no cluster is configured; set KUBECONFIG, or give --kubeconfig or --context",
    );
  }
  const config = await newKubeConfig();
  config.loadFromCluster(root);
  const file = parseEntry(fileSchema, parseYaml(config.exportConfig()));
  const context = selectContext([file], config.currentContext);
  return { ...context, namespace: Deno.env.get("POD_NAMESPACE") || context.namespace };
}

/** The library takes half a second to load, which no other command, nor --help, should pay. */
export async function newKubeConfig(): Promise<KubeConfig> {
  return new (await import("@kubernetes/client-node")).KubeConfig();
}
