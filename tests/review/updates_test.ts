// What diff says will roll or be refused, held against a real API server and its controllers.
import assert from "node:assert/strict";
import { setIn } from "../../src/data/path.ts";
import { newItem, NOWHERE } from "../../src/engine/item.ts";
import { diffRenders } from "../../src/review/diff.ts";
import { IMMUTABLE } from "../../src/review/effects/immutable.ts";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.ts";
import { testWith } from "../support/process.ts";
import { object, stream, workload } from "./support.ts";
import RECORDED from "./updates.json" with { type: "json" };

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
const wrappedSecret = { ...config("Secret", true), data: { a: "YWJj\nZGVm", b: "Yg==" } };
const apps = ["Deployment", "ReplicaSet", "DaemonSet", "StatefulSet"].map((kind) =>
  workload(kind, "a")
);

const [deployment, , daemonSet] = apps;
const volume = object("v1", "PersistentVolume", "a", {
  spec: { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" } },
});
const onNode = (name) => ({
  nodeSelectorTerms: [{ matchExpressions: [{ key: "a", operator: "In", values: [name] }] }],
});
const crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "as.example.com", {
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { plural: "as", kind: "A" },
    versions: [
      { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } },
    ],
  },
});
const driver = object("storage.k8s.io/v1", "CSIDriver", "a", { spec: {} });
const POD = "spec.template.spec";
const MAIN = `${POD}.containers.0`;

function updated(object, fields) {
  const toPath = (field) => field.split(".").map((step) => /^\d/.test(step) ? Number(step) : step);
  return Object.entries(fields).reduce(
    (old, [key, value]) => setIn(old, toPath(key), value),
    object,
  );
}

/** What a pod template has, and then the same spelled out as the server would store it. */
const TERSE = {
  [`${POD}.volumes`]: [{ name: "a" }, { name: "b", secret: { secretName: "b" } }],
  [`${POD}.serviceAccountName`]: "a",
  [`${MAIN}.ports`]: [{ containerPort: 80 }],
  [`${MAIN}.livenessProbe.httpGet.port`]: 80,
  [`${MAIN}.env`]: [{ name: "A" }, {
    name: "B",
    valueFrom: { fieldRef: { fieldPath: "spec.nodeName" } },
  }],
  [`${MAIN}.resources.limits`]: { cpu: 0.5, memory: "1Gi" },
};
const SPELLED_OUT = {
  "spec.template.metadata.annotations": {},
  "spec.template.metadata.creationTimestamp": null,
  [`${POD}.volumes.0.emptyDir`]: {},
  [`${POD}.volumes.1.secret.defaultMode`]: 420,
  [`${POD}.serviceAccount`]: "a",
  [`${POD}.dnsPolicy`]: "ClusterFirst",
  [`${POD}.hostNetwork`]: false,
  [`${POD}.nodeSelector`]: {},
  [`${POD}.priorityClassName`]: "",
  [`${POD}.schedulerName`]: "default-scheduler",
  [`${POD}.securityContext`]: {},
  [`${POD}.terminationGracePeriodSeconds`]: 30,
  [`${POD}.tolerations`]: [],
  [`${MAIN}.ports.0.protocol`]: "TCP",
  [`${MAIN}.livenessProbe`]: {
    httpGet: { port: 80, path: "/", scheme: "HTTP" },
    initialDelaySeconds: 0,
    timeoutSeconds: 1,
    periodSeconds: 10,
    successThreshold: 1,
    failureThreshold: 3,
  },
  [`${MAIN}.env.0.value`]: "",
  [`${MAIN}.env.1.valueFrom.fieldRef.apiVersion`]: "v1",
  [`${MAIN}.imagePullPolicy`]: "IfNotPresent",
  [`${MAIN}.resources`]: { limits: { cpu: "500m", memory: "1024Mi" }, requests: {} },
  [`${MAIN}.terminationMessagePath`]: "/dev/termination-log",
  [`${MAIN}.terminationMessagePolicy`]: "File",
};

