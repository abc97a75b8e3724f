// The options that Flink has renamed, from the deprecated keys that its jars declare.
// tests/flink/names_test.ts holds these tables to those declarations.

/** Two names of one option. With `endings`, two prefixes that each of those words completes. */
export type Rename = readonly [old: string, renamed: string, endings?: string];

/** By the first release that reads the new name. */
export const RENAMES: Readonly<Record<string, readonly Rename[]>> = {
  "1.16": [
    ["execution.allow-client-job-configurations", "execution.program-config.enabled"],
    [
      "taskmanager.network.blocking-shuffle.compression.enabled",
      "taskmanager.network.batch-shuffle.compression.enabled",
    ],
    ["yarn.security.kerberos.additionalFileSystems", "security.kerberos.access.hadoopFileSystems"],
  ],
  "1.17": [
    ["cleanup-strategy", "cleanup-strategy.type"],
    ["env.java.opts", "env.java.opts.all"],
    ["execution.checkpointing.unaligned", "execution.checkpointing.unaligned.enabled"],
    ["high-availability", "high-availability.type"],
    [
      "jobmanager.adaptive-batch-scheduler.",
      "execution.batch.adaptive.auto-parallelism.",
      "avg-data-volume-per-task default-source-parallelism max-parallelism min-parallelism",
    ],
    [
      "jobmanager.adaptive-batch-scheduler.speculative.",
      "execution.batch.speculative.",
      "block-slow-node-duration enabled max-concurrent-executions",
    ],
    ["kubernetes.container.image", "kubernetes.container.image.ref"],
    ["kubernetes.jobmanager.cpu", "kubernetes.jobmanager.cpu.amount"],
    ["kubernetes.pod-template-file", "kubernetes.pod-template-file.default"],
    ["kubernetes.taskmanager.cpu", "kubernetes.taskmanager.cpu.amount"],
    ["metrics.scope.jm.job", "metrics.scope.jm-job"],
    ["metrics.scope.tm.job", "metrics.scope.tm-job"],
    ["restart-strategy", "restart-strategy.type"],
    ["security.kerberos.fetch.delegation-token", "security.delegation.tokens.enabled"],
    [
      "security.kerberos.tokens.",
      "security.delegation.tokens.",
      "renewal.retry.backoff renewal.time-ratio",
    ],
    ["state.backend", "state.backend.type"],
  ],
  "1.18": [
    [
      "akka.",
      "pekko.",
      `ask.callstack ask.timeout client-socket-worker-pool.pool-size-factor
      client-socket-worker-pool.pool-size-max client-socket-worker-pool.pool-size-min
      fork-join-executor.parallelism-factor fork-join-executor.parallelism-max
      fork-join-executor.parallelism-min framesize jvm-exit-on-fatal-error
      log.lifecycle.events lookup.timeout retry-gate-closed-for
      rpc.force-invocation-serialization server-socket-worker-pool.pool-size-factor
      server-socket-worker-pool.pool-size-max server-socket-worker-pool.pool-size-min
      ssl.enabled startup-timeout tcp.timeout throughput`,
    ],
    ["execution.buffer-timeout", "execution.buffer-timeout.interval"],
    ["pipeline.operator-chaining", "pipeline.operator-chaining.enabled"],
    [
      "table.optimizer.sql-to-rel.project.merge.enabled",
      "table.optimizer.sql2rel.project-merge.enabled",
    ],
    [
      "taskmanager.network.hybrid-shuffle.spill-index-segment-size",
      "taskmanager.network.hybrid-shuffle.spill-index-region-group-size",
    ],
  ],
  "1.19": [
    ["local.number-taskmanager", "minicluster.number-of-taskmanagers"],
    ["taskmanager.runtime.fs_timeout", "taskmanager.runtime.fs-timeout"],
  ],
  "1.20": [
    [
      "dstl.dfs.",
      "state.changelog.dstl.dfs.",
      `base-path batch.persist-delay batch.persist-size-threshold compression.enabled
      discard.num-threads download.local-cache.idle-timeout-ms preemptive-persist-threshold
      upload.buffer-size upload.max-attempts upload.max-in-flight upload.next-attempt-delay
      upload.num-threads upload.retry-policy upload.timeout`,
    ],
    [
      "execution.checkpointing.approximate-local-recovery",
      "execution.state-recovery.approximate-local-recovery",
    ],
    [
      "execution.checkpointing.checkpoints-after-tasks-finish.enabled",
      "execution.checkpointing.checkpoints-after-tasks-finish",
    ],
    [
      "execution.checkpointing.recover-without-channel-state.checkpoint-id",
      "execution.state-recovery.without-channel-state.checkpoint-id",
    ],
    ["execution.savepoint-restore-mode", "execution.state-recovery.claim-mode"],
    ["execution.savepoint.", "execution.state-recovery.", "ignore-unclaimed-state path"],
    [
      "state.backend.changelog.",
      "state.changelog.",
      `enabled max-failures-allowed periodic-materialize.enabled periodic-materialize.interval
      storage`,
    ],
    ["state.backend.incremental", "execution.checkpointing.incremental"],
    [
      "state.backend.latency-track.",
      "state.latency-track.",
      "history-size keyed-state-enabled sample-interval state-name-as-variable",
    ],
    ["state.backend.local-recovery", "execution.state-recovery.from-local"],
    ["state.checkpoint-storage", "execution.checkpointing.storage"],
    ["state.checkpoint.cleaner.parallel-mode", "execution.checkpointing.cleaner.parallel-mode"],
    ["state.checkpoints.", "execution.checkpointing.", "create-subdir dir num-retained"],
    ["state.savepoints.dir", "execution.checkpointing.savepoint-dir"],
    ["state.storage.fs.memory-threshold", "execution.checkpointing.data-inline-threshold"],
    ["state.storage.fs.write-buffer-size", "execution.checkpointing.write-buffer-size"],
    [
      "taskmanager.network.memory.exclusive-buffers-request-timeout-ms",
      "taskmanager.network.memory.buffers-request-timeout",
    ],
    ["taskmanager.state.local.root-dirs", "execution.checkpointing.local-backup.dirs"],
  ],
  "2.0": [
    [
      "high-availability.zookeeper.path.jobgraphs",
      "high-availability.zookeeper.path.execution-plans",
    ],
    [
      "jobmanager.adaptive-scheduler.",
      "jobmanager.adaptive-scheduler.submission.",
      "resource-stabilization-timeout resource-wait-timeout",
    ],
    [
      "jobmanager.adaptive-scheduler.scaling-interval.min",
      "jobmanager.adaptive-scheduler.executing.cooldown-after-rescaling",
    ],
  ],
  "2.2": [
    [
      "table.exec.async-scalar.buffer-capacity",
      "table.exec.async-scalar.max-concurrent-operations",
    ],
  ],
  "2.3": [
    ["jobstore.", "completed-application-store.", "cache-size max-capacity type"],
  ],
};

