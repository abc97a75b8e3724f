// ConfigMaps that get no copy, as Git does not hold what the cluster does.
import assert from "node:assert/strict";
import { stream } from "../support/kpt.ts";
import { precast } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import {
  argo,
  calling,
  CHOSEN,
  configMap,
  deployment,
  mounting,
  object,
  renderByDefault,
  template,
} from "./fixtures.ts";

const state = configMap("state");
const marked = (annotations) => configMap("state", undefined, { annotations });
const USERS = [
  template("t", mounting("state")),
  argo("Workflow", "w", mounting("state")),
  deployment("web", ["state"]),
];
const render = (items) =>
  renderByDefault([...USERS, ...items], { settings: { workloadMode: "copy" } });

const role = (rule, kind = "Role", metadata = {}) =>
  object("rbac.authorization.k8s.io/v1", kind, "r", {
    rules: [{ resources: ["configmaps"], resourceNames: ["state"], verbs: ["patch"], ...rule }],
  }, metadata);
const step = (body) => template("writer", { templates: [body] });
const script = (source) => step({ script: { source } });
const manifest = (name, more = "") => `kind: ConfigMap\nmetadata:\n  name: ${name}\n${more}`;
const application = (rule) =>
  argo("Application", "app", { ignoreDifferences: [{ kind: "ConfigMap", ...rule }] }, {
    namespace: "argocd",
  });

const LIVE = {
  "it has no data": [object("v1", "ConfigMap", "state", {})],
  "its data is empty": [configMap("state", {})],
  "Argo CD skips it": [marked({ "argocd.argoproj.io/hook": "Skip" })],
  "Flux does not reconcile it": [marked({ "kustomize.toolkit.fluxcd.io/reconcile": "disabled" })],
  "Flux ignores it": [marked({ "kustomize.toolkit.fluxcd.io/ssa": "Ignore" })],
  "Flux only creates it": [
    configMap("state", undefined, {
      labels: { "kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent" },
    }),
  ],
  "kpt ignores its changes": [marked({ "client.lifecycle.config.k8s.io/mutation": "ignore" })],
  "kapp does not update it": [marked({ "kapp.k14s.io/update-strategy": "skip" })],
  "an Application ignores its data": [
    state,
    application({ name: "state", jsonPointers: ["/data"] }),
  ],
  "an Application ignores a key of it": [state, application({ jqPathExpressions: ['.data["k"]'] })],
  "a Role may write to it": [state, role({})],
  "a ClusterRole may": [state, role({ verbs: ["*"] }, "ClusterRole", { namespace: undefined })],
  "a step applies it": [
    state,
    step({ resource: { action: "apply", manifest: manifest("state") } }),
  ],
  "a step patches it": [state, step({ resource: { action: "patch", flags: ["cm", "state"] } })],
  "a script patches it": [state, script("kubectl -n ci patch \\\n  configmap/state -p '{}'")],
  "a script makes it anew": [state, script("kubectl create cm state -o yaml | kubectl apply -f -")],
  "a script applies it": [state, script(`kubectl apply -f - <<EOF\n${manifest("state")}EOF`)],
  "a script edits what it fetched": [
    state,
    script("kubectl get cm state -o json |\n  jq '.data.k = \"1\"' | kubectl replace -f -"),
  ],
  "flags come before its name": [state, script("kubectl patch cm --type merge -p '{ }' state")],
  "a script has its name in a variable": [state, script('CM=state\nkubectl edit cm "${CM}"')],
  "a parameter has its name": [
    state,
    step({
      inputs: { parameters: [{ name: "target", value: "state" }] },
      container: {
        env: [{ name: "CM", value: "{{inputs.parameters.target}}" }],
        command: ["kubectl", "edit", "cm", "$(CM)"],
      },
    }),
  ],
  "a manifest has other names first": [
    state,
    script(
      "kubectl apply -f - <<EOF\nkind: ConfigMap\nmetadata:\n  labels:\n    name: a\n  name: state",
    ),
  ],
  "a script calls the API": [state, script("curl -X PATCH $API/namespaces/$NS/configmaps/state")],
  "Python does": [state, script('api.patch_namespaced_config_map(name="state", body=body)')],
  "a sidecar does": [state, step({ sidecars: [{ command: ["kubectl", "edit", "cm", "state"] }] })],
  "a Sensor's trigger does": [
    state,
    argo("Sensor", "s", {
      triggers: [{ template: { k8s: { operation: "patch", source: { resource: state } } } }],
    }),
  ],
  "a script in a ConfigMap does": [
    state,
    configMap("s", { "a.sh": 'kubectl edit cm -n $NS "state"' }),
  ],
  "a Job does": [
    state,
    object("batch/v1", "Job", "j", {
      spec: {
        template: {
          spec: { containers: [{ image: "kubectl:1", args: ["patch", "cm", "state"] }] },
        },
      },
    }),
  ],
};

