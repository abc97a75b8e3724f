// Builds the tree of any document from the full parser's events.
import {
  type AliasEvent,
  COLLECTION_STYLE,
  EVENT_ID,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import {
  define,
  type Fields,
  InputError,
  isFields,
  isList,
  LIMITS,
  mapEntriesDeep,
  mebibytes,
  presentEntries,
  type Value,
} from "../data/mod.ts";
import { isBlockScalar, scalarContent } from "./content.ts";
import { skipBlanks } from "./dialect.ts";
import { type Diagnostic, diagnosticAt, syntaxError } from "./error.ts";
import { readEvents, TOO_DEEP } from "./events.ts";
import {
  type Entry as PlacedEntry,
  NO_ENTRIES,
  type Node as PlacedNode,
  shortfall,
  type Tree,
} from "./node.ts";
import { resolveKey, resolvePlain, resolveTagged, type Scalar } from "./scalar.ts";

/** A node with the measures by which aliases are kept within limits. */
interface Node extends PlacedNode {
  /** Roughly its length with all aliases expanded. */
  readonly weight: number;
  readonly height: number;
}

interface Entry extends PlacedEntry {
  readonly node: Node;
}

/** Keys that a host has put into the user's text, and that an alias therefore does not carry. */
export type IsHostKey = (key: string) => boolean;

/** `<<` is an ordinary key if it is in quotes, unless its tag says otherwise. */
const MERGE_KEY = /^(&\S+\s+)?<<$|(^|\s)!(!merge)?\s/;
const MAX_WARNINGS = 20;

/** Parses one document that has no `---` marker. */
export function parseTree(text: string, isHostKey?: IsHostKey): Tree {
  const { events, values } = readEvents(text);
  const anchors = new Map<string, Node | undefined>();
  const warnings: Diagnostic[] = [];
  let next = 1;
  let growth = 0;
  // Events give no place for indicators, closing brackets or empty values, so this follows along.
  let cursor = 0;

  const nextToken = () => skipBlanks(text, cursor);

  function skip(char: string): number | undefined {
    const at = nextToken();
    return text[at] === char ? cursor = at + 1 : undefined;
  }

  function node(): Node {
    const event = events[next++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) {
      return leaf("inline", null, cursor, cursor);
    }
    if (event.type === EVENT_ID.ALIAS) return alias(event);
    const anchor = event.anchorStart < 0
      ? undefined
      : text.slice(event.anchorStart, event.anchorEnd);
    // While it is being read, an anchor hides any earlier one of its name and has no value.
    if (anchor !== undefined) anchors.set(anchor, undefined);
    const built = event.type === EVENT_ID.SCALAR ? scalar(event) : collection(event);
    if (anchor !== undefined && anchors.get(anchor) === undefined) anchors.set(anchor, built);
    return built;
  }

  function alias(event: AliasEvent): Node {
    const start = event.anchorStart - 1;
    const target = anchors.get(text.slice(event.anchorStart, event.anchorEnd));
    if (!target) {
      throw syntaxError(
        text,
        start,
        'this alias has no complete anchor before it; quote a value that starts with "*"',
      );
    }
    growth += target.weight;
    if (growth > LIMITS.aliasBytes) {
      throw syntaxError(
        text,
        start,
        `aliases expand past the limit of ${mebibytes(LIMITS.aliasBytes)}`,
      );
    }
    cursor = event.anchorEnd;
    const value = isHostKey
      ? mapEntriesDeep(target.value, (key, child) => isHostKey(key) ? undefined : [key, child])
      : target.value;
    return {
      ...target,
      kind: "alias",
      style: "inline",
      value,
      start,
      end: cursor,
      entries: NO_ENTRIES,
      target,
    };
  }

  function scalar(event: ScalarEvent): Node {
    const propertiesEnd = Math.max(event.anchorEnd, event.tagEnd);
    const start = event.valueStart < 0 && propertiesEnd < 0 ? cursor : nextToken();
    const isBlock = isBlockScalar(event);
    const isQuoted = !isBlock && event.style !== SCALAR_STYLE.PLAIN;
    if (isBlock) cursor = event.valueEnd - (text[event.valueEnd - 1] === "\n" ? 1 : 0);
    else cursor = Math.max(cursor, propertiesEnd, event.valueEnd + (isQuoted ? 1 : 0));
    try {
      return leaf(isBlock ? "block" : "inline", scalarValue(text, event), start, cursor);
    } catch (error) {
      throw error instanceof InputError ? syntaxError(text, start, error.message) : error;
    }
  }

  function collection(event: SequenceEvent | MappingEvent): Node {
    const start = nextToken();
    const isMap = event.type === EVENT_ID.MAPPING;
    const bracketed = text[event.start] === (isMap ? "{" : "[") ? "flow" : "pair";
    const style = event.style === COLLECTION_STYLE.BLOCK ? "block" : bracketed;
    // js-yaml gives the map the first of the two, which belongs to the key.
    const propertiesEnd = Math.max(event.anchorEnd, event.tagEnd);
    if (
      style === "block" && propertiesEnd >= 0 &&
      !text.slice(propertiesEnd, event.start).includes("\n")
    ) {
      throw syntaxError(text, start, "a map's first key has both an anchor and a tag; remove one");
    }
    if (style !== "pair") cursor = event.start + (style === "flow" ? 1 : 0);

    const entries: Entry[] = [];
    let weight: number = LIMITS.valueBytes;
    let height = 1;
    while (events[next]?.type !== EVENT_ID.POP) {
      const entry = isMap ? pair(style) : item(style);
      entries.push(entry);
      weight += entry.node.weight + (entry.key?.length ?? 0);
      height = Math.max(height, entry.node.height + 1);
      if (style === "flow") skip(",");
    }
    next++;
    if (style === "flow") skip(isMap ? "}" : "]");
    if (height > LIMITS.depth) throw syntaxError(text, start, TOO_DEEP);

    const value = isMap ? mapValue(entries) : entries.map((entry) => entry.node.value);
    return {
      kind: isMap ? "map" : "list",
      style,
      value,
      start,
      end: cursor,
      entries,
      weight,
      height,
    };
  }

  function item(style: Node["style"]): Entry {
    const start = nextToken();
    const afterIndicator = style === "block" ? skip("-") : undefined;
    return { start, afterIndicator, key: undefined, node: node() };
  }

  function pair(style: Node["style"]): Entry {
    const start = nextToken();
    const isExplicit = text[start] === "?" &&
      (style !== "block" || /\s/.test(text.charAt(start + 1)));
    if (isExplicit) cursor = start + 1;
    const keyNode = node();
    const { value } = keyNode;
    if (typeof value === "object") {
      throw syntaxError(
        text,
        start,
        `a key cannot be ${value === null ? "null" : "a list or a map"}`,
      );
    }
    const written = text.slice(keyNode.start, keyNode.end);
    const spelled = keyNode.target ?? keyNode;
    const isMerge = value === "<<" && MERGE_KEY.test(written);
    const afterIndicator = skip(":");
    if (afterIndicator && !isExplicit && written.includes("\n")) {
      throw syntaxError(text, start, "a key runs over several lines; is a comma or quote missing?");
    }
    return {
      start,
      afterIndicator,
      key: isMerge ? undefined : resolveKey(value, text.slice(spelled.start, spelled.end)),
      keyNode,
      node: node(),
    };
  }

  function mapValue(entries: readonly Entry[]): Fields {
    const fields: Record<string, Value> = {};
    let merged: Set<string> | undefined;
    for (const { key, node, start } of entries) {
      if (key === undefined) {
        const source = mergedFields(node.value);
        if (!source) throw syntaxError(text, start, '"<<" can merge only maps');
        for (const [name, value] of presentEntries(source)) {
          if (!Object.hasOwn(fields, name)) (merged ??= new Set()).add(name);
          define(fields, name, value);
        }
        continue;
      }
      if (Object.hasOwn(fields, key) && !merged?.delete(key) && warnings.length < MAX_WARNINGS) {
        warnings.push(
          diagnosticAt(text, start, `duplicate key ${JSON.stringify(key)}; the last one counts`),
        );
      }
      define(fields, key, node.value);
    }
    return fields;
  }

  const root = node();
  if (next + 1 < events.length) {
    throw syntaxError(text, nextToken(), "a second document starts here");
  }
  return { root, warnings, growth: growth + shortfall(values, text.length) };
}

function leaf(style: Node["style"], value: Scalar, start: number, end: number): Node {
  return {
    kind: "scalar",
    style,
    value,
    start,
    end,
    entries: NO_ENTRIES,
    weight: end - start + 4,
    height: 0,
  };
}

function scalarValue(text: string, event: ScalarEvent): Scalar {
  const content = scalarContent(text, event);
  if (event.tagStart >= 0) {
    const tag = text.slice(event.tagStart, event.tagEnd).replace(
      /%[0-7][\da-f]/gi,
      decodeURIComponent,
    );
    return resolveTagged(content, tag.replace(/^!<tag:yaml\.org,2002:(\w+)>$/, "!!$1"));
  }
  return event.style === SCALAR_STYLE.PLAIN ? resolvePlain(content) : content;
}

/** What `<<` brings in: a map, or a list of maps of which the first wins. */
export function mergedFields(value: Value): Fields | undefined {
  const sources = isList(value) ? value : [value];
  return sources.every(isFields)
    ? Object.fromEntries(sources.toReversed().flatMap(presentEntries))
    : undefined;
}
