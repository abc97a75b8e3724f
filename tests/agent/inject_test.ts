import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  agent,
  APP,
  assertRefused,
  GROUP,
  injected,
  names,
  podOf,
  RECORD,
  render,
  sidecarOf,
  STUB,
  workload,
} from "./fixtures.ts";

const stubbed = (stub, more?) => workload({ containers: [APP, { ...STUB, ...stub }], ...more });
const listening = (port) => workload({ containers: [{ ...APP, ports: [port] }] });

Deno.test("pods that finish get a native sidecar, after the Agent's init containers", async () => {
  const source = agent({ initContainers: [{ name: "fetch", image: "fetch:1" }] });
  for (
    const [more, nativeSidecar, isNative] of [
      [{ kind: "CronJob" }, "auto", true],
      [{ kind: "Pod", restartPolicy: "OnFailure" }, "auto", true],
      [{ kind: "Pod" }, "auto", false],
      [{}, "always", true],
      [{ kind: "Job" }, "never", false],
    ]
  ) {
    const object = await injected(source, workload(more), { nativeSidecar });
    assert.deepEqual(names(podOf(object).spec.initContainers), [
      "fetch",
      ...isNative ? [STUB.name] : [],
    ]);
    assert.equal(sidecarOf(object).restartPolicy, isNative ? "Always" : undefined);
  }
});

Deno.test("a stub stays where it is", async () => {
  const object = await injected(agent(), workload({ initContainers: [STUB, { name: "later" }] }));
  assert.deepEqual(names(podOf(object).spec.initContainers), [STUB.name, "later"]);
  assert.equal(sidecarOf(object).restartPolicy, "Always");

  const items = [agent(), stubbed({}, { kind: "Job" })];
  await assertRefused(items, "agent/blocks-completion", "Job shop/web", "initContainers");
  const { one, warnings } = await render(items, { nativeSidecar: "never" });
  assert.deepEqual(names(podOf(one("Job")).spec.containers), ["app", STUB.name]);
  assert.equal(sidecarOf(one("Job")).restartPolicy, undefined);
  assertMentions(warnings, "Job shop/web", "cannot finish", "initContainers");
});

Deno.test("single fields are filled whole, and only where unset", async () => {
  const source = agent({
    command: ["agent"],
    args: ["-v"],
    resources: { limits: { cpu: 1, memory: "1Gi" }, requests: { cpu: "0.5" } },
    containerSecurityContext: { enabled: true },
  });
  const resources = { limits: { cpu: 2 }, requests: {} };
  const stub = { command: null, args: [], securityContext: {}, resources, tty: null };
  const sidecar = sidecarOf(await injected(source, stubbed(stub)));
  assert.deepEqual([sidecar.command, sidecar.args], [["agent"], ["-v"]]);
  assert.deepEqual([sidecar.securityContext, sidecar.tty], [{}, null]);
  assert.deepEqual(sidecar.resources, { limits: { cpu: 2 }, requests: { cpu: "0.5" } });
});

Deno.test("the stub's entries win, and the record holds just what was added", async () => {
  const source = agent({
    extraEnvVarsCM: "shared",
    extraEnvVarsSecret: "shared",
    extraVolumeMounts: [{ name: "a", mountPath: "/a" }, { name: "b", mountPath: "/b" }],
    image: { pullSecrets: ["mine", "mirror"] },
  });
  const stub = {
    image: "auto",
    env: [{ name: "NODE_NAME", value: "n" }],
    envFrom: [{ prefix: "X_", configMapRef: { name: "shared" } }],
    ports: [{ name: "server", containerPort: 8080 }],
    volumeMounts: [{ name: "a", mountPath: "/etc/aperture/aperture-agent/config" }],
  };
  const pod = { imagePullSecrets: [{ name: "mine" }], volumes: [{ name: "a" }, { name: "b" }] };
  const object = await injected(source, stubbed(stub, pod));
  assert.equal(
    object.metadata.annotations[RECORD].replace(/"digest":"[\da-f]{12}",/, ""),
    JSON.stringify({
      auto: true,
      env: [
        "APERTURE_AGENT_AGENT_INFO_AGENT_GROUP",
        "APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_POD_NAME",
        "APERTURE_AGENT_SERVICE_DISCOVERY_KUBERNETES_ENABLED",
      ],
      envFrom: ["secret/shared"],
      fields: ["image", "imagePullPolicy", "livenessProbe", "readinessProbe"],
      imagePullSecrets: ["mirror"],
      names: ["shared", "aperture-agent"],
      ports: ["dist-cache", "memberlist", "otel-debug", "otel-health", "otel-pprof", "otel-zpages"],
      volumeMounts: ["/b"],
      volumes: ["aperture-agent-config"],
    }),
  );
  assert.deepEqual(sidecarOf(object).envFrom, [...stub.envFrom, { secretRef: { name: "shared" } }]);
});

