// Regular expressions that were written for Go. Go never backtracks, so one may be `(\w+-?)+`, which
// JavaScript's usual engine would not finish on a long name.
import { InputError } from "../../data/mod.ts";

/**
 * Returns an expression for a whole name, or undefined if Go would refuse `pattern`.
 * Throws an InputError if it could take too long to match.
 */
export function compilePattern(pattern: string): RegExp | undefined {
  if (LOOKAROUND.test(pattern)) return undefined;
  const source = `^${pattern}$`;
  // V8 has the flag for linear time only when it is asked to, as the launcher does.
  const linear = compile(source, "l");
  if (linear) return linear;
  const backtracking = compile(source);
  if (!backtracking || countWays(pattern) <= MAX_WAYS) return backtracking;
  throw new InputError(
    `the pattern "${pattern}" could take too long to match; write a simpler one`,
  );
}

const LOOKAROUND = /\(\?<?[=!]/;

const LONGEST_NAME = 253;
const MAX_WAYS = 2 ** 28;

/** Returns a bound on the ways in which backtracking can try a pattern on a name. */
function countWays(pattern: string): number {
  const operators = pattern.replace(/\\.|\[(?:\\.|[^\\\]])*\]/g, "x").replaceAll("(?:", "(");
  if (/\)[*+{]/.test(operators)) return Infinity;
  const count = (operator: RegExp) => operators.match(operator)?.length ?? 0;
  return LONGEST_NAME ** count(/[*+]|\{\d+,/g) * 2 ** count(/[?|]/g);
}

function compile(source: string, flags?: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}