/** Flink 1.15 already reads both names. */
export const EARLY_RENAMES: readonly Rename[] = [
  ["akka.client.timeout", "client.timeout"],
  ["classloader.parent-first-patterns", "classloader.parent-first-patterns.default"],
  [
    "execution.checkpointing.alignment-timeout",
    "execution.checkpointing.aligned-checkpoint-timeout",
  ],
  ["high-availability.zookeeper.path.namespace", "high-availability.cluster-id"],
  ["high-availability.zookeeper.storageDir", "high-availability.storageDir"],
  ["job-manager.max-attempts-history-size", "jobmanager.execution.attempts-history-size"],
  [
    "jobmanager.web.",
    "web.",
    `access-control-allow-origin backpressure.cleanup-interval
      backpressure.delay-between-samples backpressure.num-samples
      backpressure.refresh-interval checkpoints.history history log.path refresh-interval
      ssl.enabled submit.enable tmpdir upload.dir`,
  ],
  ["library-cache-manager.cleanup.interval", "blob.service.cleanup.interval"],
  [
    "query.",
    "queryable-state.",
    `client.network-threads proxy.network-threads proxy.ports proxy.query-threads
      server.network-threads server.ports server.query-threads`,
  ],
  ["recovery.", "high-availability.", "job.delay jobmanager.port"],
  ["recovery.mode", "high-availability"],
  [
    "recovery.zookeeper.",
    "high-availability.zookeeper.",
    `client.connection-timeout client.max-retry-attempts client.retry-wait
      client.session-timeout path.jobgraphs path.root quorum`,
  ],
  ["recovery.zookeeper.path.namespace", "high-availability.cluster-id"],
  ["recovery.zookeeper.storageDir", "high-availability.storageDir"],
  ["savepoints.state.backend.fs.dir", "state.savepoints.dir"],
  ["security.keytab", "security.kerberos.login.keytab"],
  ["security.principal", "security.kerberos.login.principal"],
  [
    "security.ssl.",
    "security.ssl.internal.",
    "close-notify-flush-timeout handshake-timeout session-cache-size session-timeout",
  ],
  ["slotmanager.taskmanager-timeout", "resourcemanager.taskmanager-timeout"],
  ["state.backend.fs.", "state.storage.fs.", "memory-threshold write-buffer-size"],
  ["state.backend.fs.checkpointdir", "state.checkpoints.dir"],
  ["state.backend.rocksdb.checkpointdir", "state.backend.rocksdb.localdir"],
  [
    "table.exec.deduplicate.insert-and-updateafter-sensitive.enabled",
    "table.exec.deduplicate.insert-update-after-sensitive-enabled",
  ],
  [
    "table.exec.deduplicate.mini-batch.compact-changes.enabled",
    "table.exec.deduplicate.mini-batch.compact-changes-enabled",
  ],
  ["table.exec.topn-cache-size", "table.exec.rank.topn-cache-size"],
  ["task.cancellation-interval", "task.cancellation.interval"],
  ["taskmanager.debug.memory.logIntervalMs", "taskmanager.debug.memory.log-interval"],
  ["taskmanager.debug.memory.startLogThread", "taskmanager.debug.memory.log"],
  ["taskmanager.initial-registration-pause", "taskmanager.registration.initial-backoff"],
  ["taskmanager.max-registration-pause", "taskmanager.registration.max-backoff"],
  ["taskmanager.maxRegistrationDuration", "taskmanager.registration.timeout"],
  ["taskmanager.memory.size", "taskmanager.memory.managed.size"],
  ["taskmanager.net.", "taskmanager.network.", "request-backoff.initial request-backoff.max"],
  [
    "taskmanager.net.",
    "taskmanager.network.netty.",
    `client.connectTimeoutSec client.numThreads num-arenas sendReceiveBufferSize
      server.backlog server.numThreads transport`,
  ],
  ["taskmanager.network.memory.", "taskmanager.memory.network.", "fraction max min"],
  ["taskmanager.refused-registration-pause", "taskmanager.registration.refused-backoff"],
  ["taskmanager.tmp.dirs", "io.tmp.dirs"],
  ["timerservice.exceptional.shutdown.timeout", "task.cancellation.timers.timeout"],
  ["web.port", "rest.port"],
];

/** Apache's operator 1.15 reads both names itself, whatever the version of Flink. */
export const OPERATOR_RENAMES: readonly Rename[] = [
  ["job.autoscaler.scale-up.grace-period", "job.autoscaler.scale-down.interval"],
  ["job.autoscaler.target.utilization", "job.autoscaler.utilization.target"],
  [
    "kubernetes.operator.observer.",
    "kubernetes.operator.",
    "flink.client.timeout savepoint.trigger.grace-period",
  ],
  [
    "kubernetes.operator.reconciler.flink.cancel.job.timeout",
    "kubernetes.operator.flink.client.cancel.timeout",
  ],
  [
    "kubernetes.operator.reconciler.flink.cluster.shutdown.timeout",
    "kubernetes.operator.resource.cleanup.timeout",
  ],
  [
    "kubernetes.operator.reconciler.jm-deployment-recovery.enabled",
    "kubernetes.operator.jm-deployment-recovery.enabled",
  ],
  ["kubernetes.operator.reconciler.reschedule.interval", "kubernetes.operator.reconcile.interval"],
];
