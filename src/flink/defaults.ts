// The cluster that a job starts from: the built-in one, the settings', then the job's own.
import { define, entriesOf, type Fields, isFields, own } from "../data/value.ts";
import type { PartialCluster } from "./schema/cluster.ts";
import type { FlinkJob } from "./schema/job.ts";
import type { Settings } from "./schema/settings.ts";

const resources = { requests: { cpu: "4" }, limits: { memory: "4Gi" } };

const BUILT_IN: PartialCluster = {
  spec: {
    serviceAccountName: "default",
    jobManager: { resources },
    taskManager: { replicas: 1, resources },
  },
};

/** If these merged, there would be no way to take a default request or limit off. */
const REPLACED_WHOLE = ["requests", "limits"];

export function defaultsFor(job: FlinkJob, settings: Settings): PartialCluster {
  return merged(merged(BUILT_IN, settings.defaultFlinkCluster ?? {}), job.spec.flinkCluster ?? {});
}

/** Maps merge key by key. Any other value of `over`, a list included, replaces that of `base`. */
function merged<T extends Fields>(base: T, over: T): T {
  const result = { ...base };
  for (const [key, value] of entriesOf(over)) {
    const old = own(base, key);
    const merges = isFields(old) && isFields(value) && !REPLACED_WHOLE.includes(key);
    define(result, key, merges ? merged(old, value) : value);
  }
  return result;
}
