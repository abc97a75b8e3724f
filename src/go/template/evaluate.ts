import { InputError, suggestion } from "../../data/mod.ts";
import { checkCount } from "./builtins.ts";
import { toBytes } from "./bytes.ts";
import { type Meter, Output } from "./meter.ts";
import type { Block, Command, Node, Operand, Pipeline, Term } from "./parse.ts";
import { NO_VALUE, printValue } from "./print.ts";
import { Scope, type Variable } from "./scope.ts";
import {
  describe,
  isMap,
  isStruct,
  isTrue,
  readField,
  type Struct,
  toInteger,
  type Value,
} from "./value.ts";

/** Why a list of nodes stopped early, if it did. */
type Jump = "break" | "continue" | undefined;

/** Runs a parsed template, and returns the bytes that it writes. */
export function evaluate(template: readonly Node[], root: Struct, meter: Meter): string {
  const out = new Output(meter);
  const scope = new Scope();

  function run(nodes: readonly Node[], dot: Value): Jump {
    for (const node of nodes) {
      meter.at = node.at;
      const jump = runNode(node, dot);
      if (jump) return jump;
    }
    return undefined;
  }

  function runNode(node: Node, dot: Value): Jump {
    switch (node.kind) {
      case "break":
      case "continue":
        return node.kind;
      case "text":
        out.write(node.bytes);
        return undefined;
      case "action": {
        const [value, variables] = pipeline(node.pipeline, dot);
        if (variables.length === 0) printValue(out, value ?? NO_VALUE);
        return undefined;
      }
      default:
        return scope.within(() => node.kind === "range" ? range(node, dot) : branch(node, dot));
    }
  }

  function branch(block: Block, dot: Value): Jump {
    const [value] = pipeline(block.pipeline, dot);
    if (!isTrue(value)) return run(block.otherwise, dot);
    return run(block.body, block.kind === "with" ? value : dot);
  }

  function range(block: Block, dot: Value): Jump {
    const [value, [first, second]] = pipeline(block.pipeline, dot);
    if (second && toInteger(value) !== undefined) {
      throw new InputError("a range over an integer takes one variable");
    }
    let isEmpty = true;
    for (const [key, item] of iterate(value)) {
      meter.step();
      isEmpty = false;
      if (first) first.value = second ? key : item;
      if (second) second.value = item;
      if (scope.within(() => run(block.body, item)) === "break") break;
    }
    // In Go, a break in the else branch ends this range, but a continue is the outer range's.
    return isEmpty && run(block.otherwise, dot) === "continue" ? "continue" : undefined;
  }

  /** Returns the pipeline's value, and the variables that now hold it. */
  function pipeline({ commands, variables, assigns }: Pipeline, dot: Value): [Value, Variable[]] {
    let piped: Value[] = [];
    for (const stage of commands) piped = [command(stage, dot, piped)];
    const bound = variables.map((name) => {
      meter.step(name.length);
      const variable = assigns ? scope.find(name) : scope.declare(name);
      variable.value = piped[0];
      return variable;
    });
    return [piped[0], bound];
  }

  function command({ head, args }: Command, dot: Value, piped: readonly Value[]): Value {
    const { term, at } = head;
    meter.at = at;
    meter.step();
    if (term.kind !== "function" || head.fields.length > 0) {
      if (args.length + piped.length > 0) throw new InputError("only a function takes arguments");
      if (term.kind === "constant" && term.value === undefined) {
        throw new InputError("nil can only be an argument");
      }
      return operand(head, dot);
    }
    const { stopsAt, call } = term.builtin;
    checkCount(term.name, term.builtin, args.length + piped.length);
    const values: Value[] = [];
    for (const arg of args) {
      const value = operand(arg, dot);
      if (isTrue(value) === stopsAt) return value;
      values.push(value);
    }
    meter.at = at;
    return call([...values, ...piped], meter);
  }

  function operand({ term, fields, at }: Operand, dot: Value): Value {
    meter.at = at;
    meter.step(term.kind === "variable" ? term.name.length : 0);
    let value = termValue(term, dot);
    for (const name of fields) {
      meter.at = at;
      meter.step(name.length);
      value = field(value, name);
    }
    return value;
  }

  function termValue(term: Term, dot: Value): Value {
    switch (term.kind) {
      case "dot":
        return dot;
      case "constant":
        return term.value;
      case "variable":
        return scope.find(term.name).value;
      case "pipeline":
        return pipeline(term.pipeline, dot)[0];
      case "function":
        return command({ head: { term, at: meter.at, fields: [] }, args: [] }, dot, []);
    }
  }

  scope.declare("$", root);
  run(template, root);
  return out.text;
}

function field(value: Value, name: string): Value {
  if (value === undefined) return undefined;
  if (isMap(value)) return value.entries.get(toBytes(name));
  if (!isStruct(value)) throw new InputError(`${describe(value)} has no field .${name}`);
  if (value.fields.has(name)) return readField(value, name);
  const known = Array.from(value.fields.keys(), (key) => `.${key}`);
  throw new InputError(`there is no field .${name}${suggestion(`.${name}`, known)}`);
}

/** The keys and items that `range` visits. */
function* iterate(value: Value): Generator<[Value, Value]> {
  const count = toInteger(value);
  if (count !== undefined) {
    for (let i = 0n; i < count; i++) {
      yield [i, typeof value === "bigint" ? i : { type: "uint8", value: i }];
    }
  } else if (Array.isArray(value)) {
    for (const [i, item] of value.entries()) yield [BigInt(i), item];
  } else if (isMap(value)) yield* value.entries;
  else if (value !== undefined) throw new InputError(`cannot range over ${describe(value)}`);
}
