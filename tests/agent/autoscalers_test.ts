// An autoscaler needs a request on each container whose utilization it measures.
import { agent, APP, assertAccepted, assertRefused, STUB, workload } from "./fixtures.ts";

const REQUESTS = { resources: { requests: { cpu: "200m", memory: "1Gi" } } };
const app = { ...APP, ...REQUESTS };
const web = (pod = {}) => workload({ containers: [app], ...pod });

const object = (apiVersion, kind, spec, name = "web") => ({
  apiVersion,
  kind,
  metadata: { name, namespace: "shop" },
  spec,
});
const WEB = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
const hpa = (spec, version = "v2") =>
  object(`autoscaling/${version}`, "HorizontalPodAutoscaler", { scaleTargetRef: WEB, ...spec });
const UTILIZATION = { type: "Utilization", averageUtilization: 60 };
const on = (name, target = UTILIZATION) =>
  hpa({ metrics: [{ type: "Resource", resource: { name, target } }] });
const onContainer = (container) =>
  hpa({
    metrics: [{
      type: "ContainerResource",
      containerResource: { name: "cpu", container, target: UTILIZATION },
    }],
  });
const keda = (trigger) =>
  object("keda.sh/v1alpha1", "ScaledObject", {
    scaleTargetRef: { name: "web" },
    triggers: [{ type: "cpu", metricType: "Utilization", ...trigger }],
  });

Deno.test("an autoscaler that the agent leaves with no request is an error", async () => {
  const rollout = { apiVersion: "argoproj.io/v1alpha1", kind: "Rollout", name: "canary" };
  for (
    const [resource, scaler, ...more] of [
      ["cpu", on("cpu")],
      ["memory", on("memory")],
      ["cpu", hpa({})],
      ["cpu", hpa({ targetCPUUtilizationPercentage: 50 }, "v1")],
      ["cpu", onContainer(STUB.name)],
      ["cpu", keda({})],
      [
        "memory",
        keda({ type: "memory", metricType: undefined, metadata: { type: "Utilization" } }),
      ],
      [
        "cpu",
        hpa({ scaleTargetRef: rollout }),
        object(rollout.apiVersion, rollout.kind, { workloadRef: WEB }, rollout.name),
      ],
    ]
  ) {
    const items = [web(), scaler, ...more];
    const words = [`${scaler.kind} shop/web`, `resources.requests.${resource} in the Agent`];
    await assertRefused([agent(), ...items], "agent/autoscaler", ...words);
    await assertAccepted([agent(REQUESTS), ...items]);
  }
});

Deno.test("a native sidecar counts, and a stub's requests replace the Agent's", async () => {
  await assertRefused([agent(), web({ initContainers: [STUB] }), on("cpu")], "agent/autoscaler");
  const stub = { ...STUB, resources: { requests: { memory: "1Mi" } } };
  const items = [agent(REQUESTS), web({ containers: [app, stub] }), on("cpu")];
  await assertRefused(items, "agent/autoscaler", "in that container");
});

Deno.test("an autoscaler that still has all that it goes by is accepted", async () => {
  const range = object("v1", "LimitRange", {
    limits: [{ type: "Container", defaultRequest: { cpu: "10m" } }],
  });
  for (
    const items of [
      [agent({ resources: { limits: { cpu: 1 } } }), web(), on("cpu")],
      [agent({ ...REQUESTS, initContainers: [{ name: "fetch" }] }), web(), on("cpu")],
      [agent(), web(), on("cpu"), range],
      [agent(), web(REQUESTS), on("cpu")],
      [agent(), workload(), on("cpu")],
      [agent(), web(), on("cpu", { type: "AverageValue", averageValue: "100m" })],
      [agent(), web(), onContainer(APP.name)],
      [agent(), web(), hpa({ metrics: [{ type: "Pods", pods: {} }] })],
      [agent(), web(), hpa({ scaleTargetRef: { ...WEB, kind: "StatefulSet" } })],
      [agent(), web(), keda({ metadata: { containerName: APP.name } })],
      [agent(), web(), keda({ type: "kafka" })],
    ]
  ) await assertAccepted(items);
});
