// Which object of a cluster a manifest stands for.
import { asText, getIn } from "../../data/mod.ts";
import {
  CUSTOM_RESOURCE_DEFINITION,
  groupKind,
  isClusterScoped,
  isKind,
  objectId,
  type Resource,
} from "../../kube/mod.ts";

/** Kubernetes' own kinds that have no namespace, by API group. */
const CLUSTER_KINDS: Readonly<Record<string, readonly string[]>> = {
  "": ["Namespace", "Node", "PersistentVolume"],
  "admissionregistration.k8s.io": [
    "MutatingAdmissionPolicy",
    "MutatingAdmissionPolicyBinding",
    "MutatingWebhookConfiguration",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionPolicyBinding",
    "ValidatingWebhookConfiguration",
  ],
  "apiextensions.k8s.io": ["CustomResourceDefinition"],
  "apiregistration.k8s.io": ["APIService"],
  "certificates.k8s.io": ["CertificateSigningRequest", "ClusterTrustBundle"],
  "flowcontrol.apiserver.k8s.io": ["FlowSchema", "PriorityLevelConfiguration"],
  "networking.k8s.io": ["IngressClass", "IPAddress", "ServiceCIDR"],
  "node.k8s.io": ["RuntimeClass"],
  "rbac.authorization.k8s.io": ["ClusterRole", "ClusterRoleBinding"],
  "resource.k8s.io": ["DeviceClass", "ResourceSlice"],
  "scheduling.k8s.io": ["PriorityClass"],
  "storage.k8s.io": ["CSIDriver", "CSINode", "StorageClass", "VolumeAttributesClass"],
};

/**
 * Returns a function like `objectId`, but for which an absent namespace is `default`, and that of a
 * cluster-scoped object does not count. `resources` may define more such kinds.
 */
export function clusterIdentity(resources: readonly Resource[]): (resource: Resource) => string {
  const clusterKinds = new Set([
    ...Object.entries(CLUSTER_KINDS)
      .flatMap(([group, kinds]) => kinds.map((kind) => groupKind({ group, kind }))),
    ...resources.filter((each) => isKind(each, CUSTOM_RESOURCE_DEFINITION)).flatMap(
      ({ object }) => {
        const read = (...path: string[]) => asText(getIn(object, ["spec", ...path])) ?? "";
        const defined = groupKind({ group: read("group"), kind: read("names", "kind") });
        return read("scope") === "Cluster" ? defined : [];
      },
    ),
  ]);
  return (resource) =>
    isClusterScoped(resource) || clusterKinds.has(groupKind(resource))
      ? objectId({ ...resource, namespace: undefined })
      : objectId(resource, "default");
}
