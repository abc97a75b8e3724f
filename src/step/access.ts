// The ServiceAccount, Role and RoleBinding of each account that steps run as. Sources share them,
// so a source that is out of sight must not lose what it was given.
import type { V1RoleBinding } from "@kubernetes/client-node";
import type { Fields } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import { SOURCE, sourceNote } from "../krm/marks.ts";
import { isKind, type Kind, type Resource } from "../krm/resource.ts";
import { annotationOf } from "../kube/object.ts";
import { isOwnOutput, type UnseenStep } from "./output.ts";
import { rulesFor } from "./role.ts";
import { placeOf, type Step } from "./step.ts";

const RBAC = "rbac.authorization.k8s.io";
const SERVICE_ACCOUNT = { apiVersion: "v1", kind: "ServiceAccount" };
const ROLE = { apiVersion: `${RBAC}/v1`, kind: "Role" };
const ROLE_BINDING = { apiVersion: `${RBAC}/v1`, kind: "RoleBinding" };

/** Kubernetes makes this account in every namespace. */
const BUILT_IN_ACCOUNT = "default";

export function isAccess(resource: Resource): boolean {
  return [SERVICE_ACCOUNT, ROLE, ROLE_BINDING].some((kind) => isKind(resource, kind));
}

/** An account in a namespace, and what the package has of it. */
interface Account {
  readonly namespace: string | undefined;
  readonly name: string;
  /** The name of its Role and of its RoleBinding. */
  readonly role: string;
  /** Whether the ServiceAccount is someone else's to make. */
  readonly isProvided: boolean;
}

/** Gives `steps` their access, and leaves `unseen` with theirs. */
export function grantAccess(
  steps: readonly Step[],
  unseen: readonly UnseenStep[],
  context: Context,
): void {
  if (steps.length + unseen.length === 0) return;
  const place = (namespace: string | undefined, name: string) => placeOf(namespace, name, context);
  const accountOf = accountFinder(context);

  const inUse = new Set(unseen.flatMap(({ namespace, account }) => [
    place(namespace, account),
    place(namespace, accountOf(namespace, account).role),
  ]));
  for (const output of context.withdrawn.filter(isAccess)) {
    if (inUse.has(place(output.namespace, output.name))) context.reinstate(output);
  }

  const byAccount = Map.groupBy(
    steps,
    ({ source, spec }) => place(source.namespace, spec.serviceAccountName),
  );
  for (const [key, users] of byAccount) {
    const [first] = users;
    if (!first) continue;
    const account = accountOf(first.source.namespace, first.spec.serviceAccountName);
    grant(account, users, first.source, inUse.has(key), context);
  }
}

/** The objects are output of `source`, the first to need them, so they come before every Pod. */
function grant(
  account: Account,
  users: readonly Step[],
  source: Resource,
  hasUnseenUsers: boolean,
  context: Context,
): void {
  const { namespace, name, role } = account;
  const found = context.find(ROLE, namespace, role);
  const earlier = found && isOwnOutput(found) ? found : undefined;
  const isPartial = earlier !== undefined && context.view === "selection";
  const rules = rulesFor(users, isPartial || hasUnseenUsers ? earlier?.object : undefined);

  if (isPartial && annotationOf(earlier.object, SOURCE) !== sourceNote(source, namespace)) {
    // An earlier render saw more, so the objects stay with the source that it chose.
    context.edit(earlier, (object) => ({ ...object, rules }));
    return;
  }
  // If that render made no ServiceAccount, it saw one that the selection hides.
  const isHidden = isPartial && !context.find(SERVICE_ACCOUNT, namespace, name);
  if (!account.isProvided && !isHidden) {
    context.generate({ ...SERVICE_ACCOUNT, metadata: { name, namespace } }, source);
  }
  context.generate({ ...ROLE, metadata: { name: role, namespace }, rules }, source);
  context.generate(roleBinding(account), source);
}

function accountFinder(context: Context): (namespace: string | undefined, name: string) => Account {
  // Under kustomize an object has its new name while references to it still have a former one.
  const placesOf = (kind: Kind, resources: readonly Resource[]) =>
    new Set(
      resources.filter((resource) => isKind(resource, kind)).flatMap((resource) =>
        [resource.name, ...resource.formerNames].map((name) =>
          placeOf(resource.namespace, name, context)
        )
      ),
    );
  const written = context.resources.filter((resource) => !isOwnOutput(resource));
  const provided = placesOf(SERVICE_ACCOUNT, [...written, ...context.readOnly]);
  const subpackageRoles = placesOf(ROLE, context.readOnly);

  return (namespace, name) => {
    // A subpackage's Role is not ours to add to, so the package above has one of its own.
    let role = `dataflow-${name}`;
    while (subpackageRoles.has(placeOf(namespace, role, context))) role += "-parent";
    const isProvided = name === BUILT_IN_ACCOUNT || provided.has(placeOf(namespace, name, context));
    return { namespace, name, role, isProvided };
  };
}

function roleBinding({ namespace, name, role }: Account): Fields {
  return {
    ...ROLE_BINDING,
    metadata: { name: role, namespace },
    roleRef: { apiGroup: RBAC, kind: ROLE.kind, name: role },
    subjects: [{ kind: SERVICE_ACCOUNT.kind, name, namespace }],
  } satisfies V1RoleBinding;
}
