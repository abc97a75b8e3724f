// What diff says of a changed key, held against the real controllers.
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { stream } from "../review/support.ts";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.ts";
import { testWith } from "../support/process.ts";
import { object, OPTED_OUT, snapshot } from "./fixtures.ts";
import {
  byEnvFrom,
  byMount,
  byVariable,
  conf,
  readers,
  template,
  volume,
  workload,
} from "./pods.ts";

const DB = { secret: "db" };

const WORKLOADS = [
  workload(byVariable("a"), { name: "variable" }),
  workload(byMount(volume(), { subPath: "a" }), { name: "sub-path" }),
  workload(byVariable("a", DB), { name: "secret" }),
  workload(byVariable("b"), { name: "other-key" }),
  workload(byVariable("b", DB), { name: "other-secret-key" }),
  workload(byVariable("a"), { name: "unselected", annotations: OPTED_OUT }),
  workload(byVariable("a"), { name: "daemon", kind: "DaemonSet" }),
  workload(byVariable("a"), {
    name: "on-delete",
    kind: "DaemonSet",
    updateStrategy: { type: "OnDelete" },
  }),
  workload(byVariable("a"), { name: "replica-set", kind: "ReplicaSet" }),
  // The server refuses any change of a Job's template.
  object("batch/v1", "Job", "seed", {
    spec: { template: template({ ...byEnvFrom(), restartPolicy: "Never" }, "seed") },
  }),
];

async function render(a) {
  const secret = object("v1", "Secret", "db", { stringData: { a, b: "same" } });
  return (await snapshot([conf({ a, b: "same" }), secret, ...WORKLOADS])).items;
}

testWith(
  [...CLUSTER_PROGRAMS, "kube-controller-manager"],
  "what rolls gets new pods, and what is stale or not listed keeps its own",
  async () => {
    await using cluster = await startCluster({
      serverArgs: ["--disable-admission-plugins=TaintNodesByCondition"],
      controllers: ["deployment", "replicaset", "daemonset", "job"],
    });
    const apply = (items) => cluster.kubectl(["apply", "-f", "-"], { stdin: stream(...items) });
    const list = async (kinds) =>
      JSON.parse(await cluster.kubectl(["get", kinds, "-o", "json"])).items;
    const apps = (pods) => [...new Set(pods.map(({ metadata }) => metadata.labels.app))].sort();

    /** Returns the pods that are not among `old`, once each controller has acted and `expected` have some. */
    async function newPods(old, expected) {
      for (let tries = 0;; tries++) {
        const isSeen = (await list("deployments,replicasets,daemonsets"))
          .every(({ metadata, status }) => status.observedGeneration === metadata.generation);
        const all = await list("pods");
        // With no kubelet, a pod that is told to end never does.
        for (const { metadata } of all.filter(({ metadata }) => metadata.deletionTimestamp)) {
          await cluster.tryKubectl(["delete", "pod", metadata.name, "--force", "--wait=false"]);
        }
        const pods = all.filter((pod) =>
          !old.some(({ metadata }) => metadata.uid === pod.metadata.uid)
        );
        const isDone = isSeen && expected.every((name) => apps(pods).includes(name));
        if (isDone || tries === 200) return pods;
        await setTimeout(200);
      }
    }

    const [before, after] = [await render("1"), await render("2")];
    const named = (wanted) =>
      readers(before, after).filter(({ effect }) => effect === wanted).map(({ name }) => name)
        .sort();
    assert.deepEqual(named("rolls"), ["daemon", "secret", "sub-path", "variable"]);
    assert.deepEqual(named("stale"), ["on-delete", "replica-set", "seed", "unselected"]);

    const names = WORKLOADS.map(({ metadata }) => metadata.name).sort();
    await apply([object("v1", "Node", "only"), ...before]);
    const first = await newPods([], names);
    assert.deepEqual(apps(first), names);
    await apply(after);
    assert.deepEqual(apps(await newPods(first, named("rolls"))), named("rolls"));
  },
);
