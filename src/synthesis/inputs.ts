// Matches a Composition's bindings with its Synthesizer's refs.
import type { Path } from "../data/path.ts";
import type { Context } from "../krm/function.ts";
import { type Resource, titleOf } from "../krm/resource.ts";
import { annotationOf } from "../kube/object.ts";
import { type Binding, ENO_PREFIX, type Ref } from "./api.ts";
import { assumedNamespace, type Catalog, type Synthesizer } from "./catalog.ts";
import type { Settings } from "./settings.ts";

/** A ref, and the object that it stands for in one Composition. */
export interface Input {
  readonly ref: Ref;
  readonly name: string;
  readonly namespace: string | undefined;
  /** The object itself, if it is in sight. */
  readonly resource: Resource | undefined;
  /** The binding that chose it. */
  readonly path: Path;
}

const BINDINGS = ["spec", "bindings"];
const REVISION = `${ENO_PREFIX}revision`;

/** The inputs, in the order of the refs. Gives undefined once it has reported an error. */
export function resolveInputs(
  composition: Resource,
  bindings: readonly Binding[],
  synthesizer: Synthesizer,
  catalog: Catalog,
  context: Context<Settings>,
): Input[] | undefined {
  let isSound = true;
  const fail = (message: string, path: Path) => {
    context.error(composition, message, path);
    isSound = false;
  };
  // An object with no namespace is cluster-scoped, or will be applied to one of these.
  const homes = [assumedNamespace(composition, context), context.defaultNamespace];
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
    const title = titleOf({ kind: ref.resource.kind, name, namespace });
    const ownTitle = titleOf({ name: "", ...ref.resource });
    if (ref.resource.name && ownTitle !== title) {
      const message = `${subject} names ${ownTitle}, but Eno's executor uses the binding, ${title}`;
      context.warn(composition, message, path);
    }

    const namespaces = homes.includes(namespace) ? [namespace, undefined] : [namespace];
    const resource = catalog.find(ref.resource, name, namespaces);
    if (!resource) {
      const isNear = !namespace && catalog.find(ref.resource, name, homes) !== undefined;
      const absence = `${title}, for ${subject}, is not among the inputs`;
      const cure = isNear ? "; give its namespace too, as Eno assumes none" : undefined;
      if (context.settings.run === "pod") {
        context.warn(composition, absence + (cure ?? "; it must exist in the cluster"), path);
      } else if (ref.optional) {
        context.warn(composition, absence + (cure ?? ", so the command runs without it"), path);
      } else fail(absence + (cure ?? ", and a local run cannot read the cluster"), path);
    }
    return [{ ref, name, namespace, resource, path }];
  });

  const revisions = inputs.flatMap(({ ref, resource }) => {
    const revision = resource && revisionOf(resource);
    return revision ? [{ key: ref.key, revision }] : [];
  });
  if (new Set(revisions.map(({ revision }) => revision)).size > 1) {
    const found = revisions.map(({ key, revision }) => `"${key}" has ${revision}`).join(", ");
    fail(`the inputs must all have the same ${REVISION} annotation, but ${found}`, BINDINGS);
  }
  return isSound ? inputs : undefined;
}

/** Zero stands for none, as in Eno. */
function revisionOf({ object }: Resource): bigint {
  const value = annotationOf(object, REVISION);
  const text = typeof value === "object" ? "" : String(value);
  return /^[-+]?\d+$/.test(text) ? BigInt(text) : 0n;
}
