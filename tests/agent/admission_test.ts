// The API server judges each case: an error if it refuses an injected pod, and none if it does not.
import assert from "node:assert/strict";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.ts";
import { testWith } from "../support/process.ts";
import { assertMentions, run } from "../support/run.ts";
import {
  agent,
  APP,
  assertAccepted,
  assertRefused,
  LOCAL_CONFIG,
  podOf,
  render,
  sidecarOf,
  STUB,
  workload,
} from "./fixtures.ts";

const ENFORCE = "pod-security.kubernetes.io/enforce";
const LOCKED = { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } };
const SECCOMP = { seccompProfile: { type: "RuntimeDefault" } };

const secured = (fields) => ({ containerSecurityContext: { enabled: true, ...fields } });
const restricted = (agent, rest = {}) => ({
  labels: { [ENFORCE]: "restricted" },
  pod: {
    securityContext: { runAsNonRoot: true, ...SECCOMP },
    containers: [{ ...APP, securityContext: LOCKED }],
  },
  agent,
  ...rest,
});
const baseline = (agent, pod?) => ({ labels: { [ENFORCE]: "baseline" }, agent, pod });
const compliant = (fields = {}) => secured({ ...LOCKED, runAsNonRoot: true, ...fields });

const memory = (request, limit?) => ({
  resources: { requests: request && { memory: request }, limits: limit && { memory: limit } },
});
const app = (request, limit?) => ({ containers: [{ ...APP, ...memory(request, limit) }] });
const quota = (hard, rest = {}) => ({ kind: "ResourceQuota", spec: { hard, ...rest } });
const range = (type, bounds) => ({
  kind: "LimitRange",
  spec: {
    limits: [{
      type,
      ...Object.fromEntries(Object.entries(bounds).map(([key, memory]) => [key, { memory }])),
    }],
  },
});
const metered = (agent, ...policies) => ({ agent, policies, pod: app("200Mi", "200Mi") });
const INIT = { name: "fetch", image: "fetch:1" };
const stubbed = (fields) => ({ containers: [APP, { ...STUB, image: "agent:1", ...fields }] });
const withStub = (securityContext) => baseline({}, stubbed({ securityContext }));