/** An object, the fields of one update to it, and "may" where the manifests cannot tell. */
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
  [priorityClass, { preemptionPolicy: "PreemptLowerPriority" }],
  [storageClass, { reclaimPolicy: "Delete", volumeBindingMode: "Immediate" }],

  ...[deployment, statefulSet, daemonSet, job].flatMap((app) => [
    [updated(app, TERSE), SPELLED_OUT],
    [updated(app, TERSE), { [`${MAIN}.resources.limits.memory`]: "1073741824" }],
    [app, { [`${POD}.affinity`]: {} }],
    [app, { [`${MAIN}.securityContext`]: {} }],
    [app, { [`${MAIN}.imagePullPolicy`]: "Always" }],
    [app, { [`${POD}.enableServiceLinks`]: true }],
    [app, { "spec.template.metadata.annotations.a": "" }],
  ]),
  [updated(deployment, { [`${MAIN}.image`]: "a:5000/web" }), {
    [`${MAIN}.imagePullPolicy`]: "Always",
  }],
  [deployment, { [`${POD}.restartPolicy`]: "Always" }],
  [deployment, { "spec.replicas": 0, [`${MAIN}.image`]: "web:2" }],
  [updated(deployment, { "spec.paused": true }), { "spec.paused": false }, "may"],
  [updated(statefulSet, { "spec.replicas": 2 }), {
    "spec.updateStrategy.rollingUpdate.partition": 1,
    [`${MAIN}.image`]: "web:2",
  }],
  [statefulSet, { "spec.podManagementPolicy": "OrderedReady" }],
  [
    updated(statefulSet, {
      "spec.volumeClaimTemplates": [{ metadata: { name: "a" }, spec: storage }],
    }),
    {
      "spec.volumeClaimTemplates.0.apiVersion": "v1",
      "spec.volumeClaimTemplates.0.kind": "PersistentVolumeClaim",
      "spec.volumeClaimTemplates.0.spec.volumeMode": "Filesystem",
      "spec.volumeClaimTemplates.0.spec.resources.requests.storage": "1024Mi",
    },
  ],
  [deployment, { "spec.strategy.type": "Recreate" }, "may"],
  [statefulSet, { "spec.updateStrategy.type": "OnDelete" }, "may"],
  [daemonSet, { "spec.updateStrategy.type": "OnDelete", [`${MAIN}.image`]: "web:2" }],

  [pod, { "spec.enableServiceLinks": true, "spec.priority": 0, "spec.restartPolicy": "Always" }],
  [updated(pod, { "spec.containers.0.resources.limits.cpu": 1 }), {
    "spec.containers.0.resources.requests.cpu": "1000m",
  }],
  [updated(pod, { "spec.containers.0.imagePullPolicy": "IfNotPresent" }), {
    "spec.containers.0.image": "web:latest",
  }],
  [updated(pod, { "spec.activeDeadlineSeconds": 5 }), { "spec.activeDeadlineSeconds": undefined }],
  [updated(pod, { "spec.nodeSelector.a": "a" }), { "spec.nodeSelector.a": "b" }],
  [pod, {
    "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution": onNode("a"),
  }, "may"],
  [pod, { "spec.serviceAccount": "a", "spec.serviceAccountName": "a" }],
  [pod, { "spec.serviceAccountName": "default" }, "may"],
  [job, { "spec.completionMode": "NonIndexed" }],
  [updated(job, { "spec.completions": undefined }), { "spec.completions": 1 }],
  [job, { "spec.managedBy": "example.com/queue" }],
  [job, { [`${POD}.tolerations`]: [toleration("a")], [`${POD}.schedulingGates`]: [{ name: "a" }] }],
  [job, { [`${POD}.nodeSelector.a`]: "a" }],
  [updated(job, { "spec.suspend": true }), { [`${MAIN}.image`]: "web:2" }],
  [
    updated(job, {
      "spec.manualSelector": true,
      "spec.selector.matchLabels.a": "a",
      "spec.template.metadata.labels": { a: "a", b: "b" },
    }),
    {
      "spec.selector.matchLabels.b": "b",
    },
  ],

  [config("Secret", true), { type: "Opaque", data: undefined, "stringData.a": "a" }],
  [config("Secret", true), { "data.a": "YQ\n==" }],
  [wrappedSecret, { "data.b": undefined, "stringData.b": "b" }],
  [config("ConfigMap", true), { binaryData: {} }],
  [updated(config("Secret", true), { data: undefined }), { data: {} }],
  [storageClass, { parameters: {} }],
  [config("ConfigMap", true), { "data.b": "" }],
  [service, { "spec.clusterIP": "10.0.0.9" }, "may"],
  [updated(service, { "spec.clusterIP": "None" }), {
    "spec.clusterIP": undefined,
    "spec.type": "NodePort",
  }],
  [updated(service, { "spec.type": "ExternalName", "spec.externalName": "a" }), {
    "spec": { ...service.spec, clusterIP: "None" },
  }],
  [updated(service, { "spec.type": "LoadBalancer" }), { "spec.loadBalancerClass": "a" }],
  [claim, { "spec.volumeMode": "Filesystem", "spec.resources.requests.storage": "1073741824" }],
  [claim, { "spec.resources.requests.storage": "2Gi" }, "may"],
  [claim, { "spec.resources.limits.storage": "2Gi" }],
  [claim, { "spec.dataSourceRef": { kind: "PersistentVolumeClaim", name: "b" } }],
  [updated(claim, { "spec.storageClassName": "" }), { "spec.storageClassName": "b" }],
  [updated(claim, { "spec.volumeName": "a" }), { "spec.volumeName": "b" }],
  [updated(volume, { "spec.hostPath.path": "/a" }), { "spec.hostPath.path": "/b" }],
  [updated(volume, { "spec.hostPath.path": "/a" }), { "spec.volumeMode": "Block" }],
  [updated(volume, { "spec.hostPath.path": "/a" }), { "spec.nodeAffinity.required": onNode("a") }],
  [updated(volume, { "spec.nfs": { server: "a", path: "/a" } }), { "spec.nfs.server": "b" }],
  [updated(volume, { "spec.csi": { driver: "a", volumeHandle: "a" } }), { "spec.csi.driver": "b" }],
  ...[{ "spec.local.path": "/b" }, { "spec.nodeAffinity.required": onNode("b") }].map((update) => [
    updated(volume, { "spec.local.path": "/a", "spec.nodeAffinity.required": onNode("a") }),
    update,
  ]),
  [driver, { "spec.attachRequired": false }],
  [driver, { "spec.volumeLifecycleModes": ["Ephemeral"] }],
  [driver, { "spec.attachRequired": true, "spec.volumeLifecycleModes": ["Persistent"] }],
  [object(`${RBAC}/v1`, "RoleBinding", "a", { roleRef }), { "roleRef.apiGroup": "" }],
  [object("networking.k8s.io/v1", "IngressClass", "a", { spec: { controller: "a.io/a" } }), {
    "spec.controller": "a.io/b",
  }],
  [object("node.k8s.io/v1", "RuntimeClass", "a", { handler: "a" }), { handler: "b" }],
  [object("discovery.k8s.io/v1", "EndpointSlice", "a", { addressType: "IPv4" }), {
    addressType: "IPv6",
  }],
  [object("v1", "ResourceQuota", "a", { spec: {} }), { "spec.scopes": ["Terminating"] }],
  [crd, { "spec.scope": "Cluster" }],
];

