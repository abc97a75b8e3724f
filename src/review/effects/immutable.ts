// The changes that the API server refuses in an update, so that the object must be made anew.
import { asList, equal, getIn, mapEntriesDeep, type Value, withoutNulls } from "../../data/mod.ts";
import { compareQuantities, type Resource } from "../../kube/mod.ts";
import { readQuantity } from "./server.ts";

/** `may` is for what depends on the state of the cluster. */
export type Verdict = "yes" | "may" | "no";

/** One changed field. `before` and `after` read a dotted path of the whole object. */
interface FieldChange {
  readonly old: Value;
  readonly current: Value;
  readonly before: (field: string) => Value;
  readonly after: (field: string) => Value;
}

interface Rule {
  /** Each is `Kind.group`, or for the core group `Kind`. */
  readonly kinds: readonly string[];
  /** Dotted paths, where `*` is any entry of a list. Each covers all that is inside it. */
  readonly fields: readonly string[];
  /** Whether the change is refused. By default it is. */
  readonly refuses?: (change: FieldChange) => Verdict | boolean;
}

const STORAGE = "storage.k8s.io";
const RBAC = "rbac.authorization.k8s.io";

/** The first rule that covers a field decides. */
export const IMMUTABLE: readonly Rule[] = [
  {
    kinds: ["Pod"],
    fields: ["spec.containers.*.image", "spec.initContainers.*.image"],
    refuses: () => false,
  },
  {
    kinds: ["Pod"],
    fields: ["spec.activeDeadlineSeconds"],
    refuses: ({ old, current }) => Number(current ?? Infinity) > Number(old ?? Infinity),
  },
  {
    kinds: ["Pod"],
    fields: ["spec.schedulingGates"],
    refuses: ({ before, after }) =>
      !includesAll(before("spec.schedulingGates"), after("spec.schedulingGates")),
  },
  {
    kinds: ["Pod"],
    fields: ["spec.tolerations"],
    refuses: ({ before, after }) =>
      !includesAll(taints(after("spec.tolerations")), taints(before("spec.tolerations"))),
  },
  // A Pod's place can be narrowed until a controller takes its gates off.
  {
    kinds: ["Pod"],
    fields: ["spec.nodeSelector"],
    refuses: ({ old, before }) => old === null && isGated(before) ? "may" : "yes",
  },
  {
    kinds: ["Pod"],
    fields: ["spec.affinity"],
    refuses: ({ before }) => isGated(before) ? "may" : "yes",
  },
  // An admission plugin gives a Pod this account if it names none.
  {
    kinds: ["Pod"],
    fields: ["spec.serviceAccount", "spec.serviceAccountName"],
    refuses: ({ old, current }) => (old ?? "default") === (current ?? "default") ? "may" : "yes",
  },
  { kinds: ["Pod"], fields: ["spec"] },

  // A suspended Job's place can be changed if it has never started.
  {
    kinds: ["Job.batch"],
    fields: [
      "spec.template.metadata",
      "spec.template.spec.affinity",
      "spec.template.spec.nodeSelector",
      "spec.template.spec.schedulingGates",
      "spec.template.spec.tolerations",
    ],
    refuses: ({ before }) => before("spec.suspend") === true ? "may" : "yes",
  },
  { kinds: ["Job.batch"], fields: ["spec.completions"], refuses: refusesCompletions },
  {
    kinds: ["Job.batch"],
    fields: [
      "spec.backoffLimitPerIndex",
      "spec.completionMode",
      "spec.managedBy",
      "spec.podFailurePolicy",
      "spec.successPolicy",
      "spec.template",
    ],
  },
  {
    kinds: [
      "Job.batch",
      "Deployment.apps",
      "ReplicaSet.apps",
      "DaemonSet.apps",
      "StatefulSet.apps",
    ],
    fields: ["spec.selector"],
  },
  {
    kinds: ["StatefulSet.apps"],
    fields: ["spec.podManagementPolicy", "spec.serviceName", "spec.volumeClaimTemplates"],
  },
  // The server has filled in a `rollingUpdate`, which these types forbid and an apply may leave.
  {
    kinds: ["Deployment.apps"],
    fields: ["spec.strategy"],
    refuses: ({ before, after }) =>
      after("spec.strategy.type") === "Recreate" && before("spec.strategy.type") !== "Recreate" &&
      before("spec.strategy.rollingUpdate") === null && "may",
  },
  {
    kinds: ["StatefulSet.apps"],
    fields: ["spec.updateStrategy"],
    refuses: ({ before, after }) =>
      after("spec.updateStrategy.type") === "OnDelete" &&
      before("spec.updateStrategy.type") === null &&
      before("spec.updateStrategy.rollingUpdate") === null && "may",
  },

  { kinds: ["ConfigMap"], fields: ["binaryData"], refuses: isSealed },
  { kinds: ["ConfigMap", "Secret"], fields: ["data", "immutable"], refuses: isSealed },
  { kinds: ["Secret"], fields: ["type"] },

  { kinds: ["Service"], fields: ["spec.clusterIP"], refuses: refusesAddress },
  // The server keeps the address of a Service that no longer names one, even if that is None.
  {
    kinds: ["Service"],
    fields: ["spec.type"],
    refuses: ({ current, before }) =>
      before("spec.clusterIP") === "None" && (current === "NodePort" || current === "LoadBalancer"),
  },
  {
    kinds: ["Service"],
    fields: ["spec.loadBalancerClass"],
    refuses: ({ before, after }) =>
      [before, after].every((read) => read("spec.type") === "LoadBalancer"),
  },

  // A claim can grow once it is bound, if its class allows that.
  {
    kinds: ["PersistentVolumeClaim"],
    fields: ["spec.resources.requests.storage"],
    refuses: ({ old, current }) => {
      const [from, to] = [old, current].map(readQuantity);
      return from && to && compareQuantities(to, from) > 0 ? "may" : "yes";
    },
  },
  // These can be set once, and the cluster may have done that.
  {
    kinds: ["PersistentVolumeClaim"],
    fields: ["spec.storageClassName", "spec.volumeName"],
    refuses: ({ old }) => old === null ? "may" : "yes",
  },
  {
    kinds: ["PersistentVolumeClaim"],
    fields: [
      "spec.accessModes",
      "spec.dataSource",
      "spec.dataSourceRef",
      "spec.resources",
      "spec.selector",
      "spec.volumeMode",
    ],
  },
  {
    kinds: ["PersistentVolume"],
    fields: ["spec.nodeAffinity"],
    refuses: ({ before }) => before("spec.nodeAffinity") !== null,
  },
  {
    kinds: ["PersistentVolume"],
    fields: ["spec.csi", "spec.hostPath", "spec.local", "spec.nfs", "spec.volumeMode"],
  },
  {
    kinds: [`StorageClass.${STORAGE}`],
    fields: ["parameters", "provisioner", "reclaimPolicy", "volumeBindingMode"],
  },
  { kinds: [`CSIDriver.${STORAGE}`], fields: ["spec.attachRequired", "spec.volumeLifecycleModes"] },

  { kinds: [`RoleBinding.${RBAC}`, `ClusterRoleBinding.${RBAC}`], fields: ["roleRef"] },
  { kinds: ["PriorityClass.scheduling.k8s.io"], fields: ["preemptionPolicy", "value"] },
  { kinds: ["IngressClass.networking.k8s.io"], fields: ["spec.controller"] },
  { kinds: ["RuntimeClass.node.k8s.io"], fields: ["handler"] },
  { kinds: ["EndpointSlice.discovery.k8s.io"], fields: ["addressType"] },
  { kinds: ["ResourceQuota"], fields: ["spec.scopes"] },
  { kinds: ["CustomResourceDefinition.apiextensions.k8s.io"], fields: ["spec.scope"] },
];

