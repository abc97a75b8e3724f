// A document as a tree in which every node knows its value and its place in the text.
import { LIMITS, type Value } from "../data/mod.ts";
import type { Diagnostic } from "./error.ts";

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

export interface Reading {
  readonly value: Value;
  readonly warnings: readonly Diagnostic[];
  /** What aliases and `shortfall` add to the length of the text, toward the limit on input. */
  readonly growth: number;
}

export interface Tree extends Omit<Reading, "value"> {
  readonly root: Node;
}

export const NO_ENTRIES: readonly Entry[] = [];

/** What a text lacks of the size that its values count for. `{},` is short, but is not small in memory. */
export function shortfall(values: number, length: number): number {
  return Math.max(0, values * LIMITS.valueBytes - length);
}
