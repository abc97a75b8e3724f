// Wraps js-yaml's parser.
import { type Event, parseEvents, YAMLException } from "js-yaml";
import { InputError, LIMITS, mebibytes } from "../data/mod.ts";
import { respell, type Respelling } from "./dialect.ts";
import { NOT_CLOSED, syntaxError } from "./error.ts";

export const TOO_DEEP =
  `lists and maps are nested more than ${LIMITS.depth} deep, which is the limit`;

const CURES: readonly (readonly [fault: string, cure: string])[] = [
  ["missed comma", "add it, or quote a value that has brackets or starts with a symbol"],
  ["unknown escape", "double the backslash, or use single quotes"],
  ["end of the stream", 'mend the indent, or put "---" between documents'],
];

const OFFSET_KEY = /^start$|(value|anchor|tag)(Start|End)$/;

/** The events of `text` as Kubernetes reads it, with offsets into `text`. */
export function readEvents(text: string): { events: Event[]; values: number } {
  if (text.length > LIMITS.documentBytes) {
    throw new InputError(`the document is over the limit of ${mebibytes(LIMITS.documentBytes)}`);
  }
  const respelling = respell(text, LIMITS.fullParserValues);
  try {
    const events = parseEvents(respelling.text, { maxDepth: LIMITS.depth + 2 });
    if (respelling.insertions.length > 0) {
      for (const event of events) restoreOffsets(event, respelling);
    }
    return { events, values: respelling.values };
  } catch (error) {
    throw error instanceof YAMLException ? describeFault(text, error, respelling) : error;
  }
}

function describeFault(
  text: string,
  { reason, mark }: YAMLException,
  respelling: Respelling,
): InputError {
  const offset = originalOffset(mark?.position ?? 0, respelling);
  if (reason.includes("maxDepth")) return syntaxError(text, offset, TOO_DEEP);
  // The parser quotes a bad tag, and an unquoted password can look like one.
  if (reason.startsWith("tag ") || reason.includes("tag handle")) {
    return syntaxError(text, offset, 'not a valid tag; quote a value that starts with "!"');
  }
  const { runOn = Infinity } = respelling;
  if (runOn <= offset) return syntaxError(text, runOn, `${NOT_CLOSED} (${reason})`);
  const cure = CURES.find(([fault]) => reason.includes(fault))?.[1];
  return syntaxError(text, offset, cure ? `${reason}; ${cure}` : reason);
}

function restoreOffsets(event: Event, respelling: Respelling): void {
  for (const [key, offset] of Object.entries(event)) {
    if (OFFSET_KEY.test(key)) Reflect.set(event, key, originalOffset(offset, respelling));
  }
}

/** Takes off the insertions before `offset`, which it counts by bisection. */
function originalOffset(offset: number, { insertions }: Respelling): number {
  let [low, high] = [0, insertions.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((insertions[middle] ?? offset) < offset) low = middle + 1;
    else high = middle;
  }
  return offset - low;
}
