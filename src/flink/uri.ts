// The URIs of artifacts. They are checked and classified, never rewritten.

/** The scheme in lower case, or `""`. */
export function schemeOf(uri: string): string {
  return /^[a-z][a-z\d+.-]*(?=:)/i.exec(uri)?.[0].toLowerCase() ?? "";
}

/** What makes this no URI reference. The URI is not quoted, as it may hold a password. */
export function uriFault(uri: string): string | undefined {
  if (uri === "") return "must not be empty";
  const flaw = flawOf(uri);
  return flaw && `is not a valid URI: it has ${flaw}`;
}

function flawOf(uri: string): string | undefined {
  // deno-lint-ignore no-control-regex
  if (/[\x00-\x1f\x7f]/.test(uri)) return "a control character";
  if (/^[^?]*%(?![\da-f]{2})/i.test(uri)) return 'a "%" that two hex digits do not follow';
  if (schemeOf(uri) === "" && /^[^/?#]*:/.test(uri)) {
    return 'no scheme, yet a ":" before the first "/"';
  }
  const authority = /^(?:[^:/?#]+:)?\/\/([^/?#]*)/.exec(uri)?.[1] ?? "";
  const host = authority.slice(authority.lastIndexOf("@") + 1);
  if (host.includes(" ")) return "a space in the host";
  // The colons of an IPv6 address are inside its brackets.
  const [, ...afterColons] = host.slice(host.lastIndexOf("]") + 1).split(":");
  return /\D/.test(afterColons.at(-1) ?? "") ? "a port that is not a number" : undefined;
}
