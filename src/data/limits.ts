const MiB = 1024 * 1024;

/** What one run accepts. Each is far above real use; docs/limits.md states them for users. */
export const LIMITS = {
  /** All input together, with its aliases expanded. */
  inputBytes: 128 * MiB,
  /** The least that a list item or a field counts for in that. Those of manifests average more. */
  valueBytes: 20,
  /** One object, or a list that cannot be read an item at a time. */
  documentBytes: 32 * MiB,
  /** The items of all the lists of one document, and the fields of all its maps. */
  documentValues: 2_000_000,
  /** The same for a document that needs the full parser, which has several objects for each. */
  fullParserValues: 1_000_000,
  /** The documents of one file. */
  documents: 200_000,
  /** The items of one List or ResourceList. */
  items: 500_000,
  /** Lists and maps inside each other. */
  depth: 200,
  /** What the aliases of one document add to it. */
  aliasBytes: 4 * MiB,
  generatedObjects: 100_000,
  outputBytes: 400 * MiB,
  /** A Go template, what it renders to, and any string that it makes on the way. */
  templateBytes: 1 * MiB,
  /** The work of one template: its tokens, its evaluations, and each 16 bytes that it handles. */
  templateSteps: 250_000,
  /** A template's blocks, `else if` branches and parentheses inside each other. */
  templateDepth: 200,
  /** What one program may write to stdout under --allow-exec. */
  programStdoutBytes: 32 * MiB,
  /** How much of the end of its stderr a failure quotes. */
  programStderrBytes: 2048,
} as const;

/** A limit as messages give it. */
export function mebibytes(bytes: number): string {
  return `${bytes / MiB} MiB`;
}

export const TOO_MUCH_INPUT = `the input is over the limit of ${mebibytes(LIMITS.inputBytes)}, ` +
  `with aliases expanded and each list item or field taken as at least ${LIMITS.valueBytes} bytes`;
export const TOO_MUCH_OUTPUT = `the output is over the limit of ${mebibytes(LIMITS.outputBytes)}`;
