// The door to js-yaml's parser.
import { type Event, parseEvents, YAMLException } from "js-yaml";
import { InputError, LIMITS, mebibytes } from "../data/mod.ts";
import { syntaxError } from "./error.ts";

export const TOO_DEEP =
  `lists and maps are nested more than ${LIMITS.depth} deep, which is the limit`;

/** Each retry parses the text again, so their total work is capped. */
const RETRY_BYTES = 64 * 1024 * 1024;
const PADDING = " ".repeat(128);

/**
 * The parser's events, with offsets into `text`.
 *
 * Go accepts any indent inside brackets and quotes, and people do put a closing `]` under its key.
 * js-yaml refuses that, so such a line is padded, which changes no value, and the parse is retried.
 */
export function readEvents(text: string): Event[] {
  checkSize(text);
  const pads: number[] = [];
  let work = 0;
  for (let padded = text;;) {
    try {
      const events = parseEvents(padded, { maxDepth: LIMITS.depth + 2 });
      return pads.length === 0 ? events : events.map((event) => withoutPadding(event, pads));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const position = error.mark?.position ?? 0;
      if (error.reason !== "deficient indentation" || position >= padded.length) {
        throw describeFault(text, error.reason, position, pads);
      }
      if ((work += padded.length) > RETRY_BYTES) {
        const message = "too many lines inside brackets are not indented past their key";
        throw syntaxError(text, unpadded(position, pads), message);
      }
      const lineStart = padded.lastIndexOf("\n", position - 1) + 1;
      pads.push(lineStart);
      padded = padded.slice(0, lineStart) + PADDING + padded.slice(lineStart);
    }
  }
}

function checkSize(text: string): void {
  if (text.length > LIMITS.documentBytes) {
    throw new InputError(`the document is over the limit of ${mebibytes(LIMITS.documentBytes)}`);
  }
  if (text.length <= LIMITS.documentParts) return;
  const separator = /[,\n]/g;
  for (let parts = 1; separator.test(text); parts++) {
    if (parts > LIMITS.documentParts) {
      throw new InputError(
        `the document has over ${LIMITS.documentParts} lines and commas, which is the limit`,
      );
    }
  }
}

function describeFault(
  text: string,
  reason: string,
  position: number,
  pads: readonly number[],
): InputError {
  const offset = unpadded(position, pads);
  if (reason.includes("maxDepth")) return syntaxError(text, offset, TOO_DEEP);
  // The parser quotes a bad tag, and an unquoted password can look like one.
  if (reason.startsWith("tag ") || reason.includes("tag handle")) {
    return syntaxError(text, offset, 'not a valid tag; quote a value that starts with "!"');
  }
  // Padding lets an open bracket run on, so the fault is at the first padded line that closes none.
  const stray = pads.map((pad) => unpadded(pad, pads)).find((pad) =>
    !/^ *[\]}]/.test(text.slice(pad))
  );
  if (stray === undefined && reason !== "deficient indentation") {
    return syntaxError(text, offset, reason);
  }
  return syntaxError(
    text,
    stray ?? offset,
    `a bracket or quote before this line may not be closed (${reason})`,
  );
}

function unpadded(offset: number, pads: readonly number[]): number {
  return offset - pads.filter((pad) => pad < offset).length * PADDING.length;
}

function withoutPadding(event: Event, pads: readonly number[]): Event {
  const offsets = Object.entries(event).filter(([key]) =>
    /^start$|(value|anchor|tag)(Start|End)$/.test(key)
  );
  return Object.assign(
    event,
    Object.fromEntries(offsets.map(([key, at]) => [key, unpadded(at, pads)])),
  );
}