/** By the code of the error. Without the agent, each of these pods is admitted. */
const CASES = {
  "agent/pod-security": {
    "restricted, and no security context": restricted({}),
    "restricted, and only the operator's fields": restricted(secured({ runAsNonRoot: true })),
    "restricted, and runAsNonRoot turned off": restricted(
      secured({ ...LOCKED, runAsNonRoot: false }),
    ),
    "restricted, as root": restricted(compliant({ runAsUser: 0 })),
    "restricted, with a capability": restricted(
      compliant({ capabilities: { drop: ["ALL"], add: ["CHOWN"] } }),
    ),
    "restricted, with seccomp on the app alone": restricted(compliant(), {
      pod: {
        containers: [{ ...APP, securityContext: { ...LOCKED, ...SECCOMP, runAsNonRoot: true } }],
      },
    }),
    "restricted, with an NFS volume": restricted({
      ...compliant(),
      extraVolumes: [{ name: "v", nfs: { server: "nfs", path: "/" } }],
    }),
    "restricted, with the Agent's init container": restricted({
      ...compliant(),
      initContainers: [INIT],
    }),
    "baseline, with a hostPath": baseline({
      extraVolumes: [{ name: "v", hostPath: { path: "/v" } }],
    }),
    "baseline, with NET_ADMIN": baseline(secured({ capabilities: { add: ["NET_ADMIN"] } })),
    "baseline, unconfined": baseline(secured({ seccompProfile: { type: "Unconfined" } })),
    "baseline, with a probe of another host": baseline({
      customLivenessProbe: { tcpSocket: { host: "example.com", port: 80 } },
    }),
    "baseline, with a hostPort": baseline({
      initContainers: [{ ...INIT, ports: [{ containerPort: 1, hostPort: 1 }] }],
    }),
    "baseline, with a privileged stub": withStub({ privileged: true }),
    "baseline, with an SELinux user": withStub({ seLinuxOptions: { user: "root" } }),
    "baseline, without AppArmor": withStub({ appArmorProfile: { type: "Unconfined" } }),
  },
  "agent/quota": {
    "a quota on limits": metered({}, quota({ "limits.memory": "8Gi" })),
    "a quota on requests": metered({}, quota({ memory: "8Gi" })),
    "a quota that one pod overruns": metered(
      memory("100Mi"),
      quota({ "requests.memory": "299Mi" }),
    ),
    "a quota that the replicas overrun": {
      ...metered(memory("100Mi"), quota({ memory: "800Mi" })),
      replicas: 3,
    },
    "a quota that a default overruns": metered(
      {},
      quota({ memory: "299Mi" }),
      range("Container", { default: "100Mi" }),
    ),
    "a quota whose scope the pod enters": {
      agent: memory("1Mi"),
      policies: [quota({ pods: "0" }, { scopes: ["NotBestEffort"] })],
    },
    "a quota for pods of no priority class": metered(
      {},
      quota({ memory: "8Gi" }, {
        scopeSelector: {
          matchExpressions: [{ scopeName: "PriorityClass", operator: "NotIn", values: ["high"] }],
        },
      }),
    ),
  },
  "agent/limit-range": {
    "above a container's max": metered(memory("1Mi", "1Gi"), range("Container", { max: "512Mi" })),
    "below a container's min": metered(memory("1Mi"), range("Container", { min: "64Mi" })),
    "above the ratio": metered(
      memory("10Mi", "21Mi"),
      range("Container", { maxLimitRequestRatio: "2" }),
    ),
    "with no ratio to take": metered({}, range("Container", { maxLimitRequestRatio: "2" })),
    "above the pod's max": metered(memory("100Mi", "100Mi"), range("Pod", { max: "299Mi" })),
  },
  "agent/invalid-pod": {
    "above the pod's request": {
      agent: memory("1Mi"),
      pod: { ...app("256Mi"), ...memory("256Mi") },
    },
    "above the pod's limit, in sum": {
      agent: memory("1Mi"),
      pod: { ...app("256Mi"), ...memory(null, "256Mi") },
    },
    "above the pod's limit, alone": { agent: memory("1Mi", "1Gi"), pod: memory("256Mi", "256Mi") },
    "above the pod's request, as a native sidecar": {
      agent: memory(null, "1Mi"),
      pod: { ...app("256Mi"), ...memory("256Mi"), restartPolicy: "Never" },
    },
    "above the pod's request, by a default": {
      pod: { ...app("256Mi", "256Mi"), ...memory(null, "1Gi") },
      policies: [range("Container", { defaultRequest: "1Mi" })],
    },
    "a request above the default limit": metered(
      memory("1Gi"),
      range("Container", { default: "512Mi" }),
    ),
    "a request above the stub's limit": { agent: memory("1Gi"), pod: stubbed(memory(null, "1Mi")) },
    "a mount of no volume": {
      agent: { extraVolumeMounts: [{ name: "data", mountPath: "/data" }] },
    },
    "a liveness probe that must pass twice": { agent: { livenessProbe: { successThreshold: 2 } } },
    "two mounts at one path": {
      agent: { extraVolumeMounts: ["a", "b"].map((name) => ({ name, mountPath: "/data" })) },
      pod: { volumes: ["a", "b"].map((name) => ({ name, emptyDir: {} })) },
    },
    "a probe that does nothing": { agent: { customReadinessProbe: { periodSeconds: 5 } } },
    "a capability that escalates": {
      agent: secured({ allowPrivilegeEscalation: false, capabilities: { add: ["CAP_SYS_ADMIN"] } }),
    },
  },
  "": {
    "restricted, and all that it needs": restricted(compliant(SECCOMP)),
    "restricted, with the pod's runAsNonRoot": restricted(secured(LOCKED)),
    "restricted, with the pod's seccomp profile": restricted(compliant()),
    "restricted, as of a version with fewer rules": restricted(
      secured({ allowPrivilegeEscalation: false, runAsNonRoot: true }),
      { labels: { [ENFORCE]: "restricted", [`${ENFORCE}-version`]: "v1.21" } },
    ),
    "restricted, but only audited": restricted({}, {
      labels: { "pod-security.kubernetes.io/audit": "restricted" },
    }),
    "baseline": baseline(secured({ runAsUser: 0, capabilities: { add: ["CHOWN"] } })),
    "a quota that is just enough": {
      ...metered(memory(null, "100Mi"), quota({ memory: "900Mi" })),
      replicas: 3,
    },
    "a quota that a default serves": metered(
      {},
      quota({ "limits.memory": "8Gi" }),
      range("Container", { max: "1Gi" }),
    ),
    "a quota on something else": metered(
      {},
      quota({ pods: "1", "requests.ephemeral-storage": "1Gi" }),
    ),
    "a quota for other pods": metered({}, quota({ memory: "8Gi" }, { scopes: ["Terminating"] })),
    "a quota, and the pod's own resources": {
      pod: memory("1Gi", "1Gi"),
      policies: [quota({ "limits.memory": "1Gi" })],
    },
    "a quota, and an init container that ends": metered(
      { ...memory("100Mi"), initContainers: [{ ...INIT, ...memory("300Mi") }] },
      quota({ memory: "300Mi" }),
    ),
    "a min that gives the request": metered({}, range("Container", { min: "64Mi" })),
    "at the ratio": metered(
      memory("10Mi", "20Mi"),
      range("Container", { maxLimitRequestRatio: "2" }),
    ),
    "a pod's max, and no limit to add": metered({}, range("Pod", { max: "200Mi" })),
    "just within the pod's request": {
      agent: memory("56Mi"),
      pod: { ...app("200Mi"), ...memory("256Mi") },
    },
    "a mount of the pod's volume": {
      agent: { extraVolumeMounts: [{ name: "data", mountPath: "/data" }] },
      pod: { volumes: [{ name: "data", emptyDir: {} }] },
    },
  },
};

