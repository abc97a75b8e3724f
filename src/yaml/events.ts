// The door to js-yaml's parser.
import { type Event, parseEvents, YAMLException } from "js-yaml";
import { InputError } from "../data/error.ts";
import { LIMITS, mebibytes } from "../data/limits.ts";
import { syntaxError } from "./error.ts";

export const TOO_DEEP =
  `lists and maps are nested more than ${LIMITS.depth} deep, which is the limit`;

/** Each retry parses the text again, so their total work is capped. */
const RETRY_BYTES = 16 * 1024 * 1024;
const PADDING = " ".repeat(128);

/**
 * The parser's events, with offsets into `text`.
 *
 * Go accepts any indent inside brackets and quotes, and people do put a closing `]` under its key.
 * js-yaml refuses that, so such a line is padded, which changes no value, and the parse is retried.
 */
export function eventsOf(text: string): Event[] {
  if (text.length > LIMITS.documentBytes) {
    throw new InputError(`the document is over the limit of ${mebibytes(LIMITS.documentBytes)}`);
  }
  const pads: number[] = [];
  for (let padded = text;;) {
    try {
      const events = parseEvents(padded, { maxDepth: LIMITS.depth + 2 });
      return pads.length === 0 ? events : events.map((event) => withoutPadding(event, pads));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      const position = error.mark?.position ?? 0;
      const canRetry = error.reason === "deficient indentation" && position < padded.length &&
        pads.length * padded.length < RETRY_BYTES;
      if (!canRetry) {
        throw syntaxError(text, unpadded(pads[0] ?? position, pads), reasonOf(error, pads));
      }
      const lineStart = padded.lastIndexOf("\n", position - 1) + 1;
      pads.push(lineStart);
      padded = padded.slice(0, lineStart) + PADDING + padded.slice(lineStart);
    }
  }
}

function reasonOf({ reason }: YAMLException, pads: readonly number[]): string {
  if (reason.includes("maxDepth")) return TOO_DEEP;
  if (pads.length > 0 || reason === "deficient indentation") {
    return `a bracket or quote before this line may not be closed (${reason})`;
  }
  // The parser quotes a bad tag, and an unquoted password can look like one.
  return reason.startsWith("tag ") || reason.includes("tag handle")
    ? 'not a valid tag; quote a value that starts with "!"'
    : reason;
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
