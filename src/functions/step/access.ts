// The ServiceAccount, Role and RoleBinding of each account that steps run as. Sources share them,
// so a source that the input leaves out must not lose what it was given.
import type { V1RoleBinding } from "@kubernetes/client-node";
import type { V1PolicyRule } from "@kubernetes/client-node";
import { asFields, asList, asText, type Fields, getIn } from "../../data/mod.ts";
import { type Context, formatSource, SOURCE } from "../../engine/mod.ts";
import {
  getAnnotation,
  isAnyOf,
  type Kind,
  ObjectIndex,
  objectRef,
  type Resource,
  ROLE,
  SERVICE_ACCOUNT,
  syncWave,
  withSourceWave,
} from "../../kube/mod.ts";
import { GROUP } from "./dataflow.ts";
import { type HiddenStep, isOwnOutput } from "./output.ts";
import { namespacedName, type Step } from "./step.ts";

const RBAC = "rbac.authorization.k8s.io";
const ROLE_BINDING = { apiVersion: `${RBAC}/v1`, kind: "RoleBinding" };

/** Kubernetes makes this account in every namespace. */
const BUILT_IN_ACCOUNT = "default";

export function isAccess(resource: Resource): boolean {
  return isAnyOf(resource, [SERVICE_ACCOUNT, ROLE, ROLE_BINDING]);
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

/** Grants `steps` their access, and lets `hidden` keep theirs. */
export function grantAccess(
  steps: readonly Step[],
  hidden: readonly HiddenStep[],
  context: Context,
): void {
  if (steps.length + hidden.length === 0) return;
  const place = (namespace: string | undefined, name: string) =>
    namespacedName(namespace, name, context);
  const findAccount = accountFinder(context);

  const inUse = new Set(hidden.flatMap(({ namespace, account }) => [
    place(namespace, account),
    place(namespace, findAccount(namespace, account).role),
  ]));
  for (const output of context.discarded.filter(isAccess)) {
    if (inUse.has(place(output.namespace, output.name))) context.restore(output);
  }

  const byAccount = Map.groupBy(
    steps,
    ({ source, spec }) => place(source.namespace, spec.serviceAccountName),
  );
  for (const [key, users] of byAccount) {
    const [first] = users;
    if (!first) continue;
    const account = findAccount(first.source.namespace, first.spec.serviceAccountName);
    grant(account, users, first.source, inUse.has(key), context);
  }
}

/** The objects belong to `source`, the first to need them, so that they precede every Pod. */
function grant(
  account: Account,
  users: readonly Step[],
  source: Resource,
  hasHiddenUsers: boolean,
  context: Context,
): void {
  const { namespace, name, role } = account;
  const found = context.find(ROLE, namespace, role);
  const earlier = found && isOwnOutput(found) ? found : undefined;
  const isPartial = earlier !== undefined && context.mayLack("applied");
  const kept = isPartial || hasHiddenUsers ? earlier : undefined;
  const rules = rulesFor(users, kept?.object);

  if (isPartial && getAnnotation(earlier.object, SOURCE) !== formatSource(source, namespace)) {
    // An earlier render saw more, so the objects stay with the source that it chose.
    context.edit(earlier, (object) => ({ ...object, rules }));
    return;
  }
  // If that render made no ServiceAccount, it saw one that the selection hides.
  const isHidden = isPartial && !context.find(SERVICE_ACCOUNT, namespace, name);
  // They must be there for whichever step Argo CD applies first.
  const earliest = [...users.map((user) => user.source), ...kept ? [kept] : []]
    .reduce((a, b) => syncWave(b) < syncWave(a) ? b : a);
  const generate = (object: Fields) => context.generate(withSourceWave(object, earliest), source);
  if (!account.isProvided && !isHidden) {
    generate({ ...SERVICE_ACCOUNT, metadata: { name, namespace } });
  }
  generate({ ...ROLE, metadata: { name: role, namespace }, rules });
  generate(roleBinding(account));
}

function accountFinder(context: Context): (namespace: string | undefined, name: string) => Account {
  const { visible, readOnly, defaultNamespace } = context;
  const written = visible.filter((resource) => readOnly.has(resource) || !isOwnOutput(resource));
  const provided = new ObjectIndex(written, defaultNamespace);
  const subpackages = new ObjectIndex([...readOnly], defaultNamespace);

  return (namespace, name) => {
    const has = (index: ObjectIndex, kind: Kind, name: string) =>
      index.resolveAll(objectRef(kind, namespace, name)).length > 0;
    // A subpackage's Role is not ours to add to, so the package above has one of its own.
    let role = `dataflow-${name}`;
    while (has(subpackages, ROLE, role)) role += "-parent";
    const isProvided = name === BUILT_IN_ACCOUNT || has(provided, SERVICE_ACCOUNT, name);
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

/** All that a sidecar asks of the API server, and no more. */
const PERMISSIONS = [
  // The sidecar looks these up whether they exist or not, and exits if it is forbidden to.
  { apiGroup: "", resource: "secrets", verb: "get", namesFor: brokerSecrets },
  // No Step is there to patch, but "not found" is ignored where "forbidden" fills the log.
  { apiGroup: GROUP, resource: "steps/status", verb: "patch", namesFor: stepObjects },
];

function brokerSecrets({ spec: { sources = [], sinks = [] } }: Step): string[] {
  return [...sources, ...sinks].flatMap(({ kafka, stan }) => [
    ...kafka ? [`dataflow-kafka-${kafka.name}`] : [],
    ...stan ? [`dataflow-stan-${stan.name}`] : [],
  ]);
}

function stepObjects({ pipeline, spec }: Step): string[] {
  return [`${pipeline}-${spec.name}`];
}

/** Returns the rules for `steps`, which also keep all that the Role `earlier` allowed. */
function rulesFor(steps: readonly Step[], earlier: Fields = {}): Fields[] {
  return PERMISSIONS.flatMap(({ apiGroup, resource, verb, namesFor }) => {
    const names = new Set([...steps.flatMap(namesFor), ...namesAllowed(earlier, resource)]);
    // A rule with no names would allow every name.
    if (names.size === 0) return [];
    return {
      apiGroups: [apiGroup],
      resources: [resource],
      resourceNames: [...names].sort(),
      verbs: [verb],
    } satisfies V1PolicyRule;
  });
}

function namesAllowed(role: Fields, resource: string): string[] {
  const rule = asList(role.rules).find((rule) => getIn(rule, ["resources", 0]) === resource);
  return asList(asFields(rule).resourceNames).flatMap((name) => asText(name) ?? []);
}
