// Finds the data of Secrets in text that need not parse: a script, a template, a broken file.
import { type Span, spanOf } from "./spans.ts";
import { holdsSecrets, namesCredential } from "./signs.ts";

// Quotes may be escaped, as in JSON inside JSON.
const KIND = /(?:\b|\\n)kind[\\"']*\s*:\s*[\\"']*(\w+)/gi;
const ONLY_IN_SECRETS =
  /(?:\b|\\n)(?:stringData|secretGenerator)[\\"']*\s*:|\/stringData\b|\btype[\\"']*: *[\\"']*Opaque\b/;
const DATA_KEY = /(?<=^|\W|\\n)(?:(?!meta)\w{0,12}data|literals)[\\"']*\s*:/i;
const OPERATION = /\bpath[\\"']*\s*:\s*[\\"']*\/(?:string)?data\b/i;
const OPERATION_VALUE = /\bvalue[\\"']*\s*:/;

/** Of `kubectl create secret`. What starts with `$` is a variable. */
const LITERAL_OPTION =
  /--(?:from-literal[= ]["']?[\w.-]+=|docker-password[= ])(?!"?\$)("[^"\n]*"|'[^'\n]*'|[^\s"']+)/dg;

const KEY = /^(?:- +)?["']?([\w./-]+)["']?\s*:(?=\s|$)/;

/** What may follow the data in a Secret, a SealedSecret, a generator or a patch. */
const HARMLESS_KEY =
  /^(apiVersion|kind|metadata|type|immutable|template|name|namespace|behavior|files|envs|options|op|path|target)$/;

/** The end of a here-document, of a code block or of an object in JSON. */
const TERMINATOR = /^([A-Z_]+\d?|```|[\]}],?)$/;

/** Template logic and the marks of a merge conflict, which stand at any indentation. */
const INTERRUPTION = /^(\{\{-? *(if|else|end|range|with)\b[^}]*\}\}|\{%.*%\}|[<=>|]{7}( .*)?)$/;

/** Whether the text has a key such as `data:`. */
export function hasDataKey(text: string): boolean {
  return DATA_KEY.test(text);
}

/** The lines, or ends of lines, that hold a Secret's data. A patch need not say what it is for. */
export function findManifestData(text: string, isPatchToSecret = false): Span[] {
  if (!isPatchToSecret && !/kind|stringData|secret|Opaque/i.test(text)) return [];
  // A `---` that is indented further is part of a value.
  const indent = /^ *(?=kind:|stringData:)/m.exec(text)?.[0].length ?? 0;
  const separator = new RegExp(`^(?= {0,${indent}}---[ \\t\\r]*$)`, "m");
  let offset = 0;
  const data = text.split(separator).flatMap((document) => {
    const start = offset;
    offset += document.length;
    return isPatchToSecret || isSecret(document) ? findData(document, start) : [];
  });
  const literals = /\bcreate secret\b/.test(text) ? text.matchAll(LITERAL_OPTION) : [];
  return [...data, ...[...literals].map(spanOf)];
}

function isSecret(document: string): boolean {
  return ONLY_IN_SECRETS.test(document) ||
    document.matchAll(KIND).some(([, kind = ""]) => holdsSecrets(kind));
}

function findData(document: string, offset: number): Span[] {
  const hasOperations = OPERATION.test(document);
  const fieldIndent = hasDataKey(document)
    ? /^ *(?=kind: *Secret\s)/m.exec(document)?.[0].length
    : undefined;
  const spans: Span[] = [];
  /** The column of the key whose data is being read. */
  let dataIndent: number | undefined;
  let isInBraces = false;
  for (const { 0: whole, index } of document.matchAll(/^.*\S/gm)) {
    const line = whole.trimStart();
    const indent = whole.length - line.length;
    const hideFrom = (column: number) =>
      spans.push({ start: offset + index + indent + column, end: offset + index + whole.length });
    if (INTERRUPTION.test(line)) continue;
    if (isInBraces || (dataIndent !== undefined && isData(line, indent - dataIndent))) {
      isInBraces &&= !line.includes("}");
      hideFrom(0);
      continue;
    }
    const key = DATA_KEY.exec(line) ?? (hasOperations ? OPERATION_VALUE.exec(line) : null) ??
      strayKey(line, indent === fieldIndent);
    if (key) dataIndent = indent + line.search(/[^- ]/);
    // Other text may be a value that has run on, so the data may go on after it.
    else if (KEY.test(line) || TERMINATOR.test(line)) dataIndent = undefined;
    const rest = key ? line.slice(key.index + key[0].length).trimStart() : "";
    isInBraces = rest.lastIndexOf("{") > rest.lastIndexOf("}");
    if (rest !== "") hideFrom(line.length - rest.length);
  }
  return spans;
}

/** A key of the data that has slipped out of it. `isField` says that it stands beside `kind`. */
function strayKey(line: string, isField: boolean): RegExpExecArray | undefined {
  const key = KEY.exec(line) ?? undefined;
  const name = key?.[1] ?? "";
  return namesCredential(name) || (isField && !HARMLESS_KEY.test(name)) ? key : undefined;
}

/** Whether a line goes on with the data. It may have lost its indentation: `depth` is then 0 or less. */
function isData(line: string, depth: number): boolean {
  if (depth > 0 || /^(#|\{\{)/.test(line)) return true;
  const key = KEY.exec(line)?.[1];
  if (key !== undefined) return depth === 0 ? !HARMLESS_KEY.test(key) : namesCredential(key);
  return line.startsWith("- ") ? depth === 0 : !TERMINATOR.test(line) && !/\s/.test(line);
}
