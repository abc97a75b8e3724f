// The picture of a render: sources, what is generated from them, and what uses that.
import { getIn } from "../data/path.ts";
import { asText } from "../data/value.ts";
import { generatorOf, sourceFinder } from "../krm/marks.ts";
import { identityOf, isKind, type Resource } from "../krm/resource.ts";
import { noteOf, SNAPSHOT_OF } from "../snapshot/annotations.ts";
import { findEntries } from "../snapshot/tree.ts";
import { allReferencesOf } from "../snapshot/usage.ts";
import { step } from "../step/mod.ts";
import { COMPOSITION } from "../synthesis/api.ts";
import { inputFinder } from "./bindings.ts";
import { flowEdges, stepsOf } from "./flow.ts";
import { type Edge, type Node, writeMermaid } from "./mermaid.ts";
import { nameOf } from "./pairs.ts";

/** `resources` is all that a render gave. Those that take no part are left out. */
export function writeGraph(resources: readonly Resource[]): string {
  const generated = resources.filter(({ object }) => generatorOf(object) !== undefined);
  const steps = resources.flatMap(stepsOf);
  const stepNodes = new Map(steps.map((each) => [placeOf(each.source, each.fullName), each.node]));
  const stepOf = (output: Resource) =>
    generatorOf(output.object) === step.name
      ? stepNodes.get(placeOf(output, replicatedName(output) ?? output.name))
      : undefined;
  const nodeOf = nodeMaker(generated);
  const originOf = originFinder(resources);
  const inputsOf = inputFinder(resources);
  const targetsOf = targetFinder(generated);

  const origins = generated.flatMap((output): Edge[] => {
    const source = originOf(output);
    const from = stepOf(output) ?? (source && nodeOf(source));
    return from ? [{ from, to: nodeOf(output), arrow: "generates" }] : [];
  });
  const uses = resources.flatMap((user) =>
    [...targetsOf(user), ...isKind(user, COMPOSITION) ? inputsOf(user) : []]
      .filter((used) => used !== user)
      .map((used): Edge => ({ from: nodeOf(used), to: nodeOf(user), arrow: "isUsedBy" }))
  );
  return writeMermaid([...flowEdges(steps), ...origins, ...uses], [
    ...steps.map(({ node }) => node),
    ...generated.map(nodeOf),
  ]);
}

/** A copy is drawn from its ConfigMap, although it belongs to the template that uses it. */
function originFinder(resources: readonly Resource[]): (output: Resource) => Resource | undefined {
  const byIdentity = new Map(resources.map((each) => [identityOf(each), each]));
  const sourceOf = sourceFinder(resources);
  return (output) => {
    const name = noteOf(output, SNAPSHOT_OF);
    return (name ? byIdentity.get(identityOf({ ...output, name })) : undefined) ?? sourceOf(output);
  };
}

function placeOf({ namespace }: Pick<Resource, "namespace">, name: string): string {
  return namespace ? `${namespace}/${name}` : name;
}

/** The name that a step's Pod shares with the other replicas. */
function replicatedName({ kind, name, object }: Resource): string | undefined {
  return kind === "Pod" && generatorOf(object) === step.name
    ? name.replace(/-\d+$/, "")
    : undefined;
}

/** All the Pods of a step are one node. */
function nodeMaker(generated: readonly Resource[]): (resource: Resource) => Node {
  const keyOf = (resource: Resource) =>
    identityOf({
      ...resource,
      name: replicatedName(resource)?.concat("-*") ?? nameOf(resource),
    });
  const replicas = Map.groupBy(generated, keyOf);
  return (resource) => {
    const key = keyOf(resource);
    const count = replicas.get(key)?.length ?? 0;
    const name = count > 1 ? key.slice(key.lastIndexOf("/") + 1) : nameOf(resource);
    return {
      key,
      shape: count > 0 ? "generated" : "written",
      lines: [count > 1 ? `${resource.kind} × ${count}` : resource.kind, placeOf(resource, name)],
    };
  };
}

/** The references that snapshot has no need to know: the key, the kind, and where the name is. */
const REFERENCES = new Map<string, { kind: string; name: readonly string[] }>([
  ["claimName", { kind: "PersistentVolumeClaim", name: [] }],
  ["roleRef", { kind: "Role", name: ["name"] }],
  ["secretKeyRef", { kind: "Secret", name: ["name"] }],
  ["secretName", { kind: "Secret", name: [] }],
  ["secretRef", { kind: "Secret", name: ["name"] }],
  ["serviceAccountName", { kind: "ServiceAccount", name: [] }],
]);

/** Gives a look-up from an object to those of `targets` that it refers to. */
function targetFinder(targets: readonly Resource[]): (user: Resource) => Resource[] {
  const byName = Map.groupBy(targets, ({ kind, name }) => `${kind}/${name}`);
  const byPlace = new Map(
    targets.map((each) => [`${each.kind}/${placeOf(each, each.name)}`, each]),
  );
  const keys = new Set(REFERENCES.keys());
  return (user) => {
    const others = findEntries(user.object, keys, []).flatMap(({ key, value }) => {
      const { kind, name: path = [] } = REFERENCES.get(key) ?? {};
      const name = asText(getIn(value, path));
      return name ? { kind, name, namespace: user.namespace } : [];
    });
    return [...allReferencesOf(user), ...others].flatMap(({ kind, name, namespace }) =>
      byPlace.get(`${kind}/${placeOf({ namespace }, name)}`) ??
        // An object with no namespace may be applied to any.
        byName.get(`${kind}/${name}`)?.find((each) => !each.namespace || !namespace) ?? []
    );
  };
}
