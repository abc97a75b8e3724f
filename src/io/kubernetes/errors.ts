// What can go wrong with a cluster. Each message is one line, and holds no credential.

/** There is no talking to the cluster at all, so the command ends. */
export class ConnectionError extends Error {
  override name = "ConnectionError";
}

/** The server refused one request. */
export class ApiError extends Error {
  override name = "ApiError";

  constructor(readonly status: number, message: string) {
    super(message);
  }
}

export const STATUS = {
  unauthorized: 401,
  forbidden: 403,
  notFound: 404,
  conflict: 409,
  gone: 410,
};

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** A server's or a plugin's words, which may run over several lines, on one. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}
