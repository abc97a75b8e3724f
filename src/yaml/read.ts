import { InputError, LIMITS, type Value } from "../data/mod.ts";
import { respell } from "./dialect.ts";
import { YamlError } from "./error.ts";
import type { Reading, Tree } from "./node.ts";
import { quickRead, quickTree } from "./quick.ts";
import { type IsHostKey, parseTree } from "./tree.ts";
import { escapeForGo } from "./write.ts";

/** One document of a stream, without its markers. */
export interface DocumentText {
  readonly text: string;
  readonly linesBefore: number;
}

/** Reads one document as Kubernetes does. Throws an InputError if it cannot. */
export function readDocument(text: string, isHostKey?: IsHostKey): Reading {
  return readSpan(text, 0, text.length, isHostKey);
}

/** Reads some lines of `text` as a document. Warnings count lines from `start`. */
export function readSpan(text: string, start: number, end: number, isHostKey?: IsHostKey): Reading {
  const quick = quickRead(text, start, end);
  if (quick) return quick;
  const { root, warnings, growth } = parseTree(text.slice(start, end), isHostKey);
  return { value: root.value, warnings, growth };
}

/** Reads one document, with the place in the text of each value, at least down to `depth`. */
export function readTree(text: string, isHostKey?: IsHostKey, depth?: number): Tree {
  return quickTree(text, depth) ?? parseTree(text, isHostKey);
}

/** The value of the first document of any YAML or JSON text. Throws an InputError if it has none. */
export function parseYaml(source: string): Value {
  const [{ text, linesBefore } = { text: "", linesBefore: 0 }] = splitDocuments(normalize(source));
  try {
    return readDocument(text).value;
  } catch (error) {
    if (!(error instanceof YamlError)) throw error;
    throw new YamlError({ ...error.diagnostic, line: error.diagnostic.line + linesBefore });
  }
}

/**
 * Cuts a file of manifests into documents. kubectl reads one by lines before it parses it, and so
 * takes one more CR off each line, ends the last, and lets a comment touch a `---`.
 */
export function splitFile(source: string): DocumentText[] {
  const text = normalize(source.replaceAll("\r\n", "\n")).replace(/(?<=^|\n)---#/g, "--- #");
  return splitDocuments(text.endsWith("\n") ? text : `${text}\n`);
}

/** Returns text with no byte order mark, Unix line breaks and, if it is JSON, only escapes Go knows. */
export function normalize(source: string): string {
  const text = source.replace(/^\ufeff/, "").replaceAll("\r\n", "\n").replaceAll("\r", "\n");
  if (!isJson(text)) return text;
  const unescaped = text.replace(
    /\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|ud[89a-f]\w\w|.)/gi,
    (escape) =>
      escape.length > 2 || escape === "\\/"
        ? String(JSON.parse(`"${escape}"`)).toWellFormed()
        : escape,
  );
  return escapeForGo(unescaped.endsWith("\n") ? unescaped : `${unescaped}\n`);
}

/** Throws an InputError rather than parse a text that has too many values. */
export function isJson(text: string): boolean {
  if (!/^\s*[{[]/.test(text)) return false;
  if (mayHaveTooManyValues(text)) {
    if (text.search(MARKER) >= 0) return false;
    // This counts them exactly, and builds none.
    respell(text, LIMITS.documentValues);
  }
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** In JSON, each value follows a comma or an opening bracket. */
function mayHaveTooManyValues(text: string): boolean {
  if (text.length <= LIMITS.documentValues) return false;
  const separator = /[,[{]/g;
  let count = 0;
  while (count <= LIMITS.documentValues && separator.test(text)) count++;
  return count > LIMITS.documentValues;
}

// A marker at the start of a line is one wherever it stands, even inside a scalar. Files joined
// with `cat` can have a byte order mark before or after it.
const MARKER = /(?<=^|\n)\ufeff?(---|\.\.\.)(?:[ \t]+|(?=\n|$))\n?\ufeff?/g;
const CONTENT = /^[ \t]*[^\s#%]|^[ \t]+%/m;

/** Cuts a stream at its `---` and `...` lines. Comments before a `---` are no document. */
export function splitDocuments(stream: string): DocumentText[] {
  const documents: DocumentText[] = [];
  let start = 0;
  let linesBefore = 0;
  let isOpen = false;
  for (const { 0: marker, 1: kind, index } of stream.matchAll(MARKER)) {
    const text = stream.slice(start, index);
    if (isOpen || CONTENT.test(text)) documents.push({ text, linesBefore });
    if (documents.length > LIMITS.documents) {
      throw new InputError(`there are over ${LIMITS.documents} documents, which is the limit`);
    }
    linesBefore += countLines(text) + countLines(marker);
    start = index + marker.length;
    isOpen = kind === "---";
  }
  return [...documents, { text: stream.slice(start), linesBefore }];
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
