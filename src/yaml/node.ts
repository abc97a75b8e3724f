// A document as a tree in which every node knows its value and its place in the text.
import type { Value } from "../data/mod.ts";

export interface Node {
  readonly kind: "scalar" | "alias" | "list" | "map";
  /** `pair` is the braceless map in `[a: 1]`. `inline` is a one-word or quoted scalar, or an alias. */
  readonly style: "block" | "flow" | "pair" | "inline";
  readonly value: Value;
  /** The span of its text, with its anchor and tag. A block scalar's ends before its line break. */
  readonly start: number;
  readonly end: number;
  readonly entries: readonly Entry[];
  /** For an alias: the node it stands for. */
  readonly target?: Node;
}

/** An item of a list, or a pair of a map. */
export interface Entry {
  /** Where its dash or its key starts. */
  readonly start: number;
  /** Just past its dash or colon, or undefined if it has none. */
  readonly afterIndicator: number | undefined;
  /** Undefined in a list, and for a `<<` merge. */
  readonly key: string | undefined;
  /** Known only where it could have an anchor. */
  readonly keyNode?: Node;
  readonly node: Node;
}

export const NO_ENTRIES: readonly Entry[] = [];
