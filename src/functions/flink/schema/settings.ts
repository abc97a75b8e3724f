import * as z from "zod/mini";
import { described } from "../../../kube/mod.ts";
import { partialCluster } from "./cluster.ts";
import { partialDeployment } from "./deployment.ts";
import { propertyMap } from "./forms.ts";

export const settings = z.strictObject({
  target: described(
    "The kind to write: FlinkCluster for Spotify's operator, or FlinkDeployment for Apache's.",
    z._default(z.enum(["FlinkCluster", "FlinkDeployment"]), "FlinkCluster"),
  ),
  defaultFlinkCluster: described(
    "A partial FlinkCluster that every job starts from. It is merged over the built-in one.",
    z.optional(partialCluster),
  ),
  defaultFlinkDeployment: described(
    "A partial FlinkDeployment, merged over every job's. Only a job's flinkDeployment comes later.",
    z.optional(partialDeployment),
  ),
  flinkPropertiesOverride: described(
    "Flink properties that win over those of the other settings and of every job.",
    z.optional(propertyMap),
  ),
});

export type Settings = z.output<typeof settings>;
