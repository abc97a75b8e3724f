// What snapshots and copies carry, and what each applier needs of them.
import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import {
  argo,
  calling,
  configMap,
  cron,
  deployment,
  LOCAL,
  mounting,
  object,
  render,
  template,
  without,
} from "./fixtures.ts";

const WAVE = "argocd.argoproj.io/sync-wave";
const inWave = (wave, more = {}) => ({ annotations: { [WAVE]: String(wave), ...more } });
const build = template("build", mounting("scripts"));

/** The annotations of an output, less precast's own and the controller's. */
const foreign = ({ metadata }) =>
  Object.fromEntries(
    Object.entries(metadata.annotations).filter(([key]) => !/^precast\.dev|\/template$/.test(key)),
  );

Deno.test("a source's annotations carry over, less those of one particular object", async () => {
  const carried = {
    "workflows.argoproj.io/title": "Nightly build",
    "kustomize.toolkit.fluxcd.io/substitute": "disabled",
    "config.kubernetes.io/depends-on": "/namespaces/ci/Secret/key",
    "example.com/published": "2024",
  };
  const annotations = {
    ...carried,
    "kubectl.kubernetes.io/last-applied-configuration": "{}",
    "argocd.argoproj.io/tracking-id": "app:/ConfigMap:ci/scripts",
    "meta.helm.sh/release-name": "ci",
    "config.k8s.io/owning-inventory": "1",
    "delivery.quorate.dev/published": "tpl-old",
    "ci.example.com/candidate": "tpl-old",
    "reflector.v1.k8s.emberstack.com/reflection-auto-enabled": "true",
    "replicator.v1.mittwald.de/replicate-to": "a,b",
    "kubed.appscode.com/sync": "",
  };
  const outputs = async (metadata) => {
    const { outputsOf } = await render([
      template("build", mounting("scripts"), metadata),
      configMap("scripts", undefined, metadata),
      deployment("web", ["scripts"]),
    ], { settings: { retain: false, annotationPrefix: "ci.example.com" } });
    return [...outputsOf("build"), ...outputsOf("scripts")];
  };
  const [annotated, bare] = [await outputs({ annotations }), await outputs({})];
  assert.deepEqual(annotated.map(foreign), [carried, carried, carried]);
  const names = (items) => items.map(({ metadata }) => metadata.name);
  assert.deepEqual(names(annotated), names(bare));
});

Deno.test("an annotation that would carry over must be a string", async () => {
  const { errors } = await render([template("t", {}, { annotations: { replicas: 2 } })]);
  assertMentions(errors, "ci/t", "annotations.replicas", "quotes");
});

Deno.test("dropLabels takes labels off copies, and moves no name", async () => {
  const labels = { grafana_dashboard: "1", team: "a" };
  const items = [build, configMap("scripts", undefined, { labels }), deployment("w", ["scripts"])];
  const plain = await render(items);
  const dropped = await render(items, { settings: { dropLabels: ["grafana_dashboard"] } });
  assert.deepEqual(
    dropped.outputsOf("scripts").map(({ metadata }) => [metadata.name, metadata.labels]),
    plain.outputsOf("scripts").map(({ metadata }) => [metadata.name, { team: "a" }]),
  );
  assert.deepEqual(dropped.of("build"), plain.of("build"));
  assert.deepEqual(dropped.one("ConfigMap", "scripts").metadata.labels, labels);
});

Deno.test("output fed back without its local-config ConfigMap is unchanged, whatever is set", async () => {
  const scripts = configMap("scripts", { k: "${v}" }, {
    labels: { grafana_dashboard: "1", team: "a" },
    annotations: { owner: "a", ...LOCAL },
  });
  const items = [build, scripts, cron("nightly", "build", inWave(-2))];
  for (const appliedBy of [undefined, "argocd", "flux", "helm"]) {
    for (const more of [{}, { naming: "source", pinSources: true }]) {
      const options = {
        spec: { appliedBy },
        settings: { dropLabels: ["grafana_dashboard"], onMissing: "error", ...more },
      };
      const applied = without((await render(items, options)).items, "scripts");
      assert.equal(applied.length, 4);
      // As text, so that the order of keys counts.
      assert.equal(JSON.stringify((await render(applied, options)).items), JSON.stringify(applied));
    }
  }
});

