// A partial FlinkDeployment (operator 1.15), as `defaultFlinkDeployment` and a job's
// `flinkDeployment` give one.
import * as z from "zod/mini";
import { getIn, InputError, nonEmpty, type Value } from "../../../data/mod.ts";
import {
  annotationMap,
  converted,
  deferred,
  described,
  labelMap,
  nonEmptyText,
  stringMap,
} from "../../../kube/mod.ts";
import { parseVersion, type Version } from "../values.ts";
import { PULL_POLICIES } from "./cluster.ts";
import { propertyMap, readBytes, roleAmountMap } from "./forms.ts";
import { podTemplateSchema, removable } from "./pod-template.ts";

export const partialDeployment = deferred(() => {
  const field = <T>(description: string, schema: z.ZodMiniType<T>) =>
    described(description, removable(schema));
  const text = z.string();
  const nonce = z.union([
    z.int(),
    z.custom<bigint>((value) => typeof value === "bigint").check(z.meta({ type: "integer" })),
  ]);
  const podTemplate = deferred(podTemplateSchema);
  const roleFields = z.strictObject({
    replicas: field("How many Pods there are.", z.int32()),
    resource: field(
      "What each Pod gets.",
      z.strictObject({
        cpu: field("A number of cores, such as 0.5.", z.number().check(z.minimum(0))),
        memory: field("As the operator reads it: 2048m and 2Gi are the same.", text),
        ephemeralStorage: field(
          "A Kubernetes quantity.",
          converted(text, (size) => {
            readBytes(size);
            return size;
          }),
        ),
      }),
    ),
    resources: field(
      "The same in Kubernetes' form. It is written out as resource.",
      z.strictObject({
        requests: field("What each Pod gets.", roleAmountMap),
        limits: field("What each Pod may use.", roleAmountMap),
      }),
    ),
    podTemplate: field("Merged into the Pod template of this role.", podTemplate),
  });
  const role = converted(roleFields, (role) => {
    if (!nonEmpty(role.resource) || !nonEmpty(role.resources)) return role;
    throw new InputError("is another form of resource; keep one of them", ["resources"]);
  });
  const job = z.strictObject({
    jarURI: field("The jar to run.", nonEmptyText),
    entryClass: field("The entry class, if the jar's manifest names none.", text),
    args: field("The arguments of the main method.", z.array(text)),
    parallelism: field("Has no effect beside taskManager.replicas.", z.int32()),
    state: field("Whether the job runs.", z.enum(["running", "suspended"])),
    upgradeMode: field(
      "How the job keeps its state in an upgrade.",
      z.enum(["stateless", "savepoint", "last-state"]),
    ),
    initialSavepointPath: field("The savepoint that the first run starts from.", text),
    allowNonRestoredState: field("Whether to skip state that fits no operator.", z.boolean()),
    savepointTriggerNonce: field("Change it to take a savepoint.", nonce),
    checkpointTriggerNonce: field("Change it to take a checkpoint.", nonce),
    savepointRedeployNonce: field("Change it to go back to initialSavepointPath.", nonce),
    autoscalerResetNonce: field("Change it to reset the autoscaler.", nonce),
  });
  const ingress = z.strictObject({
    template: field("The host and path. It may hold {{name}} and {{namespace}}.", text),
    className: field("The IngressClass.", text),
    labels: field("The labels of the Ingress.", labelMap),
    annotations: field("The annotations of the Ingress.", annotationMap),
    tls: field(
      "As in an Ingress. A host may hold {{name}} and {{namespace}}.",
      z.array(z.strictObject({ hosts: removable(z.array(text)), secretName: removable(text) })),
    ),
  });
  return z.strictObject({
    apiVersion: z.optional(z.literal(FLINK_DEPLOYMENT.apiVersion)),
    kind: z.optional(z.literal(FLINK_DEPLOYMENT.kind)),
    metadata: removable(z.strictObject({
      labels: field("For the FlinkDeployment, and not for its Pods.", labelMap),
      annotations: field("For the FlinkDeployment, and not for its Pods.", annotationMap),
    })),
    spec: removable(z.strictObject({
      flinkVersion: field("The version of Flink in the image.", z.enum(FLINK_VERSIONS)),
      image: field("The Flink image.", nonEmptyText),
      imagePullPolicy: field("When to pull the image.", z.enum(PULL_POLICIES)),
      serviceAccount: field("The ServiceAccount of the Pods.", nonEmptyText),
      mode: field(
        "Who starts task managers: Flink, or the operator.",
        z.enum(["native", "standalone"]),
      ),
      flinkConfiguration: field("Flink's configuration. Values are Go templates.", propertyMap),
      logConfiguration: field("The text of Flink's logging files, by name.", stringMap),
      ingress: field("An Ingress for Flink's web UI.", ingress),
      podTemplate: field("Merged into the Pod templates of both roles.", podTemplate),
      jobManager: field("The job manager.", role),
      taskManager: field("The task managers.", role),
      job: field("The job.", job),
      restartNonce: field("Change it to restart the job.", nonce),
    })),
  });
});

export const FLINK_DEPLOYMENT = {
  apiVersion: "flink.apache.org/v1beta1",
  kind: "FlinkDeployment",
} as const;

/** The versions that the operator runs. */
export const FLINK_VERSIONS: readonly string[] = [
  "v1_15",
  "v1_16",
  "v1_17",
  "v1_18",
  "v1_19",
  "v1_20",
  "v2_0",
  "v2_1",
  "v2_2",
  "v2_3",
  "v2_4",
];

export type PartialDeployment = z.output<typeof partialDeployment>;
export type DeploymentSpec = NonNullable<PartialDeployment["spec"]>;

export function getVersion({ flinkVersion = "" }: DeploymentSpec): Version | undefined {
  return parseVersion(flinkVersion.replace("_", "."));
}

/** Returns a field of the spec by its dotted name. */
export function getField(spec: DeploymentSpec, field: string): Value | undefined {
  return getIn(spec, field.split("."));
}
