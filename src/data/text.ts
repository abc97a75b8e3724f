// Words for messages.
import { closest, distance } from "fastest-levenshtein";

/** The candidate that `word` most likely misspells, if any is near. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const lower = candidates.map((candidate) => candidate.toLowerCase());
  const best = closest(word.toLowerCase(), lower);
  const isNear = distance(word.toLowerCase(), best) <= Math.max(2, word.length / 3);
  return isNear ? candidates[lower.indexOf(best)] : undefined;
}

/** The end of a message about an unknown word: the nearest known one, or else all of them. */
export function suggestion(word: string, known: readonly string[]): string {
  const match = nearest(word, known);
  if (match !== undefined) return `; did you mean "${match}"?`;
  return known.length > 0 ? `; expected one of ${known.join(", ")}` : "";
}

const MOST_LISTED = 3;

/** `a, b, c and 2 more`. */
export function listed(words: readonly string[]): string {
  const rest = words.length - MOST_LISTED;
  return words.slice(0, MOST_LISTED).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** `1 object`, `2 objects`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A path as one argument of a command that the reader may paste into a shell. */
export function shellWord(path: string): string {
  const word = path.startsWith("-") ? `./${path}` : path;
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Spells out whatever could break a line, drive a terminal, or reorder the text that people see. */
export function printable(text: string): string {
  // Compiling the second pattern takes a hundredth of a small render.
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(
    /(?!\t)[\p{Cc}\p{Bidi_Control}\u2028\u2029\u200b\ufeff]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