const CODES = Object.keys(CASES).filter(Boolean);

/** The Namespace and its policies, and then a Deployment. */
function manifests(name, { labels, policies = [], pod, replicas = 1 }) {
  const deployment = workload({ metadata: { namespace: name }, ...pod });
  return [
    {
      apiVersion: "v1",
      kind: "Namespace",
      metadata: { name, labels: { "aperture-injection": "enabled", ...labels } },
    },
    ...policies.map((policy) => ({
      apiVersion: "v1",
      metadata: { name: "policy", namespace: name },
      ...policy,
    })),
    { ...deployment, spec: { ...deployment.spec, replicas } },
  ];
}

/** The Pods that a Deployment's controller would create. */
function pods(deployment, change = (spec) => spec) {
  const { namespace } = deployment.metadata;
  return Array.from({ length: deployment.spec.replicas }, (_, i) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: `${namespace}-${i}`, namespace },
    spec: change(podOf(deployment).spec),
  }));
}

const withoutStub = (spec) => ({ ...spec, containers: spec.containers.slice(0, 1) });

testWith(
  [...CLUSTER_PROGRAMS, "kube-controller-manager"],
  "there is an error if and only if the API server refuses the injected pod",
  async (t) => {
    const cases = [];
    for (const [code, group] of Object.entries(CASES)) {
      for (const [title, input] of Object.entries(group)) {
        const plain = manifests(`plain-${cases.length}`, input);
        const sources = manifests(`injected-${cases.length}`, input);
        const items = [agent(input.agent), ...sources];
        const { errors } = await render(items);
        const { warnings, one } = await run("agent", items, { spec: { ignore: CODES } });
        assert.deepEqual(warnings, [], title);
        assert.ok(sidecarOf(one("Deployment")).ports, title);
        const policies = [plain, sources].flatMap((items) => items.slice(0, -1));
        const [before, after] = [pods(plain.at(-1), withoutStub), pods(one("Deployment"))];
        cases.push({ code, title, errors, policies, before, after });
      }
    }

    await using cluster = await startCluster({ controllers: ["resourcequota"] });
    const create = (items) =>
      cluster.tryKubectl(["create", "--validate=false", "--output=name", "--filename=-"], {
        stdin: JSON.stringify({ apiVersion: "v1", kind: "List", items }),
      });
    assert.equal((await create(cases.flatMap(({ policies }) => policies))).stderr, "");
    // A quota is enforced only once its controller has counted what is in use.
    await cluster.kubectl([
      "wait",
      "quota",
      "--all",
      "-A",
      "--for=jsonpath={.status.used}",
      "--timeout=2m",
    ]);
    const { stdout, stderr } = await create(
      cases.flatMap(({ before, after }) => [...before, ...after]),
    );
    const areAdmitted = (pods) =>
      pods.every(({ metadata }) => stdout.includes(`pod/${metadata.name}\n`));

    for (const { code, title, errors, before, after } of cases) {
      await t.step(title, () => {
        assert.ok(areAdmitted(before), stderr);
        assert.equal(areAdmitted(after), code === "");
        if (code === "") assert.deepEqual(errors, []);
        else assertMentions(errors, `[${code}]`);
      });
    }

    await t.step("a Windows pod is left as the API server takes it", async () => {
      const pod = workload({
        kind: "Pod",
        metadata: { namespace: "default" },
        os: { name: "windows" },
      });
      const { one, warnings } = await render([agent(secured({})), pod]);
      assertMentions(warnings, "not injected", "[agent/windows]");
      assert.equal((await create([one("Pod")])).stderr, "");
    });
  },
);