/** The value at a dotted path. As for the API server, a null is the same as nothing. */
export function readField({ object }: Resource, field: string): Value {
  return withoutNulls(getIn(object, field.split(".")));
}

function includesAll(list: Value, wanted: Value): boolean {
  return asList(wanted).every((item) => asList(list).some((each) => equal(each, item)));
}

/** What tolerations tolerate. For how long they do so can be changed. */
function taints(tolerations: Value): Value {
  return mapEntriesDeep(
    tolerations,
    (key, value) => key === "tolerationSeconds" || value === "" ? undefined : [key, value],
  );
}

function isGated(read: FieldChange["before"]): boolean {
  return asList(read("spec.schedulingGates")).length > 0;
}

function isSealed({ before }: FieldChange): boolean {
  return before("immutable") === true;
}

function refusesCompletions({ old, current, before, after }: FieldChange): Verdict | boolean {
  if (before("spec.completionMode") === "Indexed") {
    return current !== (after("spec.parallelism") ?? 1);
  }
  // The default is 1 only where there is no parallelism, and a patch keeps the one that was filled in.
  if (old === null) return current !== 1 || before("spec.parallelism") !== null;
  return old === 1 && current === null ? "may" : "yes";
}

function refusesAddress({ old, current, before, after }: FieldChange): Verdict | boolean {
  const isAlias = [before, after].some((read) => read("spec.type") === "ExternalName");
  if (!current || isAlias) return false;
  // It may be the address that the Service was given.
  return !old && current !== "None" ? "may" : "yes";
}
