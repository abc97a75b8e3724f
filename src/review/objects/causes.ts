// Tells the changes that someone made from those that only follow from them.
//
// An edit to a script renames the ConfigMap's copy, which renames the snapshot that mounts it, which
// changes the CronWorkflow that names the snapshot. The first is the cause, and the rest are folded.
import { changedPaths, equal, type Fields, formatPath, type Path } from "../../data/mod.ts";
import { findSource, getSource } from "../../engine/mod.ts";
import { findInputs, getLineage, getOriginal } from "../../functions/mod.ts";
import type { ObjectIndex, Resource } from "../../kube/mod.ts";
import { comparedContent } from "./content.ts";
import { moveChecksums, moveNames, successorFinder } from "./moves.ts";
import { isRenamed, latest, type Pair } from "./pairs.ts";

/** An object that is not the same in two renders. */
export interface Difference {
  readonly pair: Pair;
  /** The old content with the moved names and checksums put in. */
  readonly adjusted: Fields | undefined;
  /** Whether its causes say all that there is to say of it. */
  readonly isFolded: boolean;
  /** The differences that are not folded and that lead to this one. */
  readonly causes: ReadonlySet<Difference>;
}

/** All the objects of each render, applied or not. */
export interface Indexes {
  readonly before: ObjectIndex;
  readonly after: ObjectIndex;
}

interface Node extends Difference {
  adjusted: Fields | undefined;
  isFolded: boolean;
  readonly causes: Set<Node>;
  /** The fields that differ from `adjusted`. */
  edits: readonly Path[];
  /** The nodes that follow directly from this one. */
  readonly followers: Set<Node>;
}

/** With no limit, a long chain of edited templates would give each as many causes as it has links. */
const MOST_CAUSES = 10;

export function findDifferences(pairs: readonly Pair[], indexes: Indexes): Difference[] {
  const nodes = pairs
    .filter(({ before, after }) =>
      !before || !after || !equal(comparedContent(before), comparedContent(after))
    )
    .map((pair): Node => ({
      pair,
      adjusted: pair.before && comparedContent(pair.before),
      isFolded: false,
      causes: new Set(),
      edits: [],
      followers: new Set(),
    }));
  const byResource = new Map<Resource | undefined, Node>();
  for (const node of nodes) byResource.set(node.pair.before, node).set(node.pair.after, node);
  byResource.delete(undefined);

  const findSuccessor = successorFinder(pairs);
  for (const node of nodes) {
    const { before, after } = node.pair;
    if (!before || !after) continue;
    const { adjusted, targets } = moveChecksums(
      moveNames(before, after, findSuccessor),
      after,
      indexes.after,
      (input) => byResource.has(input),
    );
    node.adjusted = adjusted;
    node.edits = changedPaths(adjusted, comparedContent(after));
    node.isFolded = node.edits.length === 0;
    for (const target of targets) byResource.get(target)?.followers.add(node);
  }
  linkVersions(nodes, byResource, indexes);

  spreadCauses(nodes.filter(({ isFolded }) => !isFolded));
  // Nothing accounts for these, as when a setting has renamed them, so they stand for themselves.
  for (const node of [...nodes.filter(({ pair }) => isRenamed(pair)), ...nodes]) {
    if (!node.isFolded || node.causes.size > 0) continue;
    node.isFolded = false;
    spreadCauses([node]);
  }
  return nodes;
}

/** Links each content-named object to what it was made from, and folds it if it only repeats that. */
function linkVersions(
  nodes: readonly Node[],
  byResource: ReadonlyMap<Resource | undefined, Node>,
  indexes: Indexes,
): void {
  const originalKey = ({ pair }: Node) => indexes.after.key(getOriginal(latest(pair)));
  const versions = nodes.filter(({ pair }) => getLineage(latest(pair)));
  const renamed = Map.groupBy(versions.filter(({ pair }) => isRenamed(pair)), originalKey);

  for (const node of versions) {
    const output = latest(node.pair);
    const namedAfter = getLineage(output)?.namedAfter;
    const index = node.pair.after ? indexes.after : indexes.before;
    const source = findSource(output, index);
    const original = byResource.get(index.resolve(getOriginal(output)));
    const follow = (leader: Node | undefined) => leader?.followers.add(node);

    if (namedAfter === "inputs") {
      const inputs = source && isRenamed(node.pair) ? [source, ...findInputs(source, index)] : [];
      for (const input of inputs) follow(byResource.get(input));
    } else if (!node.pair.before || !node.pair.after) {
      const leader = original ?? byResource.get(source);
      node.isFolded = leader !== undefined;
      follow(leader);
    } else {
      if (namedAfter === "source") follow(renamed.get(index.key(getSource(output)))?.[0]);
      // Rendered output may lack the original. Its first copy then shows the edit for all.
      const leader = [original, renamed.get(originalKey(node))?.[0]]
        .find((other) => other && other !== node && repeats(node, other));
      node.isFolded ||= leader !== undefined;
      follow(leader);
    }
  }
}

/** Whether it has edits, and all are in fields in which `leader` was edited. */
function repeats({ edits }: Node, leader: Node): boolean {
  const edited = new Set(leader.edits.map(formatPath));
  return edits.length > 0 &&
    edits.every((path) => path.some((_, i) => edited.has(formatPath(path.slice(0, i + 1)))));
}

/** Breadth-first, so that each node gets its nearest causes. */
function spreadCauses(roots: readonly Node[]): void {
  const queue = roots.map((root) => ({ node: root, cause: root }));
  for (const { node, cause } of queue) {
    for (const follower of node.followers) {
      const { causes } = follower;
      if (follower === cause || causes.has(cause) || causes.size >= MOST_CAUSES) continue;
      causes.add(cause);
      queue.push({ node: follower, cause });
    }
  }
}
