// Flink's configuration. Flink has renamed many options and still reads their old names, so two
// keys can be one option.
import { define, type Fields, memoized, type StringMap } from "../../data/mod.ts";
import { isAtLeast, type Version } from "./values.ts";

/** An old name, the new one, and a Flink 1.x that reads the new one first. A final dot marks a prefix. */
type Rename = readonly [old: string, current: string, since?: number];

const RENAMES: readonly Rename[] = [
  ["state.backend.fs.checkpointdir", "execution.checkpointing.dir", 20],
  ["state.savepoints.dir", "execution.checkpointing.savepoint-dir", 20],
  ["savepoints.state.backend.fs.dir", "execution.checkpointing.savepoint-dir", 20],
  ["state.checkpoints.", "execution.checkpointing.", 20],
  ["state.checkpoint.cleaner.", "execution.checkpointing.cleaner.", 20],
  ["state.checkpoint-storage", "execution.checkpointing.storage", 20],
  ["state.backend.incremental", "execution.checkpointing.incremental", 20],
  ["state.backend.fs.", "state.storage.fs."],
  ["state.storage.fs.memory-threshold", "execution.checkpointing.data-inline-threshold", 20],
  ["state.storage.fs.write-buffer-size", "execution.checkpointing.write-buffer-size", 20],
  ["taskmanager.state.local.root-dirs", "execution.checkpointing.local-backup.dirs", 20],
  ["state.backend.local-recovery", "execution.state-recovery.from-local", 20],
  ["execution.savepoint-restore-mode", "execution.state-recovery.claim-mode", 20],
  ["execution.savepoint.", "execution.state-recovery.", 20],
  ["execution.checkpointing.unaligned", "execution.checkpointing.unaligned.enabled", 17],
  [
    "execution.checkpointing.alignment-timeout",
    "execution.checkpointing.aligned-checkpoint-timeout",
    14,
  ],
  [
    "execution.checkpointing.checkpoints-after-tasks-finish.enabled",
    "execution.checkpointing.checkpoints-after-tasks-finish",
    20,
  ],
  ["state.backend", "state.backend.type", 17],
  ["state.backend.changelog.", "state.changelog.", 20],
  ["state.backend.latency-track.", "state.latency-track.", 20],
  ["restart-strategy", "restart-strategy.type", 17],
  ["cleanup-strategy", "cleanup-strategy.type", 17],
  ["high-availability", "high-availability.type", 17],
  ["recovery.mode", "high-availability.type", 17],
  ["high-availability.zookeeper.storageDir", "high-availability.storageDir"],
  ["recovery.", "high-availability."],
  ["env.java.opts", "env.java.opts.all", 17],
  ["classloader.parent-first-patterns", "classloader.parent-first-patterns.default"],
  ["execution.buffer-timeout", "execution.buffer-timeout.interval", 18],
  ["pipeline.operator-chaining", "pipeline.operator-chaining.enabled", 18],
  ["jobmanager.adaptive-batch-scheduler.speculative.", "execution.batch.speculative.", 17],
  ["jobmanager.adaptive-batch-scheduler.", "execution.batch.adaptive.auto-parallelism.", 17],
  ["akka.client.timeout", "client.timeout", 12],
  ["akka.", "pekko.", 18],
  ["jobmanager.web.", "web."],
  ["metrics.scope.jm.job", "metrics.scope.jm-job", 17],
  ["metrics.scope.tm.job", "metrics.scope.tm-job", 17],
  ["security.kerberos.fetch.delegation-token", "security.delegation.tokens.enabled", 17],
  ["security.keytab", "security.kerberos.login.keytab"],
  ["security.principal", "security.kerberos.login.principal"],
  ["security.kerberos.tokens.", "security.delegation.tokens.", 17],
  ["slotmanager.taskmanager-timeout", "resourcemanager.taskmanager-timeout"],
  ["task.cancellation-interval", "task.cancellation.interval"],
  ["taskmanager.net.request-backoff.", "taskmanager.network.request-backoff."],
  ["taskmanager.net.", "taskmanager.network.netty."],
  [
    "taskmanager.network.blocking-shuffle.compression.",
    "taskmanager.network.batch-shuffle.compression.",
    16,
  ],
  ["taskmanager.tmp.dirs", "io.tmp.dirs"],
  ["taskmanager.memory.size", "taskmanager.memory.managed.size", 10],
  ["taskmanager.network.memory.fraction", "taskmanager.memory.network.fraction", 10],
  ["taskmanager.network.memory.min", "taskmanager.memory.network.min", 10],
  ["taskmanager.network.memory.max", "taskmanager.memory.network.max", 10],
  ["kubernetes.container.image", "kubernetes.container.image.ref", 17],
  ["kubernetes.jobmanager.cpu", "kubernetes.jobmanager.cpu.amount", 17],
  ["kubernetes.taskmanager.cpu", "kubernetes.taskmanager.cpu.amount", 17],
  ["kubernetes.pod-template-file", "kubernetes.pod-template-file.default", 17],
  // Apache's operator reads the rest, whatever the version of Flink.
  ["kubernetes.operator.job.autoscaler.", "job.autoscaler."],
  ["job.autoscaler.target.utilization", "job.autoscaler.utilization.target"],
  ["job.autoscaler.scale-up.grace-period", "job.autoscaler.scale-down.interval"],
  [
    "kubernetes.operator.reconciler.jm-deployment-recovery.enabled",
    "kubernetes.operator.jm-deployment-recovery.enabled",
  ],
];

const resolveName = memoized((key: string): { name: string; since: number } => {
  const rename = RENAMES.find(([old]) => old.endsWith(".") ? key.startsWith(old) : key === old);
  if (!rename) return { name: key, since: 0 };
  const [old, current, since = 0] = rename;
  const next = resolveName(current + key.slice(old.length));
  return { name: next.name, since: Math.max(since, next.since) };
});

export function currentName(key: string): string {
  return resolveName(key).name;
}

/** The key under which `properties` has an option: `name` itself, or else another of its names. */
export function findOptionKey(properties: Fields, name: string): string | undefined {
  if (Object.hasOwn(properties, name)) return name;
  return Object.keys(properties).find((key) => currentName(key) === currentName(name));
}

/** An option's value. As in Flink, its current name counts first. */
export function getOption(properties: StringMap, name: string): string | undefined {
  const key = findOptionKey(properties, currentName(name));
  return key === undefined ? undefined : properties[key];
}

/**
 * Lays `over` on `base`, option by option. Where `base` has an option under another name that
 * Flink of this `version` might read first, that name gets the new value too.
 */
export function mergeProperties(
  base: StringMap,
  over: StringMap,
  version?: Version,
): StringMap {
  const merged = { ...base, ...over };
  const values = new Map(Object.entries(over).map(([key, value]) => [currentName(key), value]));
  for (const key of Object.keys(base)) {
    const { name, since } = resolveName(key);
    const value = values.get(name);
    const isNeverRead = Object.hasOwn(over, name) && version && isAtLeast(version, 1, since);
    if (value !== undefined && !isNeverRead) define(merged, key, value);
  }
  return merged;
}
