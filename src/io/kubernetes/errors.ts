// What can go wrong with a cluster. Each message is one line, and holds no credential.

/** There is no talking to the cluster at all, so the command ends. */
export class ConnectionError extends Error {
  override name = "ConnectionError";
}

/** The server refused one request, or its answer is of no use. */
export class ApiError extends Error {
  override name = "ApiError";

  constructor(readonly status: number, message: string) {
    super(message);
  }
}

export const STATUS = {
  ok: 200,
  unauthorized: 401,
  forbidden: 403,
  notFound: 404,
  conflict: 409,
  gone: 410,
};

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

export function isClusterError(error: unknown): error is ApiError | ConnectionError {
  return error instanceof ApiError || error instanceof ConnectionError;
}

export function notInstalled(resource: string): ApiError {
  return new ApiError(STATUS.notFound, `the cluster has no ${resource}; install that CRD`);
}

/** A server's or a plugin's words, which may run over several lines, on one. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
