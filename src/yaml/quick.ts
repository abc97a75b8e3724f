// A shortcut for the plain YAML that nearly all manifests are: block lists and maps, brackets,
// one-line scalars and `|` text, which takes in JSON too. It reports no errors. At anything else it gives up,
// and the full parser decides. A property test holds the two to one result.
import { define, type Fields, InputError, LIMITS, type Value } from "../data/mod.ts";
import { type Entry, NO_ENTRIES, type Node, type Reading, shortfall, type Tree } from "./node.ts";
import { GIVE_UP, Scanner } from "./scanner.ts";

const UNUSUAL_CHARACTER = /[^\t\n\x20-\x7e\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;

/** The document from `start` to `end`, or undefined if it needs the full parser. */
export function quickRead(text: string, start = 0, end = text.length): Reading | undefined {
  const reader = new QuickReader(text, start, end, 0);
  const value = attempt(reader);
  if (value === undefined) return undefined;
  return { value, warnings: [], growth: shortfall(reader.values, end - start) };
}

/** The same as a tree. Lists and maps that are more than `depth` deep get no entries. */
export function quickTree(text: string, depth = Infinity): Tree | undefined {
  const reader = new QuickReader(text, 0, text.length, depth);
  const root = attempt(reader) === undefined ? undefined : reader.node;
  return root && { root, warnings: [], growth: shortfall(reader.values, text.length) };
}

function attempt(reader: QuickReader): Value | undefined {
  const span = reader.text.slice(reader.at, reader.end);
  if (!span.endsWith("\n") || span.length > LIMITS.documentBytes) return undefined;
  if (UNUSUAL_CHARACTER.test(span)) return undefined;
  try {
    return reader.document();
  } catch (error) {
    // A RangeError is a regular expression running out of stack on a very long line.
    if (error === GIVE_UP || error instanceof InputError || error instanceof RangeError) {
      return undefined;
    }
    throw error;
  }
}

/** An array that was pushed to has room for 17 items, and most lists have one or two. */
function trimmed(items: Value[]): Value[] {
  return items.slice();
}

class QuickReader extends Scanner {
  /** If a tree is wanted: the node of the value that was read last. */
  node: Node | undefined;
  values = 0;
  private depth = 0;

  constructor(text: string, start: number, end: number, private readonly treeDepth: number) {
    super(text, start, end);
  }

  document(): Value {
    this.skipEmptyLines();
    if (this.column < 0) throw GIVE_UP;
    const value = this.text[this.at] === "{" ? this.restOfLine(0) : this.block();
    if (this.column >= 0) throw GIVE_UP;
    return value;
  }

  private block(): Value {
    const { at: start, column } = this;
    const entries = this.enter();
    const isList = this.isAtDash();
    const value = isList ? this.blockList(entries) : this.blockMap(entries);
    if (this.column > column) throw GIVE_UP;
    this.depth--;
    return this.placed(
      value,
      isList ? "list" : "map",
      "block",
      start,
      this.node?.end ?? start,
      entries,
    );
  }

  private blockList(entries: Entry[] | undefined): Value[] {
    const { column } = this;
    const items: Value[] = [];
    while (this.column === column && this.isAtDash()) {
      const start = this.at++;
      if (this.finishLine()) {
        items.push(this.column > column ? this.block() : this.nothing(start + 1));
      } else if (this.isAtDash() || this.isAtKey()) {
        this.column += this.at - start;
        items.push(this.block());
      } else items.push(this.restOfLine(column));
      this.note(entries, start, start + 1);
    }
    return trimmed(items);
  }

  private blockMap(entries: Entry[] | undefined): Fields {
    const { column } = this;
    const fields: Record<string, Value> = {};
    do {
      const start = this.at;
      const key = this.newKey(fields, false);
      const afterColon = this.at;
      if (this.finishLine()) {
        const isNested = this.column > column || (this.column === column && this.isAtDash());
        define(fields, key, isNested ? this.block() : this.nothing(afterColon));
      } else define(fields, key, this.restOfLine(column));
      this.note(entries, start, afterColon, key);
    } while (this.column === column);
    return fields;
  }

  private restOfLine(column: number): Value {
    const start = this.at;
    if (this.text[start] === "|") {
      const text = this.placed(this.literal(column), "scalar", "block", start, this.at - 1);
      this.skipEmptyLines();
      return text;
    }
    const value = this.inline(false);
    if (!this.finishLine()) throw GIVE_UP;
    return value;
  }

  private inline(isInBrackets: boolean): Value {
    const start = this.at;
    const first = this.text[start];
    if (first === "[" || first === "{") return this.flow(first === "[");
    return this.placed(this.scalar(isInBrackets), "scalar", "inline", start, this.at);
  }

  private flow(isList: boolean): Value {
    const open = this.at++;
    const close = isList ? "]" : "}";
    const entries = this.enter();
    const items: Value[] = [];
    const fields: Record<string, Value> = {};
    for (this.skipBlanks(); this.text[this.at] !== close; this.skipBlanks()) {
      const start = this.at;
      const key = isList ? undefined : this.newKey(fields, true);
      const afterColon = isList ? undefined : this.at;
      this.skipBlanks();
      if (key === undefined) items.push(this.inline(true));
      else define(fields, key, this.inline(true));
      this.note(entries, start, afterColon, key);
      this.skipBlanks();
      if (this.text[this.at] === ",") this.at++;
      else if (this.text[this.at] !== close) throw GIVE_UP;
    }
    this.depth--;
    return this.placed(
      isList ? trimmed(items) : fields,
      isList ? "list" : "map",
      "flow",
      open,
      ++this.at,
      entries,
    );
  }

  private newKey(fields: Fields, isInBrackets: boolean): string {
    const key = this.key(isInBrackets);
    if (Object.hasOwn(fields, key)) throw GIVE_UP;
    return key;
  }

  private nothing(at: number): Value {
    return this.placed(null, "scalar", "inline", at, at);
  }

  /** Starts a list or map, and returns the place for its entries if a tree is wanted. */
  private enter(): Entry[] | undefined {
    if (++this.depth > LIMITS.depth / 2) throw GIVE_UP;
    return this.depth <= this.treeDepth ? [] : undefined;
  }

  private note(
    entries: Entry[] | undefined,
    start: number,
    afterIndicator?: number,
    key?: string,
  ): void {
    if (++this.values > LIMITS.documentValues) throw GIVE_UP;
    if (this.node) entries?.push({ start, afterIndicator, key, node: this.node });
  }

  private placed(
    value: Value,
    kind: Node["kind"],
    style: Node["style"],
    start: number,
    end: number,
    entries = NO_ENTRIES,
  ): Value {
    if (this.treeDepth > 0) this.node = { kind, style, value, start, end, entries };
    return value;
  }
}
