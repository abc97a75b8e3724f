// A Symphony is one Composition for each of its variations.
import { type Fields, nonEmpty } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import { SOURCE, sourceNote } from "../krm/marks.ts";
import { type Resource, titleOf } from "../krm/resource.ts";
import { annotationOf } from "../kube/object.ts";
import {
  type Binding,
  COMPOSITION,
  type EnvVar,
  symphonySchema,
  type SymphonySpec,
  type Variation,
} from "./api.ts";
import { assumedNamespace } from "./catalog.ts";
import { variationFaults } from "./variations.ts";

/** Generates the Compositions of a Symphony, and gives them. */
export function expandSymphony(symphony: Resource, context: Context): Resource[] {
  const { metadata, spec } = context.parse(symphony, symphonySchema) ?? {};
  if (!metadata || !spec) return [];
  if (metadata.deletionTimestamp) {
    const path = ["metadata", "deletionTimestamp"];
    context.warn(symphony, "it is being deleted, so it gives no Compositions", path);
    return [];
  }
  const faults = variationFaults(spec.variations);
  for (const { message, path } of faults) context.error(symphony, message, path);
  if (faults.length > 0) return [];

  // Otherwise Eno would expand it a second time, under other names.
  context.consume(symphony);
  const namespace = assumedNamespace(symphony, context);
  return spec.variations.flatMap((variation, i) => {
    const name = nameOf(symphony, variation.synthesizer.name);
    const rival = context.find(COMPOSITION, symphony.namespace, name) ??
      context.find(COMPOSITION, namespace, name);
    if (rival && annotationOf(rival.object, SOURCE) !== sourceNote(symphony, rival.namespace)) {
      const message = `${titleOf(rival)} exists, and this Symphony did not generate it`;
      context.error(symphony, `${message}; rename one of them`, ["spec", "variations", i]);
      return [];
    }
    return context.generate(compositionOf(symphony, namespace, spec, variation), symphony);
  });
}

function nameOf(symphony: Resource, synthesizer: string): string {
  return `${symphony.name}-${synthesizer}`;
}

function compositionOf(
  symphony: Resource,
  namespace: string,
  shared: SymphonySpec,
  variation: Variation,
): Fields {
  return {
    ...COMPOSITION,
    metadata: {
      name: nameOf(symphony, variation.synthesizer.name),
      namespace: symphony.namespace,
      labels: nonEmpty(variation.labels),
      annotations: nonEmpty(variation.annotations),
    },
    spec: {
      synthesizer: variation.synthesizer,
      bindings: nonEmpty(mergedBindings(shared.bindings, variation.bindings)),
      synthesisEnv: nonEmpty(mergedEnv(shared.synthesisEnv, variation.synthesisEnv)),
      // Eno has no default for a dependency's namespace, so it is always written.
      dependsOn: nonEmpty(
        variation.dependsOn.map(({ synthesizer }) => ({
          name: nameOf(symphony, synthesizer),
          namespace,
        })),
      ),
    },
  };
}

/** Each key once, where it first appears: the variation's last binding, else the Symphony's first. */
function mergedBindings(shared: readonly Binding[], own: readonly Binding[]): Binding[] {
  const byKey = new Map<string, Binding>();
  for (const binding of shared) if (!byKey.has(binding.key)) byKey.set(binding.key, binding);
  for (const binding of own) byKey.set(binding.key, binding);
  return [...byKey.values()];
}

function mergedEnv(shared: readonly EnvVar[], own: readonly EnvVar[]): EnvVar[] {
  const env = [...own];
  for (const entry of shared) if (!env.some(({ name }) => name === entry.name)) env.push(entry);
  return env;
}
