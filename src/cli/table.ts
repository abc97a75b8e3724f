/** Rows in columns, as kubectl prints them. An empty cell shows a dash. */
export function formatTable(rows: readonly (readonly (string | undefined)[])[]): string {
  // Cells come from a cluster, and must not be able to drive the terminal.
  const cells = rows.map((row) => row.map((cell) => cell?.replace(/\p{Cc}/gu, " ") || "-"));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach((cell, i) => widths[i] = Math.max(widths[i] ?? 0, cell.length));
  }
  return cells
    .map((row) => `${row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join("   ").trimEnd()}\n`)
    .join("");
}
