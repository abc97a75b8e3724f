// Minimal definitions of the custom kinds. Rollouts are left out, to have one that is not installed.

const open = (properties = {}) => ({
  type: "object",
  "x-kubernetes-preserve-unknown-fields": true,
  properties,
});

/** Like Argo's full CRDs, this fills in a default and drops a null. */
const spec = open({
  ports: { type: "array", items: open({ protocol: { type: "string", default: "TCP" } }) },
  serviceAccountName: { type: "string" },
});

function crd(
  kind,
  { group = "argoproj.io", plural = `${kind.toLowerCase()}s`, scope = "Namespaced" } = {},
) {
  const schema = { openAPIV3Schema: open({ spec }) };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope,
      names: { kind, plural },
      versions: [{ name: "v1alpha1", served: true, storage: true, schema }],
    },
  };
}

export const CRDS = JSON.stringify({
  apiVersion: "v1",
  kind: "List",
  items: [
    ...["WorkflowTemplate", "Workflow", "CronWorkflow", "WorkflowEventBinding", "Sensor"].map((
      kind,
    ) => crd(kind)),
    crd("Application"),
    crd("ClusterWorkflowTemplate", { scope: "Cluster" }),
    crd("Delivery", { group: "example.com", plural: "deliveries" }),
    crd("Revision", { group: "serving.knative.dev" }),
    crd("Fleet", { group: "example.com", scope: "Cluster" }),
  ],
});
