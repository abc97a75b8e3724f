// What a request needs in order to reach the server and be let in: trust, a proxy, and who asks.
import http from "node:http";
import type https from "node:https";
import tls from "node:tls";
import type { KubeConfig } from "@kubernetes/client-node";
import { errorMessage, type Fields } from "../../data/mod.ts";
import { marshal } from "../../go/mod.ts";
import { ConnectionError, oneLine } from "./errors.ts";
import {
  type Cluster,
  type KubeContext,
  newKubeConfig,
  type Plugin,
  type User,
} from "./kubeconfig.ts";
import { announced, type Patience, withinLimit } from "./pacing.ts";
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
  /** It keeps its connections, and so the certificate that they were made with. */
  readonly config: KubeConfig;
  /** In milliseconds since 1970. */
  readonly expiresAt: number;
}

export class Credentials {
  readonly #plugin: Plugin | undefined;
  #login: Login | undefined;
  /** The login that each answer of `get` came from. */
  readonly #given = new WeakMap<https.RequestOptions, Login>();
  #queue: Promise<https.RequestOptions> = Promise.resolve({});

  constructor(private readonly context: KubeContext, private readonly patience: Patience) {
    const { cluster, user } = context;
    const isNeeded = maySendCredentials(cluster) && !OWN_CREDENTIALS.some((key) => user[key]);
    this.#plugin = isNeeded ? user.exec : undefined;
  }

  /** One call at a time, or requests that start together would each run the plugin. */
  get(): Promise<https.RequestOptions> {
    return this.#queue = this.#queue.then(async () => {
      if (!this.#login || Date.now() >= this.#login.expiresAt) this.#login = await this.#logIn();
      const options = await requestOptions(this.#login.config, this.context, this.patience);
      this.#given.set(options, this.#login);
      return options;
    });
  }

  /** Forgets what the server has refused. The plugin will be run, or the files read, again. */
  discard(refused: https.RequestOptions): void {
    if (this.#given.get(refused) === this.#login) this.#login = undefined;
  }

  async #logIn(): Promise<Login> {
    const { cluster, user } = this.context;
    if (!this.#plugin) {
      const config = await libraryConfig(cluster, maySendCredentials(cluster) ? user : {});
      return { config, expiresAt: Infinity };
    }
    const { token, clientCertificateData = "", clientKeyData = "", expirationTimestamp = "" } =
      await runPlugin(this.#plugin, cluster, this.patience);
    const config = await libraryConfig(cluster, {
      token,
      "client-certificate-data": btoa(clientCertificateData),
      "client-key-data": btoa(clientKeyData),
    });
    return { config, expiresAt: Date.parse(expirationTimestamp) || Infinity };
  }
}

/** They go over plain HTTP, as to `kubectl proxy`, only if the kubeconfig waives security. */
function maySendCredentials(cluster: Cluster): boolean {
  return cluster.server.startsWith("https:") || cluster["insecure-skip-tls-verify"] === true;
}

/** The cluster and the user, in the terms in which the library does with them what kubectl does. */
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
        ...cluster,
        ...cluster.server.startsWith("http:") && { "insecure-skip-tls-verify": true },
        // kubectl leaves it to the proxy to look up the server's name.
        "proxy-url": cluster["proxy-url"]?.replace(/^socks5:/, "socks5h:"),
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
  { cluster, user }: KubeContext,
  patience: Patience,
): Promise<https.RequestOptions> {
  const options: https.RequestOptions = {};
  try {
    // An auth-provider may have to ask its issuer for a new token.
    const applied = withinLimit(patience.requestMs, () => config.applyToHTTPSOptions(options));
    await announced(applied, "the kubeconfig's auth-provider", patience);
  } catch (error) {
    // A complaint about JSON would quote what was read, which may be a token.
    const reason = error instanceof SyntaxError ? "they are not JSON" : errorMessage(error);
    throw new ConnectionError(`cannot get the kubeconfig's credentials: ${oneLine(reason)}`);
  }
  if (options.agent instanceof http.Agent) Object.assign(options.agent, { keepAlive: true });
  // A token file may end with a line break, which no header can hold.
  const headers = Object.entries(options.headers ?? {})
    .map(([key, value]) => [key, `${value}`.trim()]);
  const serverName = cluster["tls-server-name"] ||
    new URL(cluster.server).hostname.replace(/^\[|\]$/g, "");
  return {
    ...options,
    headers: { ...Object.fromEntries(headers), ...impersonation(user) },
    // Through a SOCKS proxy, the certificate of a server named by IP is held against "localhost".
    checkServerIdentity: (_, certificate) => tls.checkServerIdentity(serverName, certificate),
  };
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
