// JSON over HTTP to an API server, with retries. The library's typed clients would round large
// integers and drop fields that they do not know, and either would change a snapshot's name.
import { text as readText } from "node:stream/consumers";
import { asText, errorMessage, type Fields, isFields } from "../../data/mod.ts";
import { marshal } from "../../go/mod.ts";
import { type Access, Credentials } from "./credentials.ts";
import { ApiError, ConnectionError, oneLine, STATUS } from "./errors.ts";
import type { KubeContext } from "./kubeconfig.ts";
import { ATTEMPTS, backOff, type WaitOptions, withProgress, withTimeout } from "./pacing.ts";
import { findProxy } from "./proxy.ts";

export interface Request {
  readonly method: "GET" | "POST" | "PATCH" | "DELETE";
  /** With its query. */
  readonly path: string;
  readonly body?: Fields;
  /** The media type to ask for, if not plain JSON. */
  readonly accept?: string;
  /** What it does, for messages: `list Pods`. */
  readonly purpose: string;
}

/** Returns the answer, or rejects with an ApiError or a ConnectionError. */
export type Send = (request: Request) => Promise<Fields>;

interface Response {
  readonly status: number;
  readonly retryAfterMs: number;
  readonly body: Fields | undefined;
}

const LONGEST_RETRY_AFTER_MS = 30_000;

export function transportFor(context: KubeContext, wait: WaitOptions): Send {
  const { origin } = new URL(context.cluster.server);
  const proxy = findProxy(context.cluster);
  const route = proxy ? `${origin} through the proxy ${proxy.host}` : origin;
  const credentials = new Credentials(context, wait);

  async function sendWithRetries(request: Request, access: Access): Promise<Response> {
    for (let attempt = 1;; attempt++) {
      const mayRetry = attempt < ATTEMPTS;
      const response = await withTimeout(
        wait.requestTimeoutMs,
        (signal) => exchange(access, request, signal),
      ).catch((error) => {
        if (mayRetry && wasCutOff(error)) return undefined;
        throw new ConnectionError(
          `cannot reach the cluster at ${route} to ${request.purpose}: ${describeFailure(error)}`,
        );
      });
      const isBusy = !response || response.status === 429 || response.status >= 500;
      if (response && !(isBusy && mayRetry)) return response;
      await backOff(attempt, Math.min(response?.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS));
    }
  }

  return async (request) => {
    const send = (access: Access) =>
      withProgress(sendWithRetries(request, access), `the cluster to ${request.purpose}`, wait);
    const access = await credentials.get();
    let response = await send(access);
    // A credential can lapse unannounced, and its plugin or its file may have a new one.
    if (response.status === STATUS.unauthorized) {
      credentials.discard(access);
      response = await send(await credentials.get());
    }
    return readAnswer(response, request, origin);
  };
}

async function exchange(
  { connection, options }: Access,
  { method, path, body, accept = "application/json" }: Request,
  signal: AbortSignal,
): Promise<Response> {
  const payload = new TextEncoder().encode(body ? marshal(body) : "");
  const headers = {
    ...options.headers,
    "Accept": accept,
    "Content-Length": payload.length,
    "Content-Type": method === "PATCH" ? "application/merge-patch+json" : "application/json",
    "User-Agent": "precast",
  };
  const response = await connection(path, { ...options, method, headers, signal }, payload);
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
