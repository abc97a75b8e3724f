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
