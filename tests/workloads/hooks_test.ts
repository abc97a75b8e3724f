import assert from "node:assert/strict";
import { APPLIERS } from "../../src/kube/appliers.ts";
import { assertMentions, run } from "../support/run.ts";
import {
  annotated,
  configMap,
  configMapName,
  COPIES,
  deployment,
  job,
  LOCAL,
  snapshot,
  withConfigMap,
} from "./fixtures.ts";

const argo = (phase, wave) => ({
  "argocd.argoproj.io/hook": phase,
  ...wave && { "argocd.argoproj.io/sync-wave": wave },
});
const helm = (phases) => ({
  "helm.sh/hook": phases,
  "helm.sh/hook-delete-policy": "hook-succeeded",
});

async function render(ofJob, ofConfigMap = {}, ...others) {
  const result = await snapshot([
    annotated(configMap("sql"), ofConfigMap),
    annotated(job("migrate", withConfigMap("sql")), ofJob),
    ...others,
  ], COPIES);
  return { ...result, named: result.one("ConfigMap", configMapName(result.one("Job"))).metadata };
}

const hookKeys = ({ annotations }) =>
  Object.keys(annotations).filter((key) => key.includes("/hook"));

Deno.test("a hook that can run before a copy is applied keeps the live ConfigMap", async () => {
  const hooks = [
    argo("PreSync"),
    argo("PostSync,SyncFail"),
    argo("PreDelete"),
    helm("pre-delete"),
    argo("PostDelete"),
    helm("post-install, pre-upgrade"),
    helm("post-delete"),
  ];
  for (const hook of hooks) {
    for (const ofConfigMap of [{}, hook]) {
      const { named, items, warnings } = await render(hook, ofConfigMap);
      assert.deepEqual([named.name, items.length, warnings], ["sql", 2, []]);
    }
  }
  const earlyWave = { "argocd.argoproj.io/sync-wave": "-1" };
  assert.equal((await render(argo("Sync", "-1"))).named.name, "sql");
  assert.equal((await render(earlyWave, argo("PreSync"))).named.name, "sql");
});

Deno.test("a later hook names a copy, which is no hook", async () => {
  for (
    const hook of [
      argo("Sync"),
      argo("PostSync"),
      helm("post-upgrade"),
      helm("test"),
    ]
  ) {
    for (const ofConfigMap of [{}, hook]) {
      const { named } = await render(hook, ofConfigMap);
      assert.match(named.name, /^sql-/);
      assert.deepEqual(hookKeys(named), []);
    }
  }
});

Deno.test("a Deployment gets its copy of a ConfigMap that a hook uses too", async () => {
  const hook = helm("pre-install");
  const result = await render(hook, hook, deployment("web", withConfigMap("sql")));
  assert.equal(result.named.name, "sql");
  const copy = result.one("ConfigMap", configMapName(result.one("Deployment")));
  assert.deepEqual([copy.immutable, hookKeys(copy.metadata)], [true, []]);
});

Deno.test("an early hook's local-config ConfigMap must be a hook, and then its copy is", async () => {
  const early = annotated(job("migrate", withConfigMap("sql")), argo("PreSync"));
  const { errors } = await run("snapshot", [annotated(configMap("sql"), LOCAL), early], {
    settings: { workloadSelector: {} },
  });
  assertMentions(errors, "make it a hook too", "[snapshot/early-hook]");
  const cured = await render(argo("PreSync"), { ...LOCAL, ...argo("PreSync", "-1") });
  assert.match(cured.named.name, /^sql-/);
  assert.deepEqual([hookKeys(cured.named), cured.warnings], [["argocd.argoproj.io/hook"], []]);
});

Deno.test("under each applier the hook is untouched, and a Deployment's copy comes first", async () => {
  const sources = [
    annotated(configMap("sql"), argo("PreSync", "-1")),
    annotated(job("migrate", withConfigMap("sql")), argo("PreSync")),
    deployment("web", withConfigMap("sql")),
  ];
  for (const appliedBy of APPLIERS) {
    const settings = { workloadSelector: {}, workloadMode: "copy", naming: "source" };
    const { one, items } = await run("snapshot", sources, { settings, spec: { appliedBy } });
    assert.deepEqual(one("Job"), sources[1]);
    const { metadata } = one("ConfigMap", configMapName(one("Deployment")));
    assert.deepEqual(hookKeys(metadata), []);
    assert.equal(metadata.annotations["argocd.argoproj.io/sync-wave"], "-1");
    assert.deepEqual(
      (await run("snapshot", items, { settings, spec: { appliedBy } })).items,
      items,
    );
  }
});
