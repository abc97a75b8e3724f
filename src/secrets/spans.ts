/** A stretch of a text, from `start` up to `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The span of a match, or of its first group if the pattern has the flag `d`. */
export function spanOf({ 0: match, index, indices }: RegExpExecArray): Span {
  const [start, end] = indices?.[1] ?? [index, index + match.length];
  return { start, end };
}

/** `text` with each line of each span passed through `change`. Indentation stays. */
export function replaceSpans(
  text: string,
  spans: readonly Span[],
  change: (part: string) => string,
): string {
  const merged: { start: number; end: number }[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = merged.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  let [result, done] = ["", 0];
  for (const { start, end } of merged) {
    result += text.slice(done, start) +
      text.slice(start, end).replace(/\S.*/g, (line) => change(line));
    done = end;
  }
  return result + text.slice(done);
}
