// The table of fields that cannot be updated, held against a real API server.
import assert from "node:assert/strict";
import { formatPath, setIn } from "../../src/data/path.ts";
import { newItem, NOWHERE } from "../../src/engine/item.ts";
import { IMMUTABLE, immutableChanges } from "../../src/review/effects.ts";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.ts";
import { testWith } from "../support/process.ts";
import { object, stream, workload } from "./support.ts";

const RBAC = "rbac.authorization.k8s.io";
const containers = [{ name: "main", image: "web:1" }];
const toleration = (key) => ({ key, operator: "Exists", effect: "NoExecute" });
const storage = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };

const pod = object("v1", "Pod", "a", {
  spec: {
    containers,
    initContainers: [{ name: "init", image: "init:1" }],
    tolerations: [toleration("a")],
    schedulingGates: [{ name: "a" }],
  },
});
const job = object("batch/v1", "Job", "a", {
  spec: { completions: 1, template: { spec: { containers, restartPolicy: "Never" } } },
});
const indexedJob = setIn(job, ["spec", "completionMode"], "Indexed");
const statefulSet = workload("StatefulSet", "a");
const service = object("v1", "Service", "a", { spec: { ports: [{ port: 80 }] } });
const claim = object("v1", "PersistentVolumeClaim", "a", {
  spec: { ...storage, storageClassName: "a" },
});
const storageClass = object("storage.k8s.io/v1", "StorageClass", "a", { provisioner: "a" });
const priorityClass = object("scheduling.k8s.io/v1", "PriorityClass", "a", { value: 1 });
const roleRef = { apiGroup: RBAC, kind: "ClusterRole", name: "a" };
const config = (kind, immutable) => object("v1", kind, "a", { immutable, data: { a: "YQ==" } });
const apps = ["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet"].map((kind) =>
  workload(kind, "a")
);

/** An object, and the fields of one update to it. Some are allowed and some are not. */
const UPDATES = [
  [pod, { "spec.containers.0.args": ["a"] }],
  [pod, { "spec.containers.0.image": "web:2", "spec.initContainers.0.image": "init:2" }],
  [pod, { "spec.containers": [...containers, { name: "more", image: "a" }] }],
  [pod, { "spec.activeDeadlineSeconds": 5, "spec.schedulingGates": [] }],
  [pod, { "spec.tolerations.0.key": "b" }],
  [pod, { "spec.tolerations.0.tolerationSeconds": 5 }],
  [pod, { "spec.tolerations": [toleration("b"), toleration("a")] }],
  [pod, { "metadata.labels.a": "b" }],
  [job, { "spec.template.spec.containers.0.image": "web:2" }],
  [job, { "spec.completions": 2 }],
  [job, { "spec.completionMode": "Indexed" }],
  [job, {
    "spec.podFailurePolicy.rules": [{
      action: "Ignore",
      onPodConditions: [{ type: "A", status: "True" }],
    }],
  }],
  [job, { "spec.parallelism": 2, "spec.backoffLimit": 1 }],
  [indexedJob, { "spec.backoffLimitPerIndex": 1 }],
  [indexedJob, { "spec.completions": 2, "spec.parallelism": 2 }],
  ...apps.flatMap((app) => [
    [app, { "spec.selector.matchLabels.app": "b", "spec.template.metadata.labels.app": "b" }],
    [app, { "spec.template.spec.containers.0.image": "web:2" }],
  ]),
  [statefulSet, { "spec.serviceName": "b" }],
  [statefulSet, { "spec.podManagementPolicy": "Parallel" }],
  [statefulSet, { "spec.volumeClaimTemplates": [{ metadata: { name: "a" }, spec: storage }] }],
  ...["ConfigMap", "Secret"].flatMap((kind) => [
    [config(kind, true), { "data.a": "Yg==" }],
    [config(kind, true), { immutable: false }],
    [config(kind, true), { "metadata.labels.a": "b" }],
    [config(kind, false), { "data.a": "Yg==", immutable: true }],
  ]),
  [config("ConfigMap", true), { "binaryData.b": "Yg==" }],
  [config("Secret", true), { "stringData.b": "b" }],
  [config("Secret", false), { type: "example.com/token" }],
  [service, { "spec.clusterIP": "None" }],
  [setIn(service, ["spec", "clusterIP"], "None"), { "spec.clusterIP": undefined }],
  [service, { "spec.ports.0.port": 81 }],
  [claim, { "spec.accessModes": ["ReadWriteMany"] }],
  [claim, { "spec.selector.matchLabels.a": "b" }],
  [claim, { "spec.storageClassName": "b" }],
  [claim, { "spec.volumeMode": "Block" }],
  [object(`${RBAC}/v1`, "RoleBinding", "a", { roleRef }), { "roleRef.name": "b" }],
  [object(`${RBAC}/v1`, "ClusterRoleBinding", "a", { roleRef }), { "roleRef.name": "b" }],
  [storageClass, { "parameters.a": "b" }],
  [storageClass, { provisioner: "b" }],
  [storageClass, { reclaimPolicy: "Retain" }],
  [storageClass, { volumeBindingMode: "WaitForFirstConsumer" }],
  [storageClass, { allowVolumeExpansion: true }],
  [priorityClass, { value: 2 }],
  [priorityClass, { preemptionPolicy: "Never" }],
];

const CASES = UPDATES.map(([base, update], i) => {
  const name = `case-${i}-of-${base.kind.toLowerCase()}`;
  const before = setIn(base, ["metadata", "name"], name);
  const pathOf = (field) => field.split(".").map((step) => /^\d/.test(step) ? Number(step) : step);
  const after = Object.entries(update).reduce(
    (old, [field, value]) => setIn(old, pathOf(field), value),
    before,
  );
  const fields = immutableChanges(newItem(before, NOWHERE), newItem(after, NOWHERE)).map(
    formatPath,
  );
  return { name, before, after, fields, update };
});

Deno.test("every field of the table has a case", () => {
  for (const { kinds, fields } of IMMUTABLE) {
    for (const [kind, field] of kinds.flatMap((kind) => fields.map((field) => [kind, field]))) {
      const covers = (each) =>
        each.before.kind === kind.split(".")[0] &&
        each.fields.some((path) => path.startsWith(field));
      assert.ok(CASES.some(covers), `${kind} ${field}`);
    }
  }
});

testWith(
  CLUSTER_PROGRAMS,
  "the API server refuses just the updates that diff warns of",
  async () => {
    // This plugin adds tolerations, which kubectl's own merge would then try to take away.
    await using cluster = await startCluster({
      serverArgs: ["--disable-admission-plugins=DefaultTolerationSeconds"],
    });
    const apply = (objects, ...flags) =>
      cluster.tryKubectl(["apply", "--filename=-", "--output=name", ...flags], {
        stdin: stream(...objects),
      });
    await cluster.kubectl(["create", "namespace", "ci"]);

    // Each new version is valid in itself, so it can be refused only for being an update.
    const fresh = await apply(CASES.map(({ after }) => after), "--dry-run=server");
    assert.equal(fresh.code, 0, fresh.stderr);
    const created = await apply(CASES.map(({ before }) => before));
    assert.equal(created.code, 0, created.stderr);

    const { stdout } = await apply(CASES.map(({ after }) => after));
    const wrong = CASES.filter(({ name, fields }) =>
      stdout.includes(`/${name}\n`) === fields.length > 0
    );
    assert.deepEqual(wrong.map(({ name, update, fields }) => ({ name, update, fields })), []);
  },
);
