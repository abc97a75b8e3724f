// A Symphony is one Composition for each of its variations, which may depend on each other.
import { type Fields, InputError, nonEmpty, type Path } from "../../data/mod.ts";
import { type Context, formatSource, SOURCE } from "../../engine/mod.ts";
import {
  COMPOSITION,
  displayName,
  getAnnotation,
  type Resource,
  withSourceWave,
} from "../../kube/mod.ts";
import {
  type Binding,
  type EnvVar,
  symphonySchema,
  type SymphonySpec,
  type Variation,
} from "./api.ts";
import { assumedNamespace } from "./inputs.ts";

/** Generates the Compositions of a Symphony, and returns them. */
export function expandSymphony(symphony: Resource, context: Context): Resource[] {
  const { metadata, spec } = context.parse(symphony, symphonySchema) ?? {};
  if (!metadata || !spec) return [];
  if (metadata.deletionTimestamp) {
    const path = ["metadata", "deletionTimestamp"];
    context.warn(
      symphony,
      "synthesis/not-synthesized",
      "it is being deleted, so it gives no Compositions",
      path,
    );
    return [];
  }
  const faults = validateVariations(spec.variations);
  for (const { message, path } of faults) context.error(symphony, message, path);
  if (faults.length > 0) return [];

  // Otherwise Eno would expand it a second time, under other names.
  context.consume(symphony);
  const namespace = assumedNamespace(symphony, context);
  return spec.variations.flatMap((variation, i) => {
    const name = compositionName(symphony, variation.synthesizer.name);
    const rival = context.find(COMPOSITION, symphony.namespace, name) ??
      context.find(COMPOSITION, namespace, name);
    if (rival && getAnnotation(rival.object, SOURCE) !== formatSource(symphony, rival.namespace)) {
      const message = `${displayName(rival)} exists, and this Symphony did not generate it`;
      context.error(symphony, `${message}; rename one of them`, ["spec", "variations", i]);
      return [];
    }
    const composition = buildComposition(symphony, namespace, spec, variation);
    return context.generate(withSourceWave(composition, symphony), symphony);
  });
}

function compositionName(symphony: Resource, synthesizer: string): string {
  return `${symphony.name}-${synthesizer}`;
}

function buildComposition(
  symphony: Resource,
  namespace: string,
  shared: SymphonySpec,
  variation: Variation,
): Fields {
  return {
    ...COMPOSITION,
    metadata: {
      name: compositionName(symphony, variation.synthesizer.name),
      namespace: symphony.namespace,
      labels: nonEmpty(variation.labels),
      annotations: nonEmpty(variation.annotations),
    },
    spec: {
      synthesizer: variation.synthesizer,
      bindings: nonEmpty(mergeBindings(shared.bindings, variation.bindings)),
      synthesisEnv: nonEmpty(mergeEnv(shared.synthesisEnv, variation.synthesisEnv)),
      // Eno has no default for a dependency's namespace, so it is always written.
      dependsOn: nonEmpty(
        variation.dependsOn.map(({ synthesizer }) => ({
          name: compositionName(symphony, synthesizer),
          namespace,
        })),
      ),
    },
  };
}

/** For each key, the variation's last binding wins, or else the Symphony's first. */
function mergeBindings(shared: readonly Binding[], own: readonly Binding[]): Binding[] {
  const byKey = new Map<string, Binding>();
  for (const binding of shared) if (!byKey.has(binding.key)) byKey.set(binding.key, binding);
  for (const binding of own) byKey.set(binding.key, binding);
  return [...byKey.values()];
}

function mergeEnv(shared: readonly EnvVar[], own: readonly EnvVar[]): EnvVar[] {
  const env = [...own];
  for (const entry of shared) if (!env.some(({ name }) => name === entry.name)) env.push(entry);
  return env;
}

function validateVariations(variations: readonly Variation[]): InputError[] {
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
  const cycle = findCycle(needs);
  if (cycle) fault(`dependsOn forms a cycle: ${cycle.join(" -> ")}`);
  return faults;
}

/** A depth-first search with a stack of its own, as the user chooses how long a chain is. */
function findCycle(needs: ReadonlyMap<string, readonly string[]>): string[] | undefined {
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
