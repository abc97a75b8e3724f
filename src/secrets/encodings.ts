// Searches a text through its encodings. Decoding the text finds every spelling of a value, whereas
// encoding the value would find only those that one encoder writes.
import { memoized, own } from "../data/mod.ts";
import { type Span, spanOf } from "./spans.ts";

/** Where a text stands. One that is `packed` was in base64 or hexadecimal. */
export type Context = "plain" | "sensitive" | "packed";

/** Finds secrets in text as it stands. */
type Finder = (text: string, context: Context) => Span[];

/** Enough for a URL in JSON in base64. */
const MOST_LAYERS = 3;

const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
const ENTITIES: Readonly<Record<string, string>> = {
  amp: "&",
  apos: "'",
  gt: ">",
  lt: "<",
  quot: '"',
};

type Escape = readonly [pattern: RegExp, decode: (escape: string) => string];

const ESCAPES: readonly Escape[] = [
  // JSON, YAML in double quotes, Go and shells.
  [/\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U000[\da-fA-F]{5}|\n *|.)/g, decodeBackslash],
  // A URL, and a form, which has `+` for a space.
  [/%[c-f][\da-f](?:%[89ab][\da-f])+|%[\da-f]{2}/gi, decodeHex],
  [/(?<=\S)\+/g, () => " "],
  // YAML in single quotes, and a shell's.
  [/'\\''|'"'"'|''/g, () => "'"],
  [/&(?:amp|apos|gt|lt|quot|#\d{1,5}|#x[\da-fA-F]{1,4});/g, decodeEntity],
  // Go prints a long number of a chart's values as a float.
  [/\b\d\.\d+e\+\d\d\b/g, (float) => String(Number(float))],
];

/** Text may have been folded or indented anew, and bytes that are not text all read alike. */
const FILLER: Escape = [/[\s\ufffd]{2,}|[^\S ]|\ufffd/g, (run) => /\s/.test(run) ? " " : ""];

/** An encoding that leaves nothing readable, so that a run of it is hidden whole. */
interface Packing {
  readonly run: RegExp;
  /** How many characters are decoded together. */
  readonly group: number;
  readonly decode: (run: string) => string;
}

const PACKINGS: readonly Packing[] = [
  // Either alphabet. Encoders break lines at 60 characters or more.
  {
    run: /(?:[\w+/-]{60,}\r?\n *(?=[\w+/-]))+[\w+/-]+=*|[\w+/-]{6,}=*/g,
    group: 4,
    decode: decodeBase64,
  },
  { run: /[\da-f]{12,}/gi, group: 2, decode: decodeHex },
];

/** Four bytes in base64. */
const SHORTEST_RUN = 6;

const UTF8 = new TextDecoder();

/** Returns a search for what `find` finds in a text, as it stands or decoded. Spans may overlap. */
export function decodingSearch(find: Finder): (text: string, isSensitive: boolean) => Span[] {
  // Any word may be base64, and most words come again and again.
  const verdicts = new Map<string, boolean>();

  function search(text: string, layers: number, context: Context, seen: Set<string>): Span[] {
    // Most escapes can be undone in either order, to the same text.
    if (seen.has(text)) return [];
    seen.add(text);
    const plain = [...find(text, context), ...through(FILLER, text, (each) => find(each, context))];
    if (layers === 0) return plain;
    const escaped = ESCAPES.flatMap((escape) =>
      through(escape, text, (decoded) => search(decoded, layers - 1, context, seen))
    );
    const packed = PACKINGS.flatMap((packing) =>
      [...text.matchAll(packing.run)].filter(([run]) => holdsSecret(run, packing, layers - 1))
    );
    return [...plain, ...escaped, ...packed.map(spanOf)];
  }

  /** What is encoded may start anywhere in a run, so each alignment is tried. */
  function holdsSecret(run: string, { group, decode }: Packing, layers: number): boolean {
    return verdicts.getOrInsertComputed(`${layers}${group}${run}`, () => {
      for (let skip = 0; skip < group && run.length - skip >= SHORTEST_RUN; skip++) {
        const decoded = decode(run.slice(skip));
        // Most tries give noise, which has escapes only by chance.
        const isNoise = decoded.replaceAll("\ufffd", "").length < 0.75 * decoded.length;
        if (search(decoded, isNoise ? 0 : layers, "packed", new Set()).length > 0) return true;
      }
      return false;
    });
  }

  // So do whole texts: both versions of an object have most of them, and schemas repeat theirs.
  const searchIn = (context: Context) =>
    memoized((text: string) => search(text, MOST_LAYERS, context, new Set()));
  const [inPlain, inSensitive] = [searchIn("plain"), searchIn("sensitive")];
  return (text, isSensitive) => isSensitive ? inSensitive(text) : inPlain(text);
}

/** What `find` finds in `text` once its escapes are decoded, as spans of `text`. */
function through([pattern, decode]: Escape, text: string, find: (text: string) => Span[]): Span[] {
  if (text.search(pattern) < 0) return [];
  const spans = find(text.replace(pattern, decode));
  if (spans.length === 0) return [];

  // For each character of the decoded text, and for its end, the offset that it came from.
  const origins: number[] = [];
  let done = 0;
  for (const { 0: escape, index } of text.matchAll(pattern)) {
    while (done < index) origins.push(done++);
    for (let i = decode(escape).length; i > 0; i--) origins.push(index);
    done += escape.length;
  }
  while (done <= text.length) origins.push(done++);
  return spans.map(({ start, end }) => ({ start: origins[start] ?? 0, end: origins[end] ?? done }));
}

/** A value in the form in which a search meets it. */
export function withoutFiller(value: string): string {
  return value.replace(...FILLER).trim();
}

/** The text in base64 of either alphabet. Empty if it is not base64. */
export function decodeBase64(text: string): string {
  const digits = text.replace(/[\s=]/g, "").replaceAll("-", "+").replaceAll("_", "/");
  if (/[^a-z\d+/]/i.test(digits)) return "";
  return UTF8.decode(Uint8Array.fromBase64(digits.length % 4 === 1 ? digits.slice(0, -1) : digits));
}

function decodeBackslash(escape: string): string {
  const rest = escape.slice(1);
  if (rest.startsWith("\n")) return "";
  if (rest.length > 2) return String.fromCodePoint(parseInt(rest.slice(1), 16));
  return own(CONTROLS, rest) ?? rest;
}

function decodeHex(text: string): string {
  const digits = text.replaceAll("%", "");
  return UTF8.decode(Uint8Array.fromHex(digits.slice(0, digits.length - digits.length % 2)));
}

function decodeEntity(entity: string): string {
  const name = entity.slice(1, -1);
  return own(ENTITIES, name) ??
    String.fromCodePoint(Number(name.replace("#", "0")));
}
