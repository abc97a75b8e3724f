// JSON over HTTP to an API server, with retries. The library's typed clients would round large
// integers and drop fields that they do not know, and either would change a snapshot's name.
import http from "node:http";
import https from "node:https";
import { text as readText } from "node:stream/consumers";
import type { KubeConfig } from "@kubernetes/client-node";
import { asText, errorMessage, type Fields, isFields } from "../../data/mod.ts";
import { marshal } from "../../go/mod.ts";
import { ApiError, ConnectionError, oneLine, STATUS } from "./errors.ts";
import { ATTEMPTS, backOff } from "./pacing.ts";

export interface Request {
  readonly method: "GET" | "POST" | "PATCH" | "DELETE";
  /** With its query. */
  readonly path: string;
  readonly body?: Fields;
  /** What it does, for messages: `list Pods`. */
  readonly purpose: string;
}

/** Gives the answer, or rejects with an ApiError or a ConnectionError. */
export type Send = (request: Request) => Promise<Fields>;

interface Response {
  readonly status: number;
  readonly retryAfterMs: number;
  readonly body: Fields | undefined;
}

const TIMEOUT_MS = 70_000;
const LONGEST_RETRY_AFTER_MS = 30_000;

export function transportFor(config: KubeConfig): Send {
  const server = config.getCurrentCluster()?.server ?? "";
  const { origin } = new URL(server);
  // One at a time, or requests that start together would each run the credential plugin.
  let lastLogin: Promise<https.RequestOptions> = Promise.resolve({});
  const login = () => lastLogin = lastLogin.then(() => loadCredentials(config));

  return async (request) => {
    for (let attempt = 1;; attempt++) {
      const mayRetry = attempt < ATTEMPTS;
      const response = await exchange(server, await login(), request).catch((error) => {
        if (mayRetry && wasCutOff(error)) return undefined;
        throw new ConnectionError(
          `cannot reach the cluster at ${origin}: ${describeFailure(error)}`,
        );
      });
      const isBusy = !response || response.status === 429 || response.status >= 500;
      if (response && !(isBusy && mayRetry)) return readAnswer(response, request, origin);
      await backOff(attempt, Math.min(response?.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS));
    }
  };
}

async function loadCredentials(config: KubeConfig): Promise<https.RequestOptions> {
  const options: https.RequestOptions = {};
  try {
    await config.applyToHTTPSOptions(options);
  } catch (error) {
    // A complaint about JSON would quote the plugin's output, which may be a token.
    const isGarbled = error instanceof SyntaxError || error instanceof TypeError;
    const reason = isGarbled ? "its plugin gave no ExecCredential" : oneLine(errorMessage(error));
    throw new ConnectionError(
      `cannot get the kubeconfig's credentials: ${reason || "its plugin failed"}`,
    );
  }
  if (options.agent instanceof http.Agent) Object.assign(options.agent, { keepAlive: true });
  // A token file may end with a line break, which no header can hold.
  const headers = Object.entries(options.headers ?? {}).map((
    [key, value],
  ) => [key, `${value}`.trim()]);
  return { ...options, headers: Object.fromEntries(headers) };
}

async function exchange(
  server: string,
  options: https.RequestOptions,
  { method, path, body }: Request,
): Promise<Response> {
  const payload = new TextEncoder().encode(body ? marshal(body) : "");
  const headers = {
    ...options.headers,
    "Accept": "application/json",
    "Content-Length": payload.length,
    "Content-Type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
    "User-Agent": "precast",
  };
  const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
    const request = (server.startsWith("https:") ? https : http)
      .request(server + path, { ...options, method, headers, timeout: TIMEOUT_MS }, resolve);
    request.on("timeout", () => request.destroy(new Error(`no answer in ${TIMEOUT_MS / 1000}s`)));
    request.on("error", reject).end(payload);
  });
  return {
    status: response.statusCode ?? 0,
    retryAfterMs: Number(response.headers["retry-after"]) * 1000 || 0,
    body: parseObject(await readText(response)),
  };
}

function wasCutOff(error: unknown): boolean {
  return error instanceof Error && "code" in error &&
    (error.code === "ECONNRESET" || error.code === "EPIPE");
}

/** A name with several addresses fails once for each. */
function describeFailure(error: unknown): string {
  return oneLine(errorMessage(error instanceof AggregateError ? error.errors[0] : error));
}

function readAnswer({ status, body }: Response, { purpose }: Request, origin: string): Fields {
  if (status === STATUS.unauthorized) {
    throw new ConnectionError(
      `the cluster at ${origin} refused the credentials (401); log in again`,
    );
  }
  if (status < 300 && body) return body;
  const reason = asText(body?.message) ?? "the answer is not an API server's";
  throw new ApiError(status, `cannot ${purpose} (${status}): ${oneLine(reason)}`);
}

function parseObject(text: string): Fields | undefined {
  // A reviver makes parsing several times slower, and hardly any answer needs one.
  const mayBeLarge = /[:,[]\s*-?\d{16}/.test(text);
  try {
    const value: unknown = JSON.parse(text, mayBeLarge ? exactInteger : undefined);
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function exactInteger(_key: string, value: unknown, { source = "" } = {}): unknown {
  return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? BigInt(source) : value;
}
