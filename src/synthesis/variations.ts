// The rules that hold between the variations of one Symphony.
import { InputError } from "../data/error.ts";
import type { Path } from "../data/path.ts";
import type { Variation } from "./api.ts";

/** What keeps these variations from becoming Compositions. */
export function variationFaults(variations: readonly Variation[]): InputError[] {
  const faults: InputError[] = [];
  const fault = (message: string, ...path: Path) =>
    faults.push(new InputError(message, ["spec", "variations", ...path]));

  const needs = new Map<string, string[]>();
  variations.forEach(({ synthesizer: { name }, dependsOn }, i) => {
    if (needs.has(name)) {
      const message = `Synthesizer "${name}" has another variation, and can have only one`;
      fault(message, i, "synthesizer", "name");
    }
    needs.set(name, dependsOn.map(({ synthesizer }) => synthesizer));
  });
  variations.forEach(({ dependsOn }, i) =>
    dependsOn.forEach(({ synthesizer }, j) => {
      if (needs.has(synthesizer)) return;
      fault(`no variation has Synthesizer "${synthesizer}"`, i, "dependsOn", j, "synthesizer");
    })
  );
  const cycle = cycleIn(needs);
  if (cycle) fault(`dependsOn forms a cycle: ${cycle.join(" -> ")}`);
  return faults;
}

/** A depth-first search with a stack of its own, as the user chooses how long a chain is. */
function cycleIn(needs: ReadonlyMap<string, readonly string[]>): string[] | undefined {
  const unexplored = new Map([...needs].map(([name, others]) => [name, others.values()]));
  const onTrail = new Set<string>();
  for (const start of needs.keys()) {
    const trail = [start];
    for (let name = trail.at(-1); name !== undefined; name = trail.at(-1)) {
      onTrail.add(name);
      const next = unexplored.get(name)?.next().value;
      if (next === undefined) {
        onTrail.delete(name);
        trail.pop();
      } else if (onTrail.has(next)) return [...trail.slice(trail.indexOf(next)), next];
      else trail.push(next);
    }
  }
  return undefined;
}
