/** The number 0.`digits` × 10^`point`, with no zeros at the end of `digits`. */
interface Decimal {
  readonly digits: string;
  readonly point: number;
}

/**
 * Go's `strconv.FormatFloat` for a number that is not negative, under the verb `e`, `f` or else
 * `g`. JavaScript's `toFixed` will not do: it rounds a tie up, where Go rounds it to even.
 */
export function formatFloat(value: number, verb: string, precision: number | undefined): string {
  const places = precision ?? 6;
  if (verb === "e") return scientific(round(exact(value), places + 1), places);
  if (verb === "f") {
    const decimal = exact(value);
    return fixed(round(decimal, decimal.point + places), places);
  }
  const decimal = precision === undefined ? shortest(value) : round(exact(value), places || 1);
  const { digits: { length }, point } = decimal;
  if (point < -3 || point > (places || 1)) return scientific(decimal, length - 1);
  return fixed(decimal, Math.max(0, length - point));
}

function toDecimal(digits: string, point: number): Decimal {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return { digits: digits.slice(0, end), point: end > 0 ? point : 1 };
}

function shortest(value: number): Decimal {
  const [mantissa = "", exponent] = value.toExponential().split("e");
  return toDecimal(mantissa.replace(".", ""), Number(exponent) + 1);
}

/** Doubling a float is exact, and n / 2^k is n × 5^k / 10^k. */
function exact(value: number): Decimal {
  let doublings = 0;
  for (; !Number.isInteger(value); doublings++) value *= 2;
  const digits = String(BigInt(value) * 5n ** BigInt(doublings));
  return toDecimal(digits, digits.length - doublings);
}

function round(decimal: Decimal, count: number): Decimal {
  const { digits, point } = decimal;
  if (count >= digits.length) return decimal;
  if (count < 0) return toDecimal("", 0);
  const kept = BigInt(digits.slice(0, count));
  const rest = digits.slice(count);
  const rounded = String(rest > "5" || rest === "5" && kept % 2n === 1n ? kept + 1n : kept);
  return toDecimal(rounded, point + rounded.length - count);
}

function fixed({ digits, point }: Decimal, places: number): string {
  const whole = Math.max(1, point);
  const all = ("0".repeat(whole - point) + digits).padEnd(whole + places, "0");
  return places > 0 ? `${all.slice(0, whole)}.${all.slice(whole)}` : all;
}

function scientific({ digits, point }: Decimal, places: number): string {
  const exponent = String(Math.abs(point - 1)).padStart(2, "0");
  return `${fixed({ digits, point: 1 }, places)}e${point < 1 ? "-" : "+"}${exponent}`;
}
