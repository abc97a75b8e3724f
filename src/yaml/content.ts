// The characters that a scalar stands for, once its quotes, escapes, indent and folds are gone.
import { getScalarValue, SCALAR_STYLE, type ScalarEvent } from "js-yaml";
import { InputError } from "../data/mod.ts";
import { UNICODE_BREAKS } from "./dialect.ts";
import { INVISIBLE_BREAK } from "./error.ts";

const BREAK = /[\n\x85\u2028\u2029]/;
const BLANKS = /[ \t\n\x85\u2028\u2029]+/g;
const ESCAPES_AND_BLANKS = /\\[^\n\x85\u2028\u2029]|\\?[ \t\n\x85\u2028\u2029]+/g;

export function isBlockScalar({ style }: ScalarEvent): boolean {
  return style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK;
}

/** What js-yaml would make of the scalar, but for the places where libyaml differs. */
export function scalarContent(text: string, event: ScalarEvent): string {
  if (event.valueStart < 0) return "";
  const source = text.slice(event.valueStart, event.valueEnd);
  if (isBlockScalar(event)) return blockContent(source, event);
  if (event.style === SCALAR_STYLE.DOUBLE_QUOTED) {
    const isSimple = !BREAK.test(source) && !source.includes("\\'");
    return decode(isSimple ? source : source.replace(ESCAPES_AND_BLANKS, onOneLine), event);
  }
  const line = BREAK.test(source) ? source.replace(BLANKS, fold) : source;
  return event.style === SCALAR_STYLE.SINGLE_QUOTED ? line.replaceAll("''", "'") : line;
}

function decode(source: string, event: ScalarEvent): string {
  return getScalarValue(source, { ...event, valueStart: 0, valueEnd: source.length, fast: false });
}

/** The line breaks of some text, as libyaml keeps them. */
function lineBreaks(text: string): string {
  return text.replace(/[^\n\x85\u2028\u2029]+/g, "").replaceAll("\x85", "\n");
}

/** One line break between words is a space. Of several, the first is dropped. */
function fold(blanks: string): string {
  if (!BREAK.test(blanks)) return blanks;
  const breaks = lineBreaks(blanks);
  return breaks === "\n" ? " " : breaks.replace(/^\n/, "");
}

/** A backslash takes away one line break. js-yaml would take the empty lines after it too. */
function onOneLine(piece: string): string {
  if (piece === "\\'") return "'";
  if (!BREAK.test(piece)) return piece;
  return (piece[0] === "\\" ? lineBreaks(piece).slice(1) : fold(piece)).replaceAll("\n", "\\n");
}

function blockContent(source: string, event: ScalarEvent): string {
  const lines = source.replace(UNICODE_BREAKS, "\n");
  // libyaml does not make up a last line break that the text lacks.
  const lastLine = lines.slice(lines.lastIndexOf("\n") + 1);
  const hasOpenLine = /[^ ]/.test(lastLine) ||
    (event.indent >= 0 && lastLine.length > event.indent);
  const content = hasOpenLine
    ? decode(lines, event).replace(/\n$/, "")
    : decode(lines.slice(0, lines.length - lastLine.length), event);
  if (!/[\u2028\u2029]/.test(source)) return content;
  if (event.style === SCALAR_STYLE.FOLDED_BLOCK) {
    throw new InputError(`this has ${INVISIBLE_BREAK}`);
  }
  const breaks = lineBreaks(source);
  let next = 0;
  return content.replaceAll("\n", () => breaks.charAt(next++));
}
