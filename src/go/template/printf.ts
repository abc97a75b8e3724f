import { InputError, LIMITS } from "../../data/mod.ts";
import { codePoint, encodeRune, runes } from "./bytes.ts";
import { type Meter, Output } from "./meter.ts";
import { printArgument, printEach, printWithType } from "./print.ts";
import { toInteger, type Value } from "./value.ts";

/** The largest width or precision that fmt takes from an argument. */
const WIDEST = 1e6;

/** `fmt.Sprintf`. As in Go, a fault in the format is written into the result: `%!d(MISSING)`. */
export function sprintf(format: string, args: readonly Value[], meter: Meter): string {
  const out = new Output(meter);
  let offset = 0;
  let next = 0;
  let isReordered = false;
  let isIndexBad = false;

  function take(pattern: RegExp): string {
    pattern.lastIndex = offset;
    const text = pattern.exec(format)?.[0] ?? "";
    offset += text.length;
    return text;
  }

  /** Reads a `[2]`, which picks the next argument, and tells whether there was one. */
  function argumentIndex(): boolean {
    if (format[offset] !== "[") return false;
    isReordered = true;
    meter.step(format.length - offset);
    const digits = /^\[(\d+)\]$/.exec(take(/\[(?=[^]{2})[^\]]*\]|\[/y))?.[1];
    const position = Number(digits);
    if (position >= 1 && position <= args.length) next = position - 1;
    else isIndexBad = true;
    return position / 10 < WIDEST + 1;
  }

  function writtenNumber(): number | undefined {
    const digits = take(/\d*/y);
    if (Number(digits) > LIMITS.templateBytes) {
      throw new InputError(`a width or precision is over the limit of ${LIMITS.templateBytes}`);
    }
    return digits ? Number(digits) : undefined;
  }

  /** The value of a `*`. */
  function numberArgument(least: number, complaint: string): number | undefined {
    const value = next < args.length ? Number(toInteger(args[next++])) : NaN;
    if (value >= least && value <= WIDEST) return value;
    out.write(complaint);
    return undefined;
  }

  function directive(): void {
    isIndexBad = false;
    let flags = [...new Set(take(/[#0+\- ]*/y))].join("");
    let isAfterIndex = argumentIndex();
    let width, precision;
    if (take(/\*/y)) {
      width = numberArgument(-WIDEST, "%!(BADWIDTH)");
      if (width !== undefined && width < 0) [width, flags] = [-width, `${flags}-`];
      isAfterIndex = false;
    } else {
      width = writtenNumber();
      isIndexBad ||= isAfterIndex && width !== undefined;
    }
    if (take(/\.(?!$)/y)) {
      isIndexBad ||= isAfterIndex;
      isAfterIndex = argumentIndex();
      if (take(/\*/y)) {
        precision = numberArgument(0, "%!(BADPREC)");
        isAfterIndex = false;
      } else precision = writtenNumber() ?? 0;
    }
    if (!isAfterIndex) argumentIndex();

    const [rune] = runes(format.slice(offset, offset + 4));
    if (rune === undefined) return out.write("%!(NOVERB)");
    offset += rune.length;
    const verb = encodeRune(codePoint(rune) ?? -1);
    if (verb === "%") out.write("%");
    else if (isIndexBad) out.write(`%!${verb}(BADINDEX)`);
    else if (next >= args.length) out.write(`%!${verb}(MISSING)`);
    else printArgument(out, args[next++], { verb, flags, width, precision });
  }

  meter.step(format.length);
  while (offset < format.length) {
    out.write(take(/[^%]*/y));
    if (take(/%/y)) directive();
  }
  if (!isReordered && next < args.length) {
    out.write("%!(EXTRA ");
    printEach(out, args.slice(next), ", ", (arg) => printWithType(out, arg));
    out.write(")");
  }
  return out.text;
}
