// A FlinkJob: the Flyte plugin's task message, as a Kubernetes object.
import * as z from "zod/mini";
import { InputError } from "../../../data/mod.ts";
import {
  anyValue,
  checkedText,
  converted,
  deferred,
  described,
  type Kind,
  openObject,
  stringMap,
  validateDnsLabel,
} from "../../../kube/mod.ts";
import { validateUri, validateVersion } from "../values.ts";
import { partialCluster } from "./cluster.ts";
import { partialDeployment } from "./deployment.ts";
import { amount, byteAmount, count, optionalField, propertyMap, wrapped } from "./forms.ts";

export const FLINK_JOB: Kind = { apiVersion: "precast.dev/v1alpha1", kind: "FlinkJob" };

/** What the Spotify operator can be asked to do to a running job. */
export const CONTROLS = ["job-cancel", "savepoint"] as const;

/** Where a job lists its jars. The first that is not empty counts. */
export const ARTIFACT_LISTS = [["spec", "jarFiles"], ["spec", "jflyte", "artifacts"]];

const disk = deferred(() =>
  z.strictObject({
    type: described(
      "The disk: PD_STANDARD (or 0, the default) or PD_SSD (or 1).",
      z.optional(z.literal(["PD_STANDARD", "PD_SSD", 0, 1, ""])),
    ),
    size: described(
      "The size of the claim, such as 100Gi.",
      converted(wrapped(byteAmount), (size) => {
        if (size === "0") throw new InputError("must be above zero");
        return size;
      }),
    ),
  })
);

const resource = deferred(() => {
  const aboveZero = (schema: z.ZodMiniType<string>) =>
    z.optional(converted(wrapped(schema), (text) => text === "0" ? undefined : text));
  return z.strictObject({
    cpu: described("The CPU request. Zero keeps the default.", aboveZero(amount)),
    memory: described(
      "The memory limit, as in 2Gi. Zero keeps the default.",
      aboveZero(byteAmount),
    ),
    persistentVolume: described("A disk for each Pod, mounted at /tmp.", optionalField(disk)),
  });
});

const jarFiles = deferred(() =>
  z.array(checkedText(validateUri)).check(({ value: uris, issues }) => {
    const seen = new Set<string>();
    for (const [i, input] of uris.entries()) {
      if (seen.has(input)) {
        issues.push({ code: "custom", message: "is repeated", path: [i], input });
      }
      seen.add(input);
    }
  })
);

const jflyte = deferred(() => {
  const artifact = z.strictObject({
    name: described("Not used.", optionalField(z.string())),
    location: described("The artifact's URI.", checkedText(validateUri)),
  });
  return z.strictObject({
    artifacts: described("The artifacts, if jarFiles is empty.", optionalField(z.array(artifact))),
    indexFileLocation: described("Not used.", optionalField(z.string())),
    index_file_location: described("Not used.", optionalField(z.string())),
  });
});

const spec = deferred(() => {
  const text = optionalField(z.string());
  const podSize = described("What each Pod gets.", optionalField(resource));
  return z.strictObject({
    mainClass: described("The job's entry class. A FlinkCluster needs one.", text),
    jarFiles: described("The URIs of the job's jars.", optionalField(jarFiles)),
    jflyte: described("The artifacts that jflyte has staged.", optionalField(jflyte)),
    args: described("The arguments of the main method.", optionalField(z.array(z.string()))),
    image: described("The Flink image, in place of the default.", text),
    flinkVersion: described(
      'The version of Flink in the image, in quotes: "1.20".',
      optionalField(checkedText(validateVersion)),
    ),
    serviceAccount: described("The ServiceAccount of the Pods, in place of the default.", text),
    flinkProperties: described(
      "Flink's configuration. Values are Go templates over .Namespace, .ClusterName and .Labels.",
      optionalField(propertyMap),
    ),
    parallelism: described("The job's parallelism. Zero keeps the default.", optionalField(count)),
    jobManager: described("The job manager.", optionalField(z.strictObject({ resource: podSize }))),
    taskManager: described(
      "The task managers.",
      optionalField(z.strictObject({
        resource: podSize,
        replicas: described("How many there are. Zero keeps the default.", optionalField(count)),
      })),
    ),
    control: described("Cancels the job, or takes one savepoint.", optionalField(z.enum(CONTROLS))),
    savepointGeneration: described("Raise it by one to take a savepoint.", optionalField(count)),
    flinkCluster: described(
      "A partial FlinkCluster, merged over the setting defaultFlinkCluster for this job alone.",
      optionalField(partialCluster),
    ),
    flinkDeployment: described(
      "A partial FlinkDeployment, merged last, over the setting defaultFlinkDeployment too.",
      optionalField(partialDeployment),
    ),
    kubernetesClusterName: described("Not used.", text),
    kubernetesClusterRegion: described("Not used.", text),
  });
});

/** A whole FlinkJob. */
export const flinkJob = deferred(() =>
  z.strictObject({
    apiVersion: z.literal(FLINK_JOB.apiVersion),
    kind: z.literal(FLINK_JOB.kind),
    metadata: openObject({
      name: described("The name of the FlinkCluster or FlinkDeployment.", z.string()),
      namespace: described("Its namespace.", optionalField(checkedText(validateDnsLabel))),
      labels: described("Copied to the output and its Pods.", z.optional(stringMap)),
      annotations: described("Copied to the output and its Pods.", z.optional(stringMap)),
    }),
    spec: described("The job.", spec),
    status: described("Ignored.", z.optional(anyValue)),
  })
);

export type FlinkJob = z.output<typeof flinkJob>;
export type PodSize = z.output<typeof resource>;
export type Disk = z.output<typeof disk>;

/** The annotation by which the Spotify operator is told to cancel a job or to savepoint it. */
export const CONTROL = "flinkclusters.flinkoperator.k8s.io/user-control";
export const CONTROL_PATH = ["metadata", "annotations", CONTROL];
