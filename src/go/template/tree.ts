import type { Builtin } from "./builtins.ts";
import type { Value } from "./value.ts";

/** A part of a parsed template. Each `at` is an offset in the template's text. */
export type Node =
  | { readonly kind: "text"; readonly at: number; readonly bytes: string }
  | { readonly kind: "action"; readonly at: number; readonly pipeline: Pipeline }
  | { readonly kind: "break" | "continue"; readonly at: number }
  | Block;

export interface Block {
  readonly kind: "if" | "with" | "range";
  readonly at: number;
  readonly pipeline: Pipeline;
  readonly body: readonly Node[];
  readonly otherwise: readonly Node[];
}

/** `$x := a b | c d` */
export interface Pipeline {
  readonly variables: readonly string[];
  /** Whether it has `=` rather than `:=`. */
  readonly assigns: boolean;
  readonly commands: readonly Command[];
}

export interface Command {
  readonly head: Operand;
  readonly args: readonly Operand[];
}

/** A term and the fields read from it, such as `$.Labels.team`. */
export interface Operand {
  readonly at: number;
  readonly term: Term;
  readonly fields: readonly string[];
}

export type Term =
  | { readonly kind: "dot" }
  | { readonly kind: "constant"; readonly value: Value }
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "function"; readonly name: string; readonly builtin: Builtin }
  | { readonly kind: "pipeline"; readonly pipeline: Pipeline };
