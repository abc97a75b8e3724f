// A flowchart as data, and as Mermaid's text.

export interface Node {
  /** Nodes with one key are one node. */
  readonly key: string;
  readonly shape: keyof typeof SHAPES;
  readonly lines: readonly string[];
}

export interface Edge {
  readonly from: Node;
  readonly to: Node;
  readonly arrow: keyof typeof ARROWS;
}

const SHAPES = {
  written: ["[", "]"],
  generated: ["(", "):::generated"],
  step: ["[[", "]]"],
  channel: ["([", "])"],
} as const;

const ARROWS = { generates: "-->", isUsedBy: "-.->", flowsTo: "==>" } as const;

/** A stroke alone, as a fill would not suit both light and dark pages. */
const STYLE = "classDef generated stroke:#2da44e,stroke-width:2px";

/** `loners` are drawn even if no edge leads to them. */
export function writeMermaid(edges: readonly Edge[], loners: readonly Node[]): string {
  const all = [...edges.flatMap(({ from, to }) => [from, to]), ...loners];
  const nodes = [...new Map(all.map((node) => [node.key, node])).values()];
  const ids = new Map(nodes.map(({ key }, i) => [key, `n${i}`]));
  const declare = ({ key, shape, lines }: Node) =>
    `${ids.get(key)}${SHAPES[shape][0]}"${lines.map(escaped).join("<br>")}"${SHAPES[shape][1]}`;

  const links = new Set(
    edges.map(({ from, to, arrow }) => `${ids.get(from.key)} ${ARROWS[arrow]} ${ids.get(to.key)}`),
  );
  return `flowchart LR\n${
    [...nodes.map(declare), ...links, STYLE].map((line) => `  ${line}\n`).join("")
  }`;
}

/**
 * Mermaid reads a label as Markdown, HTML, TeX and icons, so all but the plainest text is coded. It
 * also takes any line with "direction TB" for a statement, quotes or not.
 */
function escaped(text: string): string {
  return text.replace(/\p{Cc}/gu, "\ufffd").replace(
    /[^\p{L}\p{N} ./×-]|(?<=www)\.|(?<=direction) /giu,
    (char) => `#${char.codePointAt(0)};`,
  );
}
