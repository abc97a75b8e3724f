// Parses a template into a tree.
import { InputError, LIMITS } from "../../data/mod.ts";
import { type Builtin, findBuiltin } from "./builtins.ts";
import { toBytes } from "./bytes.ts";
import { parseNumber, parseQuoted, type Token } from "./lex.ts";
import type { Meter } from "./meter.ts";
import { Scope } from "./scope.ts";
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

/** Builds the tree. As in Go, an unknown function or variable is a fault even where not reached. */
export function parse(tokens: readonly Token[], meter: Meter): Node[] {
  const scope = new Scope();
  let index = 0;
  let depth = 0;
  let loops = 0;

  function peek(ahead = 0): Token {
    return tokens[index + ahead] ?? { kind: "eof", text: "", at: meter.at, spaced: false };
  }

  function next(): Token {
    const token = peek();
    index++;
    meter.at = token.at;
    return token;
  }

  function accept(text: string): boolean {
    const matches = peek().text === text;
    if (matches) next();
    return matches;
  }

  function expect(text: string): void {
    if (!accept(text)) throw new InputError(`expected "${text}", not ${show(next())}`);
  }

  function nested<T>(parseInner: () => T): T {
    if (++depth > LIMITS.templateDepth) {
      throw new InputError(`the template nests deeper than the limit of ${LIMITS.templateDepth}`);
    }
    const inner = parseInner();
    depth--;
    return inner;
  }

  /** Stops at the end of the template, or before the word `else` or `end`. */
  function list(): Node[] {
    const nodes: Node[] = [];
    while (peek().kind !== "eof") {
      const { kind, text, at } = next();
      if (kind === "text") nodes.push({ kind, at, bytes: toBytes(text) });
      else if (peek().text === "else" || peek().text === "end") break;
      else nodes.push(action(at));
    }
    return nodes;
  }

  function action(at: number): Node {
    const kind = peek().text;
    if (kind === "if" || kind === "with" || kind === "range") return block(kind);
    if (kind !== "break" && kind !== "continue") {
      return { kind: "action", at, pipeline: pipeline("}}") };
    }
    next();
    if (loops === 0) throw new InputError(`{{${kind}}} is outside {{range}}`);
    expect("}}");
    return { kind, at };
  }

  function block(kind: Block["kind"]): Block {
    const { at } = next();
    return nested(() =>
      scope.within(() => {
        const head = pipeline("}}", kind === "range" ? 2 : 1);
        if (kind === "range") loops++;
        const body = list();
        if (kind === "range") loops--;
        return { kind, at, pipeline: head, body, otherwise: blockEnd(kind, at) };
      })
    );
  }

  /** Reads to the end of a block, and returns its `else` branch. */
  function blockEnd(kind: Block["kind"], at: number): Node[] {
    let otherwise: Node[] = [];
    if (accept("else")) {
      if (kind !== "range" && peek().text === kind) return [block(kind)];
      expect("}}");
      otherwise = list();
    }
    meter.at = at;
    if (peek().kind === "eof") throw new InputError(`{{${kind}}} has no {{end}}`);
    expect("end");
    expect("}}");
    return otherwise;
  }

  function pipeline(close: string, mostVariables = 1): Pipeline {
    const variables: string[] = [];
    if (mostVariables > 1 && peek().kind === "variable" && peek(1).text === ",") {
      variables.push(next().text);
      next();
      if (!atBinding()) throw new InputError("expected a second variable, then := or =");
    }
    if (atBinding()) variables.push(next().text);
    const assigns = variables.length > 0 && next().text === "=";
    for (const name of variables) scope.declare(name);
    const commands = [command()];
    while (accept("|") && peek().text !== close) {
      const stage = command();
      if (stage.head.term.kind !== "function") {
        throw new InputError('only a function can follow "|"');
      }
      commands.push(stage);
    }
    expect(close);
    return { variables, assigns, commands };
  }

  function atBinding(): boolean {
    return peek().kind === "variable" && (peek(1).text === ":=" || peek(1).text === "=");
  }

  function command(): Command {
    const head = operand();
    const args: Operand[] = [];
    while (peek().spaced && !["|", ")", "}}"].includes(peek().text)) args.push(operand());
    return { head, args };
  }

  function operand(): Operand {
    const token = next();
    const base = term(token);
    const fields = token.kind === "field" && token.text !== "." ? [token.text.slice(1)] : [];
    const takesFields = base.kind !== "constant" && token.text !== ".";
    while (takesFields && peek().kind === "field" && peek().text !== "." && !peek().spaced) {
      fields.push(next().text.slice(1));
    }
    return { at: token.at, term: base, fields };
  }

  function term(token: Token): Term {
    const { kind, text } = token;
    if (kind === "field") return { kind: "dot" };
    if (kind === "variable") return { kind, name: scope.find(text).name };
    if (kind === "number") return { kind: "constant", value: parseNumber(text) };
    if (kind === "quoted") return { kind: "constant", value: parseQuoted(text) };
    if (text === "true" || text === "false") return { kind: "constant", value: text === "true" };
    if (text === "nil") return { kind: "constant", value: undefined };
    if (kind === "word") return { kind: "function", name: text, builtin: findBuiltin(text) };
    if (text === "(") return { kind: "pipeline", pipeline: nested(() => pipeline(")")) };
    throw new InputError(`expected a value, not ${show(token)}`);
  }

  scope.declare("$");
  const nodes = list();
  if (peek().kind !== "eof") throw new InputError(`{{${next().text}}} has no block to close`);
  return nodes;
}

/** A quoted string is left out, as it may be a secret. */
function show(token: Token): string {
  return token.kind === "quoted" ? "a quoted string" : `"${token.text}"`;
}