Deno.test("appliedBy gives only that applier's retention", async () => {
  const argocd = {
    "argocd.argoproj.io/sync-options": "Prune=false",
    "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
  };
  const flux = { "kustomize.toolkit.fluxcd.io/prune": "disabled" };
  const kpt = { "cli-utils.sigs.k8s.io/on-remove": "keep" };
  const helm = { "helm.sh/resource-policy": "keep" };
  for (
    const [appliedBy, expected] of [
      [undefined, { ...argocd, ...flux, ...kpt }],
      ["argocd", { ...argocd, [WAVE]: "-1" }],
      ["flux", flux],
      ["kpt", kpt],
      ["helm", helm],
      ["kubectl", {}],
    ]
  ) {
    const { of } = await render([build, configMap("scripts")], { spec: { appliedBy } });
    assert.deepEqual([of("build"), of("scripts")].map(foreign), [expected, expected]);
  }
});

Deno.test("with no appliedBy, Helm keeps the old versions of what came from a chart", async () => {
  for (const labels of [{ "app.kubernetes.io/managed-by": "Helm" }, { "helm.sh/chart": "ci-1" }]) {
    const { of } = await render([template("t", {}, { labels })]);
    assert.equal(of("t").metadata.annotations["helm.sh/resource-policy"], "keep");
  }
});

Deno.test("with no appliedBy, Flux may replace a copy that holds a variable", async () => {
  const forceOf = async (k) =>
    (await render([build, configMap("scripts", { k })])).of("scripts").metadata
      .annotations["kustomize.toolkit.fluxcd.io/force"];
  assert.deepEqual([await forceOf("${v}"), await forceOf("$${v}")], ["enabled", undefined]);
});

Deno.test("with no appliedBy, only what a sync could apply too late gets a wave", async () => {
  const settings = { pin: false, pinSources: true };
  const waveOf = async (source, ...items) =>
    (await render(items, { settings })).of(source).metadata.annotations[WAVE];
  const [lib, scripts] = [template("lib"), configMap("scripts", undefined, inWave(2))];
  assert.equal(await waveOf("lib", lib, template("t", calling("lib"))), undefined);
  const inline = argo("CronWorkflow", "c", { workflowSpec: calling("lib") });
  assert.equal(await waveOf("lib", lib, inline), "-1");
  assert.equal(await waveOf("scripts", scripts, build), "-1");
});

Deno.test("a source's compare options are joined with IgnoreExtraneous", async () => {
  const key = "argocd.argoproj.io/compare-options";
  const { of } = await render([
    template("t", {}, { annotations: { [key]: "ServerSideDiff=true" } }),
  ]);
  assert.equal(of("t").metadata.annotations[key], "ServerSideDiff=true,IgnoreExtraneous");
});

Deno.test("under Flux, a copy that it would substitute into is not immutable", async () => {
  const disabled = { "kustomize.toolkit.fluxcd.io/substitute": "disabled" };
  const configMaps = [
    configMap("variable", { k: "${region}" }),
    configMap("shell", { k: "$HOME" }),
    configMap("annotated", { k: "${HOME}" }, { annotations: disabled }),
    configMap("labelled", { k: "${HOME}" }, { labels: disabled }),
  ];
  const names = configMaps.map(({ metadata }) => metadata.name);
  for (const user of [deployment("web", names), template("t", mounting(...names))]) {
    const mutable = async (appliedBy) => {
      const { of } = await render([user, ...configMaps], { spec: { appliedBy } });
      return names.filter((name) => !of(name).immutable);
    };
    assert.deepEqual(await mutable("flux"), ["variable"]);
    assert.deepEqual(await mutable(undefined), []);
  }
});

