// Which templates each template calls, however indirectly.

/** A template in the graph of calls. */
export interface Caller<T> {
  readonly baseName: string;
  readonly calls: readonly T[];
}

interface Node {
  /** Its place among the sorted names. */
  readonly rank: number;
  readonly calls: Node[];
  /** The last search that came by, which saves each search a set of its own. */
  visit: number;
}

/**
 * Returns a function that finds the base names that a template reaches by one or more calls, sorted, once each.
 * In a long chain every template reaches thousands, so this sorts numbers and does not recurse.
 */
export function reachFinder<T>(graph: ReadonlyMap<T, Caller<T>>): (template: T) => string[] {
  const names = [...new Set(graph.values().map(({ baseName }) => baseName))].sort();
  const ranks = new Map(names.map((name, rank) => [name, rank]));
  const nodes = new Map<T, Node>();
  for (const [template, { baseName }] of graph) {
    nodes.set(template, { rank: ranks.get(baseName) ?? 0, calls: [], visit: 0 });
  }
  for (const [template, { calls }] of graph) {
    for (const called of calls.flatMap((call) => nodes.get(call) ?? [])) {
      nodes.get(template)?.calls.push(called);
    }
  }

  const found = new Uint32Array(graph.size);
  let visit = 0;
  return (template) => {
    visit++;
    let count = 0;
    const pending = [...nodes.get(template)?.calls ?? []];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.visit === visit) continue;
      node.visit = visit;
      found[count++] = node.rank;
      for (const called of node.calls) pending.push(called);
    }
    const reached: string[] = [];
    for (const rank of found.subarray(0, count).sort()) {
      const name = names[rank];
      if (name !== undefined && name !== reached.at(-1)) reached.push(name);
    }
    return reached;
  };
}
