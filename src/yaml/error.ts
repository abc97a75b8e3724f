import { InputError } from "../data/mod.ts";

/** Something to say about a place in YAML text. It never quotes the text, which may be secret. */
export interface Diagnostic {
  readonly message: string;
  /** Counted from 1. */
  readonly line: number;
  readonly column: number;
}

/** YAML that cannot be read. */
export class YamlError extends InputError {
  override name = "YamlError";

  constructor(readonly diagnostic: Diagnostic) {
    super(formatDiagnostic(diagnostic));
  }
}

export function diagnosticAt(text: string, offset: number, message: string): Diagnostic {
  let line = 1;
  let lineStart = 0;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return { message, line, column: offset - lineStart + 1 };
}

/** `linesBefore` is how far into its file the text began. */
export function formatDiagnostic({ message, line, column }: Diagnostic, linesBefore = 0): string {
  return `line ${line + linesBefore}, column ${column}: ${message}`;
}

const TEMPLATE = "this looks like a Helm or other template, which is not YAML until it is " +
  'rendered; render it first, or quote a value that starts with "{{"';

export const NOT_CLOSED = "a bracket or quote before this line may not be closed";

export const INVISIBLE_BREAK = "an invisible line break (U+0085, U+2028 or U+2029); remove it, " +
  'or write it in double quotes as an escape, such as "\\u2028"';

const STRAY_LINES: readonly (readonly [RegExp, string])[] = [
  [/^(<{7} |={7}$|>{7} )/m, "a merge-conflict marker; finish the merge"],
  [/\0/, "a zero byte, as in UTF-16 with no byte order mark; save the file as UTF-8"],
  [/^```/m, "a Markdown code fence; remove it"],
];

/** The error for a fault at `offset`, naming what most likely caused it. */
export function syntaxError(text: string, offset: number, reason: string): YamlError {
  const lineStart = offset > 0 ? text.lastIndexOf("\n", offset - 1) + 1 : 0;
  const [line = ""] = text.slice(lineStart).split("\n", 1);
  const at = (place: number, message: string) => new YamlError(diagnosticAt(text, place, message));

  for (const [pattern, message] of STRAY_LINES) {
    const place = text.search(pattern);
    if (place >= 0) return at(place, message);
  }
  if (/^ *\t/.test(line)) return at(offset, "a tab is used to indent; YAML needs spaces");
  const noBreakSpace = /^ *(?:-|[\w./-]+:)?\u00a0/m.exec(text);
  if (noBreakSpace) {
    const place = noBreakSpace.index + noBreakSpace[0].length - 1;
    return at(place, "a no-break space; YAML needs an ordinary one");
  }
  const action = text.search(/^ *\{\{/m);
  if (line.includes("{{")) return at(lineStart + line.indexOf("{{"), TEMPLATE);
  return at(offset, action >= 0 && action < offset ? `${reason}; ${TEMPLATE}` : reason);
}