/** Those of updates.json that depend on what has happened in the cluster since. */
const UNCERTAIN = ["pod-gated-nodeselector", "job-suspended-nodeselector", "pvc-class-first-set"];

const CASES = [
  ...RECORDED.map((each) => ({ ...each, isUncertain: UNCERTAIN.includes(each.name) })),
  ...UPDATES.map(([base, update, may], i) => {
    const name = base === crd ? crd.metadata.name : `case-${i}-of-${base.kind.toLowerCase()}`;
    // Controllers would adopt each other's Pods if the labels were the same.
    const own = JSON.parse(JSON.stringify(base).replaceAll('"app":"a"', `"app":"${name}"`));
    const old = setIn(own, ["metadata", "name"], name);
    return { name, old, new: updated(old, update), update, isUncertain: may !== undefined };
  }),
].map((each) => {
  const [change] = diffRenders([newItem(each.old, NOWHERE)], [newItem(each.new, NOWHERE)]).changes;
  return { ...each, rolls: change.rolls, refusal: change.refusal };
});

Deno.test("every field of the table has a case, and only the uncertain ones get a may", () => {
  const reported = CASES.flatMap(({ old, refusal }) =>
    refusal.fields.map((field) => `${old.kind} ${field}`)
  );
  const missing = IMMUTABLE
    .flatMap(({ kinds, fields }) =>
      kinds.flatMap((kind) => fields.map((field) => `${kind.split(".")[0]} ${field}`))
    )
    .filter((field) =>
      !field.endsWith(".image") && !reported.some((path) => path.startsWith(field))
    );
  assert.deepEqual(missing, []);
  const wrong = CASES.filter(({ rolls, refusal, isUncertain }) =>
    [rolls, refusal.verdict].includes("may") !== isUncertain
  );
  assert.deepEqual(wrong.map(({ name, update }) => [name, update]), []);
});

/** kubectl knows these kinds without the server's schemas, which take it long to read. */
const APPLY = ["apply", "--openapi-patch=false"];

