// What must be there when an injected pod starts: the objects that it names, a token, and Linux.
import assert from "node:assert/strict";
import { assertMentions, run } from "../support/run.ts";
import {
  agent,
  assertAccepted,
  assertRefused,
  namespace,
  render,
  sidecarOf,
  workload,
} from "./fixtures.ts";

const WAVE = "argocd.argoproj.io/sync-wave";
const ARGO_HOOK = "argocd.argoproj.io/hook";
const HELM_HOOK = "helm.sh/hook";

const job = (annotations, name = "migrate") =>
  workload({ kind: "Job", metadata: { name, annotations } });
const core = (kind, name, annotations?) => ({
  apiVersion: "v1",
  kind,
  metadata: { name, namespace: "shop", annotations },
});

/** Whether the Job is injected. It must be warned about if not, and only then. */
async function isInjected(items, spec = {}) {
  const { errors, warnings, one } = await run("agent", items, { spec });
  const result = sidecarOf(one("Job")) !== undefined;
  assert.deepEqual([errors, warnings.length], [[], result ? 0 : 1], warnings.join("\n"));
  if (!result) assertMentions(warnings, "not injected", "[agent/hook]");
  return result;
}

Deno.test("a hook is injected only if the ConfigMap is there when it runs", async () => {
  const phases = {
    [ARGO_HOOK]: [["Sync", "PostSync"], ["PreSync", "SyncFail", "PostDelete", "Sync,PreSync"]],
    [HELM_HOOK]: [["post-install", "test", "pre-delete"], [
      "pre-install",
      "pre-upgrade",
      "post-delete",
    ]],
  };
  for (const [key, [late, early]] of Object.entries(phases)) {
    for (const phase of [...late, ...early]) {
      assert.equal(await isInjected([agent(), job({ [key]: phase })]), late.includes(phase), phase);
    }
  }
  assert.ok(await isInjected([agent(), job({ [ARGO_HOOK]: "PreSync" })], { appliedBy: "flux" }));
});

Deno.test("an early hook is injected if what it names is an earlier hook, or is provided", async () => {
  const hook = { [HELM_HOOK]: "pre-install" };
  const weighing = (weight) => ({ ...hook, "helm.sh/hook-weight": weight });
  const config = (annotations?) => core("ConfigMap", "aperture-agent", annotations);
  const keyed = agent({ secrets: { fluxNinjaExtension: { secretKeyRef: { name: "key" } } } });
  const provided = { agent: { configMap: false } };
  const cases = [
    [true, [agent(), config(weighing("-1"))]],
    [true, [agent(), config(hook)]],
    [false, [agent(), config(weighing("1"))]],
    [false, [agent(), config({ [HELM_HOOK]: "pre-upgrade" })]],
    [false, [agent(), config()]],
    [true, [agent({ annotations: weighing("-1") })]],
    [true, [keyed], provided],
    [false, [keyed, core("Secret", "key")], provided],
  ];
  for (const [i, [expected, items, spec]] of cases.entries()) {
    assert.equal(await isInjected([...items, job(hook)], spec), expected, `case ${i}`);
  }
  assert.ok(!await isInjected([agent(), config(hook), job(hook, "a-first")]));
});

Deno.test("the ConfigMap is in a wave between its Namespace's and its first user's", async () => {
  const waveOf = async (items, spec = {}) =>
    (await run("agent", items, { spec })).one("ConfigMap").metadata.annotations[WAVE];
  const inWave = (wave, name = "a") => job({ [WAVE]: wave }, name);
  const home = namespace("shop", "enabled");
  home.metadata.annotations = { [WAVE]: "1" };

  assert.equal(await waveOf([agent(), inWave("-1"), inWave("-10", "b"), workload()]), "-10");
  assert.equal(await waveOf([agent(), inWave("3")]), undefined);
  assert.equal(await waveOf([agent(), home, inWave("3")]), "1");
  assert.equal(await waveOf([agent({ annotations: { [WAVE]: "5" } }), workload()]), "0");
  assert.equal(await waveOf([agent({ annotations: { [WAVE]: "-5" } }), inWave("-1")]), "-5");
  assert.equal(await waveOf([agent(), job({ [ARGO_HOOK]: "PostSync", [WAVE]: "-1" })]), undefined);
  assert.equal(await waveOf([agent(), inWave("-1")], { appliedBy: "flux" }), undefined);

  const { items } = await render([agent(), inWave("-1"), workload()]);
  const selected = await render(items.filter(({ kind }) => kind !== "Job"), {}, "selection");
  assert.equal(selected.one("ConfigMap").metadata.annotations[WAVE], "-1");
});

Deno.test("an object of the user's in a later wave is an error if the pod would wait for it", async () => {
  const config = core("ConfigMap", "aperture-agent");
  const early = job({ [WAVE]: "-1" });
  await assertRefused([agent(), config, early], "agent/sync-wave", "ConfigMap shop/aperture-agent");
  await assertAccepted([agent(), config, job({ [WAVE]: "0" })]);
  const volumes = [{ name: "aperture-agent-config", emptyDir: {} }];
  await assertAccepted([agent(), config, workload({ metadata: early.metadata, volumes })]);

  const optional = {
    name: "A",
    valueFrom: { secretKeyRef: { name: "a", key: "a", optional: true } },
  };
  for (
    const items of [
      [agent(), config, workload({ kind: "CronJob", metadata: early.metadata })],
      [agent({ extraEnvVars: [optional] }), core("Secret", "a"), early],
    ]
  ) {
    assertMentions((await render(items)).warnings, "[agent/sync-wave]");
  }
});

Deno.test("an agent that gets no token is an error", async () => {
  const account = { ...core("ServiceAccount", "default"), automountServiceAccountToken: false };
  const mounting = (automountServiceAccountToken) => workload({ automountServiceAccountToken });
  await assertRefused([agent(), mounting(false)], "agent/no-token", "shop/web");
  await assertRefused(
    [agent(), account, workload()],
    "agent/no-token",
    "ServiceAccount shop/default",
  );
  const projecting = agent({
    extraVolumes: [{ name: "token", projected: { sources: [] } }],
    extraVolumeMounts: [{
      name: "token",
      mountPath: "/var/run/secrets/kubernetes.io/serviceaccount",
    }],
  });
  for (const items of [[agent(), account, mounting(true)], [projecting, mounting(false)]]) {
    await assertAccepted(items);
  }
});

Deno.test("a pod that can run only on Windows is not injected", async () => {
  const affinity = (...values) => ({
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: [{
          matchExpressions: [{ key: "kubernetes.io/os", operator: "In", values }],
        }],
      },
    },
  });
  for (
    const pod of [{ nodeSelector: { "kubernetes.io/os": "windows" } }, {
      affinity: affinity("windows"),
    }]
  ) {
    const { one, warnings } = await render([agent(), workload(pod)]);
    assert.deepEqual(one("Deployment"), workload(pod));
    assertMentions(warnings, "[agent/windows]");
  }
  const either = await render([agent(), workload({ affinity: affinity("windows", "linux") })]);
  assert.ok(sidecarOf(either.one("Deployment")));
});

Deno.test("the fields that Aperture's chart always writes give no warning", async () => {
  const source = agent({ serviceAccount: { create: true }, minReadySeconds: 30 });
  assert.deepEqual((await render([source, workload()])).warnings, []);
});
