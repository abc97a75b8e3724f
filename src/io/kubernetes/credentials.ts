// What a request needs in order to be let in: a token, a certificate, or what a plugin prints.
import type http from "node:http";
import type https from "node:https";
import type { KubeConfig } from "@kubernetes/client-node";
import { errorMessage, type Fields } from "../../data/mod.ts";
import { marshal } from "../../go/mod.ts";
import { type Connection, createConnection } from "./connection.ts";
import { ConnectionError, oneLine } from "./errors.ts";
import {
  type Cluster,
  type KubeContext,
  newKubeConfig,
  type Plugin,
  type User,
} from "./kubeconfig.ts";
import { type WaitOptions, withProgress, withTimeout } from "./pacing.ts";
import { runPlugin } from "./plugin.ts";

/** A plugin is not run for a user who has one of these. */
const OWN_CREDENTIALS = [
  "token",
  "tokenFile",
  "username",
  "client-certificate",
  "client-certificate-data",
];

interface Login {
  readonly config: KubeConfig;
  /** Each login has its own, since a socket keeps the certificate that it was opened with. */
  readonly connection: Connection;
  /** In milliseconds since 1970. */
  readonly expiresAt: number;
}

/** All that one request is sent with. */
export interface Access {
  readonly connection: Connection;
  readonly options: https.RequestOptions;
}

export class Credentials {
  readonly #plugin: Plugin | undefined;
  #login: Login | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly context: KubeContext, private readonly wait: WaitOptions) {
    const { cluster, user } = context;
    const isNeeded = maySendCredentials(cluster) && !OWN_CREDENTIALS.some((key) => user[key]);
    this.#plugin = isNeeded ? user.exec : undefined;
  }

  /** One call at a time, or requests that start together would each run the plugin. */
  get(): Promise<Access> {
    const access = this.#queue.then(async () => {
      if (!this.#login || Date.now() >= this.#login.expiresAt) this.#login = await this.#logIn();
      const { config, connection } = this.#login;
      return { connection, options: await requestOptions(config, this.context.user, this.wait) };
    });
    this.#queue = access;
    return access;
  }

  /** Forgets what the server has refused. The plugin will be run, or the files read, again. */
  discard(refused: Access): void {
    if (refused.connection === this.#login?.connection) this.#login = undefined;
  }

  async #logIn(): Promise<Login> {
    const { cluster, user } = this.context;
    const connection = await createConnection(cluster);
    if (!this.#plugin) {
      const config = await libraryConfig(cluster, maySendCredentials(cluster) ? user : {});
      return { config, connection, expiresAt: Infinity };
    }
    const { token, clientCertificateData = "", clientKeyData = "", expirationTimestamp = "" } =
      await runPlugin(this.#plugin, cluster, this.wait);
    const config = await libraryConfig(cluster, {
      token,
      "client-certificate-data": btoa(clientCertificateData),
      "client-key-data": btoa(clientKeyData),
    });
    return { config, connection, expiresAt: Date.parse(expirationTimestamp) || Infinity };
  }
}

/** They go over plain HTTP, as to `kubectl proxy`, only if the kubeconfig waives security. */
function maySendCredentials(cluster: Cluster): boolean {
  return cluster.server.startsWith("https:") || cluster["insecure-skip-tls-verify"] === true;
}

/** The user, in the terms in which the library does with it what kubectl does. */
async function libraryConfig(cluster: Cluster, user: Fields): Promise<KubeConfig> {
  const { tokenFile } = user;
  const name = "chosen";
  const config = await newKubeConfig();
  config.loadFromString(marshal({
    "current-context": name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{
      name,
      cluster: {
        server: cluster.server,
        "tls-server-name": cluster["tls-server-name"],
        // Otherwise the library refuses plain HTTP.
        "insecure-skip-tls-verify": cluster.server.startsWith("http:"),
      },
    }],
    users: [{
      name,
      user: {
        ...user,
        exec: undefined,
        ...tokenFile
          ? { token: undefined, "auth-provider": { name: "tokenFile", config: { tokenFile } } }
          : {},
      },
    }],
  }));
  return config;
}

async function requestOptions(
  config: KubeConfig,
  user: User,
  wait: WaitOptions,
): Promise<https.RequestOptions> {
  const options: https.RequestOptions = {};
  try {
    // An auth-provider may have to ask its issuer for a new token.
    const applied = withTimeout(wait.requestTimeoutMs, () => config.applyToHTTPSOptions(options));
    await withProgress(applied, "the kubeconfig's auth-provider", wait);
  } catch (error) {
    // A complaint about JSON would quote what was read, which may be a token.
    const reason = error instanceof SyntaxError ? "they are not JSON" : errorMessage(error);
    throw new ConnectionError(`cannot get the kubeconfig's credentials: ${oneLine(reason)}`);
  }
  // A token file may end with a line break, which no header can hold.
  const headers = Object.entries(options.headers ?? {})
    .map(([key, value]) => [key, `${value}`.trim()]);
  return { ...options, headers: { ...Object.fromEntries(headers), ...impersonation(user) } };
}

function impersonation(user: User): http.OutgoingHttpHeaders {
  const extras = Object.entries(user["as-user-extra"])
    .map(([key, values]) => [`Impersonate-Extra-${encodeURIComponent(key)}`, values]);
  return {
    ...user.as && { "Impersonate-User": user.as },
    ...user["as-uid"] && { "Impersonate-Uid": user["as-uid"] },
    "Impersonate-Group": user["as-groups"],
    ...Object.fromEntries(extras),
  };
}
