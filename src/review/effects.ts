// What applying a change does, beyond storing it.
import {
  asList,
  equal,
  type Fields,
  getIn,
  mapEntriesDeep,
  type Path,
  type Value,
  withoutNulls,
} from "../data/mod.ts";
import { groupKind, type Resource } from "../kube/mod.ts";
import { changedPaths } from "./content.ts";

/** Fields of some kinds, as dotted paths. */
interface Rule {
  /** Each is `Kind.group`, or for the core group `Kind`. */
  readonly kinds: readonly string[];
  readonly fields: readonly string[];
  /** Paths inside the fields that do not count. `*` is any entry of a list. */
  readonly except?: readonly string[];
  readonly when?: (before: Fields, after: Fields) => boolean;
}

const ROLLING: readonly Rule[] = [
  {
    kinds: ["Deployment.apps", "Rollout.argoproj.io"],
    fields: ["spec.template"],
    when: (_, after) => at(after, "spec.paused") !== true,
  },
  {
    kinds: ["StatefulSet.apps", "DaemonSet.apps"],
    fields: ["spec.template"],
    when: (_, after) => at(after, "spec.updateStrategy.type") !== "OnDelete",
  },
];

export const IMMUTABLE: readonly Rule[] = [
  {
    kinds: ["Pod"],
    fields: ["spec"],
    except: [
      "spec.activeDeadlineSeconds",
      "spec.containers.*.image",
      "spec.initContainers.*.image",
      "spec.schedulingGates",
      "spec.tolerations",
    ],
  },
  { kinds: ["Pod"], fields: ["spec.tolerations"], when: losesToleration },
  {
    kinds: ["Job.batch"],
    fields: [
      "spec.backoffLimitPerIndex",
      "spec.completionMode",
      "spec.podFailurePolicy",
      "spec.template",
    ],
  },
  {
    kinds: ["Job.batch"],
    fields: ["spec.completions"],
    when: (before) => at(before, "spec.completionMode") !== "Indexed",
  },
  {
    kinds: ["Deployment.apps", "ReplicaSet.apps", "DaemonSet.apps", "StatefulSet.apps"],
    fields: ["spec.selector"],
  },
  {
    kinds: ["StatefulSet.apps"],
    fields: ["spec.podManagementPolicy", "spec.serviceName", "spec.volumeClaimTemplates"],
  },
  { kinds: ["ConfigMap"], fields: ["binaryData", "data", "immutable"], when: isSealed },
  { kinds: ["Secret"], fields: ["data", "immutable", "stringData"], when: isSealed },
  { kinds: ["Secret"], fields: ["type"] },
  // The server keeps the address of a Service that no longer names one.
  {
    kinds: ["Service"],
    fields: ["spec.clusterIP"],
    when: (_, after) => Boolean(at(after, "spec.clusterIP")),
  },
  {
    kinds: ["PersistentVolumeClaim"],
    fields: ["spec.accessModes", "spec.selector", "spec.storageClassName", "spec.volumeMode"],
  },
  {
    kinds: [
      "RoleBinding.rbac.authorization.k8s.io",
      "ClusterRoleBinding.rbac.authorization.k8s.io",
    ],
    fields: ["roleRef"],
  },
  {
    kinds: ["StorageClass.storage.k8s.io"],
    fields: ["parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"],
  },
  { kinds: ["PriorityClass.scheduling.k8s.io"], fields: ["preemptionPolicy", "value"] },
];

/** Whether the workload's controller will replace its Pods. */
export function willRoll(before: Resource, after: Resource): boolean {
  return offending(ROLLING, before, after).length > 0;
}

/** The changed fields that the API server does not let an update change. */
export function immutableChanges(before: Resource, after: Resource): Path[] {
  return offending(IMMUTABLE, before, after);
}

function offending(rules: readonly Rule[], before: Resource, after: Resource): Path[] {
  const type = groupKind(after);
  return rules
    .filter(({ kinds, when }) =>
      kinds.includes(type) && (when?.(before.object, after.object) ?? true)
    )
    .flatMap(({ fields, except = [] }) =>
      fields
        .flatMap((field) =>
          changedPaths(at(before.object, field), at(after.object, field), field.split("."))
        )
        .filter((path) => !except.some((pattern) => startsWith(path, pattern)))
    );
}

/** As for the API server, a null is the same as nothing. */
function at(object: Fields, field: string): Value {
  return withoutNulls(getIn(object, field.split(".")));
}

function startsWith(path: Path, pattern: string): boolean {
  return pattern.split(".").every((step, i) => i in path && (step === "*" || step === path[i]));
}

function isSealed({ immutable }: Fields): boolean {
  return immutable === true;
}

/** A Pod may gain tolerations, and change how long it bears a taint, but no more. */
function losesToleration(before: Fields, after: Fields): boolean {
  const tolerations = (pod: Fields) =>
    asList(mapEntriesDeep(
      at(pod, "spec.tolerations"),
      (key, value) => key === "tolerationSeconds" ? undefined : [key, value],
    ));
  const kept = tolerations(after);
  return tolerations(before).some((old) => !kept.some((each) => equal(old, each)));
}