Deno.test("the error names what the agent lacks, and where it goes", () =>
  assertRefused(
    [agent(), ...manifests("shop", restricted({}))],
    "agent/pod-security",
    "Namespace shop",
    "allowPrivilegeEscalation: false",
    "drop: [ALL]",
    "containerSecurityContext",
  ));

Deno.test("a rule that the pod breaks without the agent is not the agent's doing", async () => {
  const cases = [restricted({}, { pod: {} }), { policies: [quota({ "limits.cpu": "1" })] }];
  for (const input of cases) await assertAccepted([agent(), ...manifests("shop", input)]);
});

Deno.test("a rule that is not applied refuses nothing", async () => {
  const [home, policy, deployment] = manifests("shop", metered({}, quota({ memory: "8Gi" })));
  policy.metadata.annotations = { [LOCAL_CONFIG]: "true" };
  await assertAccepted([agent(), home, policy, deployment]);
});

Deno.test("a quota counts every workload of its namespace, and no other's", async () => {
  const sources = manifests("shop", metered({}, quota({ memory: "450Mi" })));
  const withOtherIn = (namespace) => {
    const annotations = { "sidecar.fluxninja.com/injection": "false" };
    const other = workload({ metadata: { name: "db", namespace }, annotations, ...app("200Mi") });
    return [agent(memory("100Mi")), ...sources, other];
  };
  await assertRefused(withOtherIn("shop"), "agent/quota", "shop/policy", "500Mi", "450Mi");
  await assertAccepted(withOtherIn("other"));
});

Deno.test("Jobs may take turns at a quota, beside the pods that stay", async () => {
  const job = (kind, name) => workload({ kind, metadata: { name }, ...app("200Mi") });
  const within = (hard) => [
    agent(memory("100Mi")),
    ...manifests("shop", metered({}, quota({ memory: hard }))),
    ...[job("Job", "a"), job("Job", "b"), job("CronJob", "c")],
  ];
  await assertAccepted(within("600Mi"));
  await assertRefused(within("599Mi"), "agent/quota", "600Mi");
});

Deno.test("the pod of a CronJob must fit in a quota on its own", async () => {
  const policies = manifests("shop", { policies: [quota({ memory: "250Mi" })] }).slice(0, -1);
  const cronJob = workload({ kind: "CronJob", ...app("200Mi") });
  const items = [agent(memory("100Mi")), ...policies, cronJob];
  await assertRefused(items, "agent/quota", "CronJob shop/web", "one pod takes 300Mi");
});
