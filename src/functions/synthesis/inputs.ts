// The objects that a Composition binds to the refs of its Synthesizer.
import type { Path } from "../../data/mod.ts";
import type { Context } from "../../engine/mod.ts";
import { displayName, getAnnotation, type ObjectIndex, type Resource } from "../../kube/mod.ts";
import { type Binding, ENO_PREFIX, type EnvVar, type Ref } from "./api.ts";
import { checkReadable } from "./encrypted.ts";
import type { Settings } from "./settings.ts";
import type { Synthesizer } from "./synthesizers.ts";

/** A ref, and the object that it stands for in one Composition. */
export interface Input {
  readonly ref: Ref;
  readonly name: string;
  readonly namespace: string | undefined;
  /** The object itself, if it is in the input. */
  readonly resource: Resource | undefined;
  /** The binding that chose it. */
  readonly path: Path;
}

const BINDINGS = ["spec", "bindings"];
const REVISION = `${ENO_PREFIX}revision`;

/** Returns the inputs in the order of the refs, or undefined once it has reported an error. */
export function resolveInputs(
  composition: Resource,
  bindings: readonly Binding[],
  synthesizer: Synthesizer,
  objects: ObjectIndex,
  context: Context<Settings>,
): Input[] | undefined {
  let isValid = true;
  const fail = (message: string, path: Path) => {
    context.error(composition, message, path);
    isValid = false;
  };
  // An object with no namespace is cluster-scoped, or will be applied to one of these.
  const likelyNamespaces = [assumedNamespace(composition, context), context.defaultNamespace];
  const lastWithKey = new Map(bindings.map(({ key }, i) => [key, i]));

  const inputs = synthesizer.spec.refs.flatMap((ref): Input[] => {
    const index = lastWithKey.get(ref.key) ?? -1;
    const path = index < 0 ? BINDINGS : [...BINDINGS, index];
    const subject = `ref "${ref.key}" of Synthesizer "${synthesizer.resource.name}"`;
    const target = bindings[index]?.resource ?? ref.resource;
    if (!target.name) {
      if (!ref.optional) fail(`${subject} needs a binding with that key`, path);
      return [];
    }
    const [name, namespace] = [target.name, target.namespace || undefined];
    const title = displayName({ kind: ref.resource.kind, name, namespace });
    const ownTitle = displayName({ name: "", ...ref.resource });
    if (ref.resource.name && ownTitle !== title) {
      const message = `${subject} names ${ownTitle}, but Eno's executor uses the binding, ${title}`;
      context.warn(composition, "synthesis/binding-overrides-ref", message, path);
    }

    const namespaces = likelyNamespaces.includes(namespace) ? [namespace, undefined] : [namespace];
    const resource = findInput(objects, ref, name, namespaces);
    if (!resource) {
      const lacksOnlyNamespace = !namespace &&
        findInput(objects, ref, name, likelyNamespaces) !== undefined;
      const absence = `${title}, for ${subject}, is not among the inputs`;
      const cure = lacksOnlyNamespace ? "; give its namespace too, as Eno assumes none" : undefined;
      if (context.settings.run === "pod") {
        context.warn(
          composition,
          "synthesis/missing-input",
          absence + (cure ?? "; it must exist in the cluster"),
          path,
        );
      } else if (ref.optional) {
        context.warn(
          composition,
          "synthesis/missing-input",
          absence + (cure ?? ", so the command runs without it"),
          path,
        );
      } else fail(absence + (cure ?? ", and a local run cannot read the cluster"), path);
    }
    // A Pod holds nothing of its inputs, but a local program would be given the ciphertext.
    if (
      resource && context.settings.run === "local" && !checkReadable(context, composition, resource)
    ) {
      isValid = false;
    }
    return [{ ref, name, namespace, resource, path }];
  });

  const revisions = inputs.flatMap(({ ref, resource }) => {
    const revision = resource && getRevision(resource);
    return revision ? [{ key: ref.key, revision }] : [];
  });
  if (new Set(revisions.map(({ revision }) => revision)).size > 1) {
    const found = revisions.map(({ key, revision }) => `"${key}" has ${revision}`).join(", ");
    fail(`the inputs must all have the same ${REVISION} annotation, but ${found}`, BINDINGS);
  }
  return isValid ? inputs : undefined;
}

/** Zero stands for none, as in Eno. */
function getRevision({ object }: Resource): bigint {
  const value = getAnnotation(object, REVISION);
  const text = typeof value === "object" ? "" : String(value);
  return /^[-+]?\d+$/.test(text) ? BigInt(text) : 0n;
}

/** Returns the namespace that a Composition or a Symphony counts as in. */
export function assumedNamespace(resource: Resource, context: Context): string {
  return resource.namespace ?? context.defaultNamespace ?? "default";
}

/** Returns the object of that name, and of the ref's kind, in the first of `namespaces` that has one. */
export function findInput(
  index: ObjectIndex,
  { resource: { group, version, kind } }: Ref,
  name: string,
  namespaces: readonly (string | undefined)[],
): Resource | undefined {
  return namespaces.flatMap((namespace) => index.resolveAll({ group, kind, namespace, name }))
    .find(({ apiVersion }) => !version || apiVersion.split("/").at(-1) === version);
}

/** One Composition with all that it refers to: what both a Pod and a local run are made from. */
export interface Synthesis {
  readonly composition: Resource;
  /** The namespace that the Composition counts as in. */
  readonly namespace: string;
  /** The UUID of the synthesis in flight, if the Composition came from a cluster. */
  readonly liveUuid: string | undefined;
  readonly synthesizer: Synthesizer;
  /** The name by which the Composition knows its Synthesizer. */
  readonly synthesizerName: string;
  readonly inputs: readonly Input[];
  /** What the Composition adds to Eno's own variables. */
  readonly env: readonly EnvVar[];
}