Deno.test("each workload has its own agent group", async () => {
  const items = ["a", "", "b"].map((group, i) =>
    workload({ metadata: { name: `web-${i}` }, annotations: { [GROUP]: group } })
  );
  const { all } = await render([agent(), ...items]);
  assert.deepEqual(all("Deployment").map((d) => sidecarOf(d).env[1].value), ["a", "default", "b"]);
});

Deno.test("a security default yields to the pod, and what the Agent says does not", async () => {
  const secured = (fields) => agent({ containerSecurityContext: { enabled: true, ...fields } });
  const nonRoot = { runAsUser: 2000, runAsNonRoot: true };
  for (
    const [fields, securityContext, expected] of [
      [{}, undefined, { runAsUser: 1001, runAsNonRoot: false }],
      [{}, { runAsNonRoot: true }, { runAsUser: 1001 }],
      [{}, nonRoot, {}],
      [{}, { runAsUser: "${UID}" }, { runAsNonRoot: false }],
      [{ runAsUser: 7, runAsNonRoot: false }, nonRoot, { runAsUser: 7, runAsNonRoot: false }],
      [{ runAsNonRoot: true }, { runAsUser: 0 }, { runAsUser: 1001, runAsNonRoot: true }],
    ]
  ) {
    const plain = workload({ metadata: { name: "plain" } });
    const { one } = await render([secured(fields), plain, workload({ securityContext })]);
    assert.deepEqual(sidecarOf(one("Deployment", "web")).securityContext, {
      ...expected,
      readOnlyRootFilesystem: false,
    });
  }
  const items = [secured({ runAsUser: 0 }), workload({ securityContext: nonRoot })];
  await assertRefused(items, "agent/invalid-pod", "runAsUser: 0");
});

for (
  const [about, object, ...words] of [
    ["a renumbered port", stubbed({ ports: [{ name: "server", containerPort: 81 }] }), "8080"],
    ["a renamed port", stubbed({ ports: [{ name: "http", containerPort: 8080 }] }), '"server"'],
    ["two stubs", stubbed({}, { initContainers: [STUB] }), "initContainers[0]", "second"],
    ["a reserved group", workload({ annotations: { [GROUP]: "aperture-cloud" } }), "reserved"],
    ["a map for env", stubbed({ env: { A: "b" } }), "containers[1].env", "a list"],
    ["a list for resources", stubbed({ resources: [] }), "containers[1].resources", "a map"],
    ["a map for containers", workload({ containers: APP }), "spec.containers", "a list"],
    ["a null container", workload({ containers: [null] }), "containers[0]", "a map"],
    ["a map for volumes", workload({ volumes: {} }), "spec.volumes", "a list"],
    ["a quoted port", listening({ containerPort: "8080" }), "containerPort", "a number"],
    ["a list for a template", { ...workload(), spec: { template: [1] } }, "spec.template", "a map"],
    [
      "the name of the Agent's init container",
      workload({ containers: [{ name: "init" }] }),
      "also",
    ],
  ]
) {
  Deno.test(`refuses a workload with ${about}`, async () => {
    const { errors } = await render([agent({ initContainers: [{ name: "init" }] }), object]);
    assertMentions(errors, "Deployment shop/web", ...words);
  });
}
