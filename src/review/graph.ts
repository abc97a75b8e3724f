// A render as a Mermaid flowchart: sources, what is generated from them, and what uses that.
import {
  findSource,
  type Flow,
  generatedBy,
  type GraphEdge,
  type GraphNode,
} from "../engine/mod.ts";
import { findFlows, findInputs, findReferences, getOriginal } from "../functions/mod.ts";
import { objectId, ObjectIndex, type Resource } from "../kube/mod.ts";
import { SecretValues } from "../secrets/mod.ts";
import { shownName } from "./objects/pairs.ts";

/** `resources` is all that a render gave. Those that take no part are left out. */
export function writeGraph(resources: readonly Resource[]): string {
  const generated = resources.filter(({ object }) => generatedBy(object) !== undefined);
  const [index, outputs] = [new ObjectIndex(resources), new ObjectIndex(generated)];
  const flows = findFlows(resources);
  const toNode = nodeMaker(generated, flows);

  const origins = generated.flatMap((output): GraphEdge[] => {
    const source = index.get(getOriginal(output)) ?? findSource(output, index);
    const from = flows.map(({ origin }) => origin(output)).find(Boolean) ??
      (source && toNode(source));
    return from ? [{ from, to: toNode(output), arrow: "generates" }] : [];
  });
  const uses = resources.flatMap((user) =>
    [
      ...findReferences(user).flatMap((ref) => outputs.possibleTargets(ref).slice(0, 1)),
      ...findInputs(user, index),
    ]
      .filter((used) => used !== user)
      .map((used): GraphEdge => ({ from: toNode(used), to: toNode(user), arrow: "isUsedBy" }))
  );
  return writeMermaid(
    [...flows.flatMap(({ edges }) => edges), ...origins, ...uses],
    [...flows.flatMap(({ nodes }) => nodes), ...generated.map(toNode)],
    new SecretValues(resources),
  );
}

/** Replicas are one node. */
function nodeMaker(
  generated: readonly Resource[],
  flows: readonly Flow[],
): (resource: Resource) => GraphNode {
  const groupName = (resource: Resource) =>
    flows.map(({ replicaGroup }) => replicaGroup(resource)).find(Boolean)?.concat("-*") ??
      shownName(resource);
  const nodeKey = (resource: Resource) => objectId({ ...resource, name: groupName(resource) });
  const replicas = Map.groupBy(generated, nodeKey);
  return (resource) => {
    const { kind, namespace } = resource;
    const key = nodeKey(resource);
    const count = replicas.get(key)?.length ?? 0;
    const name = count > 1 ? groupName(resource) : shownName(resource);
    return {
      key,
      shape: count > 0 ? "generated" : "written",
      lines: [count > 1 ? `${kind} × ${count}` : kind, namespace ? `${namespace}/${name}` : name],
    };
  };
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

/** `isolated` are drawn even if no edge leads to them. */
function writeMermaid(
  edges: readonly GraphEdge[],
  isolated: readonly GraphNode[],
  secrets: SecretValues,
): string {
  const all = [...edges.flatMap(({ from, to }) => [from, to]), ...isolated];
  const nodes = [...new Map(all.map((node) => [node.key, node])).values()];
  const ids = new Map(nodes.map(({ key }, i) => [key, `n${i}`]));
  const label = (lines: readonly string[]) =>
    lines.map((line) => escaped(secrets.hide(line))).join("<br>");
  const declare = ({ key, shape, lines }: GraphNode) =>
    `${ids.get(key)}${SHAPES[shape][0]}"${label(lines)}"${SHAPES[shape][1]}`;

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