/** The wave of the one output of each source, under Argo CD. */
async function waves(items, sources, settings = {}) {
  const options = { spec: { appliedBy: "argocd" }, settings };
  const result = await render(items, options);
  assert.deepEqual((await render(result.items, options)).items, result.items);
  return sources.map((source) => Number(result.of(source).metadata.annotations[WAVE] ?? 0));
}

Deno.test("under Argo CD, all that a referrer reaches is in an earlier wave", async () => {
  const items = [
    template("build", calling("lib"), inWave(5)),
    template("lib", { ...calling("build"), podSpecPatch: "configMap: {name: env}" }),
    template("early", {}, inWave(-9)),
    configMap("env", undefined, inWave(2)),
    cron("a", "build", inWave(4)),
    cron("b", "build", inWave(-3)),
    cron("c", "early"),
  ];
  assert.deepEqual(await waves(items, ["build", "lib", "env", "early"]), [-4, -4, -4, -9]);
});

Deno.test("a workload and a pinned source are referrers too", async () => {
  const chosen = (wave) => inWave(wave, { "precast.dev/snapshot": "true" });
  const scripts = configMap("scripts");
  assert.deepEqual(await waves([deployment("w", ["scripts"], chosen(-2)), scripts], ["scripts"]), [
    -3,
  ]);
  assert.deepEqual(await waves([deployment("w", ["scripts"], chosen(3)), scripts], ["scripts"]), [
    0,
  ]);
  const source = template("t", mounting("scripts"), inWave(-2));
  assert.deepEqual(await waves([source, scripts], ["scripts"], { pinSources: true }), [-3]);
});

Deno.test("nothing moves before its Namespace or its CRD, and a message says so", async () => {
  const namespace = (metadata) =>
    object("v1", "Namespace", "ci", {}, { namespace: undefined, ...metadata });
  const crd = object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "wt", {
    spec: { group: "argoproj.io", names: { kind: "WorkflowTemplate" } },
  }, { namespace: undefined });
  const items = [build, configMap("scripts"), cron("nightly", "build")];
  for (
    const [home, expected] of [
      [namespace(), [0, 0]],
      [namespace(inWave(-1)), [-1, -1]],
      [namespace({ annotations: { "argocd.argoproj.io/hook": "PreSync" } }), [-1, -1]],
      [crd, [0, -1]],
    ]
  ) assert.deepEqual(await waves([home, ...items], ["build", "scripts"]), expected);

  const { infos } = await render([namespace(), ...items], { spec: { appliedBy: "argocd" } });
  assertMentions(infos, "Namespace ci", "earlier argocd.argoproj.io/sync-wave");
  const late = [namespace(inWave(3)), build, configMap("scripts"), cron("c", "build", inWave(5))];
  assert.deepEqual(await waves(late, ["build", "scripts"]), [3, 3]);
  const shared = argo("ClusterWorkflowTemplate", "shared", {});
  assert.deepEqual(await waves([namespace(), shared], ["shared"]), [-1]);
});

Deno.test("a copy does not follow a late Namespace to after its referrer", async () => {
  const namespace = object("v1", "Namespace", "ci", {}, { namespace: undefined });
  const web = deployment("web", ["scripts"], inWave(-1, { "precast.dev/snapshot": "true" }));
  const items = (wave) => [namespace, configMap("scripts", undefined, inWave(wave)), web];
  assert.deepEqual(await waves(items(-2), ["scripts"]), [-2]);
  const infos = async (wave) =>
    (await render(items(wave), { spec: { appliedBy: "argocd" } })).infos;
  assert.deepEqual(await infos(-2), []);
  assertMentions(await infos(0), "Namespace ci", "earlier");
});
