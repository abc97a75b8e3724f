// The objects that go into a synthesis. Its Pod names none of them.
import { isKind, type Resource } from "../krm/resource.ts";
import { validate } from "../kube/validate.ts";
import { compositionSchema, SYNTHESIZER, synthesizerSpecSchema } from "../synthesis/api.ts";

/** Gives a look-up from a Composition to its Synthesizer and its bound objects, among `side`. */
export function inputFinder(side: readonly Resource[]): (composition: Resource) => Resource[] {
  const byName = Map.groupBy(side, ({ group, kind, name }) => `${group}/${kind}/${name}`);
  const synthesizers = new Map(
    side.filter((each) => isKind(each, SYNTHESIZER)).map((resource) => [
      resource.name,
      { resource, spec: validate(synthesizerSpecSchema, resource.object.spec) },
    ]),
  );

  return ({ object }) => {
    const composition = validate(compositionSchema, object);
    if (!composition.ok) return [];
    const { synthesizer: { name }, bindings } = composition.value.spec;
    const synthesizer = synthesizers.get(name);
    if (!synthesizer?.spec.ok) return [];
    const bound = synthesizer.spec.value.refs.flatMap(({ key, resource }) => {
      const target = bindings.findLast((binding) => binding.key === key)?.resource ?? resource;
      const namesakes = byName.get(`${resource.group}/${resource.kind}/${target.name}`) ?? [];
      return namesakes.find(({ namespace }) => namespace === target.namespace) ??
        namesakes.find(({ namespace }) => namespace === undefined) ?? [];
    });
    return [synthesizer.resource, ...bound];
  };
}