/** Polls until `check` gives an empty list, and gives the last one that it saw. */
async function settled(check) {
  for (let tries = 0;; tries++) {
    const pending = await check();
    if (pending.length === 0 || tries === 100) return pending;
    await new Promise((resolve) => setTimeout(resolve, 300));
  }
}

testWith(
  [...CLUSTER_PROGRAMS, "kube-controller-manager"],
  "a cluster refuses and rolls just what diff says it will",
  async () => {
    // The first adds tolerations, which kubectl's merge would take away. The second taints the Node.
    await using cluster = await startCluster({
      serverArgs: ["--disable-admission-plugins=DefaultTolerationSeconds,TaintNodesByCondition"],
      controllers: ["deployment", "replicaset", "statefulset", "daemonset"],
    });
    const send = (args, objects) =>
      cluster.tryKubectl([...args, "--validate=false", "--filename=-", "--output=name"], {
        stdin: stream(...objects),
      });
    const mustSend = async (args, objects) => {
      const { code, stderr } = await send(args, objects);
      assert.equal(code, 0, stderr);
    };
    const list = async (kinds) =>
      JSON.parse(await cluster.kubectl(["get", kinds, "--all-namespaces", "--output=json"])).items;
    const summarize = ({ name, update, rolls, refusal }) => ({ name, update, rolls, refusal });

    await mustSend(APPLY, [
      ...["ci", "dt"].map((name) => object("v1", "Namespace", name)),
      object("v1", "Node", "a"),
    ]);
    // Each new version is valid in itself, so it can be refused only for being an update.
    await mustSend([...APPLY, "--dry-run=server"], CASES.map((each) => each.new));
    await mustSend(APPLY, CASES.map(({ old }) => old));

    /** Does a kubelet's part. Gives the workloads that their controllers have yet to catch up with. */
    async function runPods() {
      const status = { phase: "Running", conditions: [{ type: "Ready", status: "True" }] };
      const waiting = (await list("pods")).filter(({ metadata, status }) =>
        metadata.ownerReferences?.[0].kind === "StatefulSet" && status.phase !== "Running"
      );
      if (waiting.length > 0) {
        await send(["replace", "--subresource=status"], waiting.map((pod) => ({ ...pod, status })));
      }
      return (await list("deployments,statefulsets,daemonsets"))
        .filter(({ kind, metadata, spec, status }) =>
          status.observedGeneration !== metadata.generation || (!spec.paused &&
            (status.readyReplicas ?? (kind === "StatefulSet" ? 0 : status.replicas) ??
                status.currentNumberScheduled ?? 0) < (spec.replicas ?? 1))
        )
        .map(({ metadata }) => metadata.name);
    }
    const revisions = async () =>
      new Set((await list("pods")).flatMap(({ metadata: { generateName, labels = {} } }) => {
        const hash = labels["pod-template-hash"] ?? labels["controller-revision-hash"];
        return hash ? `${generateName} ${hash}` : [];
      }));
    assert.deepEqual(await settled(runPods), []);
    const earlier = await revisions();

    const { stdout } = await send(APPLY, CASES.map((each) => each.new));
    const isAccepted = ({ name }) => stdout.includes(`/${name}\n`);
    const misjudged = CASES.filter((each) =>
      each.refusal.verdict === (isAccepted(each) ? "yes" : "no") ||
      (each.accepted ?? isAccepted(each)) !== isAccepted(each)
    );
    assert.deepEqual(misjudged.map(summarize), []);

    assert.deepEqual(await settled(runPods), []);
    const wrong = await settled(async () => {
      const fresh = [...(await revisions()).difference(earlier)];
      return CASES.filter(({ name, rolls, rolled }) => {
        const hasRolled = fresh.some((revision) => revision.startsWith(`${name}-`));
        return rolls === (hasRolled ? "no" : "yes") || (rolled ?? hasRolled) !== hasRolled;
      });
    });
    assert.deepEqual(wrong.map(summarize), []);

    // Unlike kubectl's own merge, a server-side apply keeps the `rollingUpdate` that was filled in.
    const filled = workload("Deployment", "filled", {}, { replicas: 0 });
    await mustSend(["apply", "--server-side"], [filled]);
    const recreating = updated(filled, { "spec.strategy.type": "Recreate" });
    const { stderr } = await send(["apply", "--server-side"], [recreating]);
    assert.match(stderr, /spec\.strategy\.rollingUpdate: Forbidden/);
  },
);
