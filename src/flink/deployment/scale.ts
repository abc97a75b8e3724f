// The Apache operator ignores a job's parallelism when replicas are set, so only one is written.
import type { Cluster } from "../cluster.ts";
import type { Report } from "../report.ts";
import type { PartialCluster } from "../schema/cluster.ts";
import type { FlinkJob } from "../schema/job.ts";
import type { Settings } from "../schema/settings.ts";

const SLOTS = "taskmanager.numberOfTaskSlots";

interface Scale {
  readonly parallelism?: number;
  readonly replicas?: number;
}

export function scaleOf(
  cluster: Cluster,
  job: FlinkJob,
  settings: Settings,
  report: Report,
): Scale {
  const { parallelism, replicas } = jobScale(job) ?? scaleIn(settings.defaultFlinkCluster);
  if (parallelism === undefined) return { replicas: replicas ?? 1 };
  if (replicas === undefined) return { parallelism };

  const slots = cluster.spec.flinkProperties?.[SLOTS]?.trim() ?? "1";
  const needed = Math.ceil(parallelism / Number(slots));
  if (!/^0*[1-9]\d*$/.test(slots)) {
    report.error(["spec", "flinkProperties", SLOTS], "must be a whole number above zero");
  } else if (replicas !== needed) {
    report.error(
      ["spec", "taskManager", "replicas"],
      `is ${replicas}, but a parallelism of ${parallelism} takes ${needed} when ${SLOTS} is ` +
        `${slots}; a FlinkDeployment follows only one of the two, so remove the other`,
    );
  }
  return { parallelism };
}

/** What the job asks for, in its own fields or its `flinkCluster`, if it asks at all. */
function jobScale({ spec }: FlinkJob): Scale | undefined {
  const overlay = scaleIn(spec.flinkCluster);
  const parallelism = spec.parallelism ?? overlay.parallelism;
  const replicas = spec.taskManager?.replicas ?? overlay.replicas;
  return (parallelism ?? replicas) === undefined ? undefined : { parallelism, replicas };
}

function scaleIn({ spec }: PartialCluster = {}): Scale {
  return { parallelism: spec?.job?.parallelism, replicas: spec?.taskManager?.replicas };
}