for (const [why, items] of Object.entries(LIVE)) {
  Deno.test(`a ConfigMap stays live if ${why}`, async () => {
    const { outputsOf, of, infos, warnings } = await render(items);
    assert.deepEqual([outputsOf("state"), of("t").spec, warnings], [[], mounting("state"), []]);
    assertMentions(infos, "ConfigMap ci/state", "stays live");
  });
}

Deno.test("what only reads a ConfigMap, or writes another, does not keep it live", async () => {
  for (
    const other of [
      role({ verbs: ["get", "watch"] }),
      role({ resourceNames: undefined }),
      role({ resources: ["secrets"] }),
      role({ apiGroups: ["apps"], resources: ["*"] }),
      role({}, "Role", { namespace: "other" }),
      script("kubectl get cm state -o yaml | kubectl apply -n other -f -"),
      script("kubectl get cm state -o yaml > saved; kubectl apply -f app.yaml"),
      script("A=state B=$B\nkubectl edit cm $B; curl $API/configmaps/state"),
      application({ jsonPointers: ["/data/other", "/metadata/labels"] }),
      application({ name: "other", jsonPointers: ["/data"] }),
      step({ resource: { action: "get", manifest: manifest("state") } }),
      step({ resource: { action: "apply", manifest: manifest("state", "  namespace: other") } }),
      script("kubectl get configmap state | kubectl patch cm state-2; kubectl -n b edit cm state"),
    ]
  ) {
    assert.equal(
      (await render([state, other])).outputsOf("state").length,
      2,
      JSON.stringify(other),
    );
  }
});

Deno.test("the annotation overrules a sign, but not the applier", async () => {
  const asked = await render([configMap("state", {}, { annotations: CHOSEN }), role({})]);
  assert.equal(asked.outputsOf("state").length, 2);
  const skipped = await render([marked({ ...CHOSEN, "argocd.argoproj.io/hook": "Skip" })]);
  assert.deepEqual(skipped.outputsOf("state"), []);
  assertMentions(skipped.warnings, "ci/state", "told to skip", "[snapshot/stays-live]");
});

Deno.test("a checksum follows a ConfigMap that is written to, and not one that is skipped", async () => {
  const hasChecksum = async (...items) =>
    "annotations" in
      (await renderByDefault([...USERS, ...items])).one("Deployment").spec.template.metadata;
  assert.equal(await hasChecksum(state, role({})), true);
  assert.equal(await hasChecksum(marked({ "argocd.argoproj.io/hook": "Skip" })), false);
});

Deno.test("a template that its applier skips is called live", async () => {
  const annotations = { "kustomize.toolkit.fluxcd.io/reconcile": "disabled" };
  const items = [template("lib", {}, { annotations }), template("t", calling("lib"))];
  const { of, outputsOf } = await renderByDefault(items);
  assert.deepEqual([outputsOf("lib"), of("t").spec], [[], calling("lib")]);
});

Deno.test("a referrer that its applier never updates is not pinned", async () => {
  const annotations = { "kustomize.toolkit.fluxcd.io/ssa": "IfNotPresent" };
  const items = [
    state,
    argo("CronWorkflow", "c", { workflowSpec: mounting("state") }, { annotations }),
  ];
  assert.deepEqual((await renderByDefault(items)).items, items);
});

Deno.test("render does not take a hook with the name of an ordinary object for a repeated object", async () => {
  const hook = marked({ "helm.sh/hook": "pre-install" });
  const args = ["render", "--strict", "--set=functions=snapshot", "-"];
  assert.equal((await precast(args, { stdin: stream(state, hook) })).code, 0);
  assertMentions((await precast(args, { stdin: stream(hook, hook) })).stderr, "repeated-object");
});

Deno.test("of a hook and an ordinary ConfigMap with one name, the ordinary one is copied", async () => {
  const hook = configMap("state", { k: "hook" }, {
    annotations: { "helm.sh/hook": "pre-install" },
  });
  for (const twins of [[state, hook], [hook, state]]) {
    const copies = (await render(twins)).outputsOf("state");
    assert.deepEqual(copies.map(({ data }) => data), [state.data, state.data]);
  }
});
