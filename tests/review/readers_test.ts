import assert from "node:assert/strict";
import { annotated, LOCAL, object, OPTED_OUT } from "../workloads/fixtures.ts";
import {
  byEnvFrom,
  byMount,
  byVariable,
  conf,
  container,
  effects,
  items,
  mount,
  readers,
  template,
  variable,
  volume,
  workload,
} from "../workloads/pods.ts";

const OLD = conf({ a: "1", b: "1" });
const NEW = conf({ a: "2", b: "1" });
const WITHOUT_A = conf({ b: "1" });

/** The effects of an edit of `a`, or of another new version, on workloads that stay as they are. */
const edit = (reader, next = NEW) => effects([OLD, reader], [...next ? [next] : [], reader]);
const editPod = (pod, next?) => edit(workload(pod), next);
const cure = (reader) => readers([OLD, reader], [NEW, reader])[0].cure;

function rolled(reader) {
  const next = structuredClone(reader);
  next.spec.template.metadata.annotations = { "checksum/config": "2" };
  return effects([OLD, reader], [NEW, next]);
}

Deno.test("a variable is stale, and the entry names the workload, the object and the keys", () => {
  const web = workload(byVariable("a"));
  const [{ cure, ...reader }, ...others] = readers([OLD, web], [NEW, web]);
  assert.deepEqual([reader, others], [{
    apiVersion: "apps/v1",
    kind: "Deployment",
    namespace: "default",
    name: "web",
    source: { apiVersion: "v1", kind: "ConfigMap", namespace: "default", name: "conf" },
    keys: ["a"],
    effect: "stale",
  }, []]);
  assert.match(cure, /workloadSelector/);
  assert.match(readers([OLD, web], [annotated(NEW, OPTED_OUT), web])[0].cure, /"false"/);
  assert.deepEqual(editPod(byEnvFrom(), conf({ a: "2", c: "1" })), ["stale a,b,c"]);
});

Deno.test("a workload that reads only other keys, or another object, is not listed", () => {
  assert.deepEqual(editPod(byVariable("b")), []);
  assert.deepEqual(editPod(byMount(volume("conf", items("b")))), []);
  assert.deepEqual(editPod(byMount(volume(), { subPath: "b" })), []);
  assert.deepEqual(editPod(byEnvFrom({ secret: "conf" })), []);
  assert.deepEqual(editPod(byEnvFrom(), annotated(OLD, { note: "new" })), []);
  const elsewhere = workload(byEnvFrom());
  elsewhere.metadata.namespace = "other";
  assert.deepEqual(edit(elsewhere), []);
  assert.deepEqual(edit(annotated(workload(byEnvFrom()), LOCAL)), []);
});

Deno.test("an edit that its applier skips, or of a hook of the same name, reaches no workload", () => {
  const skipped = annotated(NEW, { "argocd.argoproj.io/hook": "Skip" });
  assert.deepEqual(editPod(byEnvFrom(), skipped), []);
  const [web, hook] = [workload(byEnvFrom()), { "helm.sh/hook": "pre-install" }];
  assert.deepEqual(effects([OLD, annotated(OLD, hook), web], [OLD, annotated(NEW, hook), web]), []);
});

Deno.test("an object with no namespace is taken to be applied beside its namesake's reader", () => {
  const web = workload(byEnvFrom());
  delete web.metadata.namespace;
  assert.deepEqual(edit(web), ["stale a"]);
});

Deno.test("a mounted file is refreshed, unless it is mounted by subPath", () => {
  const projected = { name: "files", projected: { sources: [volume("conf", items("a"))] } };
  assert.deepEqual(editPod(byMount()), ["refreshed a"]);
  assert.deepEqual(editPod(byMount(projected)), ["refreshed a"]);
  for (const subPath of ["a", "./a"]) {
    assert.deepEqual(editPod(byMount(volume(), { subPath })), ["stale a"]);
  }
  assert.deepEqual(editPod(byMount(volume(), { subPathExpr: "$(FILE)" })), ["stale a"]);
  const renamed = (subPath) => editPod(byMount(volume("conf", items("a", "b")), { subPath }));
  assert.deepEqual(["in/a.txt", "in", "in/b.txt", "a"].map(renamed), [
    ["stale a"],
    ["stale a"],
    [],
    [],
  ]);
});

Deno.test("a file that only an init container reads is stale, and a sidecar's is not", () => {
  const pod = (ofInit, ofMain = {}) => ({
    initContainers: [container({ volumeMounts: [mount()], ...ofInit })],
    containers: [container(ofMain)],
    volumes: [volume()],
  });
  assert.deepEqual(editPod(pod()), ["stale a"]);
  assert.deepEqual(editPod(pod({ restartPolicy: "Always" })), ["refreshed a"]);
  assert.deepEqual(editPod(pod({}, { volumeMounts: [mount()] })), ["refreshed a"]);
});

Deno.test("of several ways the worst counts, for each key", () => {
  const pod = byMount();
  pod.containers[0].env = [variable("a")];
  assert.deepEqual(editPod(pod, conf({ a: "2", b: "2" })), ["stale a", "refreshed b"]);
});

Deno.test("a volume that nothing mounts holds nothing up", () => {
  const pod = { containers: [container()], volumes: [volume()] };
  assert.deepEqual([editPod(pod), editPod(pod, null)], [[], []]);
  assert.deepEqual(rolled(workload(pod)), ["rolls a"]);
});

Deno.test("a workload rolls if its template changes, unless something holds its pods", () => {
  const web = (rest) => workload(byVariable("a"), rest);
  const set = (updateStrategy) => web({ kind: "StatefulSet", replicas: 3, updateStrategy });
  assert.deepEqual(rolled(web()), ["rolls a"]);
  assert.deepEqual(rolled(web({ replicas: 0 })), []);
  for (
    const [held, words] of [
      [web({ paused: true }), /paused/],
      [web({ kind: "ReplicaSet" }), /never replaces/],
      [set({ type: "OnDelete" }), /OnDelete/],
      [set({ rollingUpdate: { partition: 1 } }), /partition/],
    ]
  ) {
    assert.deepEqual(rolled(held), ["stale a"]);
    assert.match(cure(held), words);
  }
});

Deno.test("a workload that a Rollout refers to goes at the Rollout's pace", () => {
  const rollout = (spec) =>
    object("argoproj.io/v1alpha1", "Rollout", "web", {
      spec: { workloadRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, ...spec },
    });
  const web = workload(byVariable("a"), { replicas: 0 });
  const next = structuredClone(web);
  next.spec.template.spec.containers[0].image = "app:2";
  assert.deepEqual(effects([OLD, web, rollout()], [NEW, web, rollout()]), ["stale a"]);
  assert.deepEqual(effects([OLD, web, rollout()], [NEW, next, rollout()]), ["rolls a"]);
});

Deno.test("an object that is named after its content is compared with its last version", () => {
  const version = (name, a, rest?) => [
    conf({ a, b: "1" }, name),
    workload(byMount(volume(name)), rest),
  ];
  const [before, after] = [["conf-bbbbbbbbbb", "1"], ["conf-cccccccccc", "2"]];
  const [reader] = readers(version(...before), version(...after));
  assert.deepEqual([reader.effect, reader.keys, reader.source.name], ["rolls", ["a"], "conf"]);
  assert.deepEqual(effects(version(...before), version(...after, { paused: true })), ["stale a"]);
  const leftBehind = [version(...after)[0], version(...before)[1]];
  assert.deepEqual(effects(version(...before), leftBehind), ["broken a,b"]);
});

Deno.test("a CronJob and a hook get it on their next run, and a plain Job never", () => {
  const jobTemplate = { spec: { template: template(byVariable("a")) } };
  const cronJob = object("batch/v1", "CronJob", "nightly", { spec: { jobTemplate } });
  const job = object("batch/v1", "Job", "seed", jobTemplate);
  assert.deepEqual(edit(cronJob), ["next-run a"]);
  assert.deepEqual(edit(cronJob, WITHOUT_A), ["broken a"]);
  assert.deepEqual(edit(annotated(job, { "helm.sh/hook": "pre-upgrade" })), ["next-run a"]);
  assert.deepEqual(edit(job), ["stale a"]);
  assert.match(cure(job), /runs once/);
  const forced = annotated(job, { "kustomize.toolkit.fluxcd.io/force": "enabled" });
  assert.deepEqual([edit(forced), rolled(forced)], [["stale a"], ["next-run a"]]);
  assert.deepEqual(edit(object("v1", "Pod", "bare", { spec: byMount() })), ["refreshed a"]);
});

Deno.test("a workload is broken by the loss of what it requires, even if it rolls", () => {
  const optional = { optional: true };
  assert.deepEqual(editPod(byVariable("a"), WITHOUT_A), ["broken a"]);
  assert.deepEqual(editPod(byVariable("a", "conf", optional), WITHOUT_A), ["stale a"]);
  assert.deepEqual(editPod(byEnvFrom(), WITHOUT_A), ["stale a"]);
  assert.deepEqual(editPod(byEnvFrom(), null), ["broken a,b"]);
  assert.deepEqual(editPod(byEnvFrom("conf", optional), null), ["stale a,b"]);
  assert.deepEqual(editPod(byMount(volume("conf", optional)), null), ["refreshed a,b"]);
  const unreadItem = byMount(volume("conf", items("a", "b")), { subPath: "in/b.txt" });
  assert.deepEqual(editPod(unreadItem, WITHOUT_A), ["broken a"]);

  const web = workload(byVariable("a"));
  const next = workload({ ...byVariable("a"), hostname: "new" });
  assert.deepEqual(effects([OLD, web], [WITHOUT_A, next]), ["broken a"]);
  assert.deepEqual(effects([OLD], [WITHOUT_A, web]), ["broken a"]);
  assert.deepEqual(effects([OLD, web], [WITHOUT_A, workload(byVariable("b"))]), []);
  assert.deepEqual(effects([conf(), workload(byEnvFrom())], [workload(byEnvFrom())]), ["broken"]);
  const kept = annotated(OLD, { "argocd.argoproj.io/sync-options": "Prune=false" });
  assert.deepEqual(effects([kept, web], [web]), []);
});

Deno.test("no pod holds an old value of what no pod could start without", () => {
  const added = (pod, ...before) => effects([...before, workload(pod)], [OLD, workload(pod)]);
  assert.deepEqual([added(byVariable("a"), WITHOUT_A), added(byEnvFrom())], [[], []]);
  assert.deepEqual(added(byEnvFrom("conf", { optional: true })), ["stale a,b"]);
  assert.deepEqual(effects([OLD], [NEW, workload(byEnvFrom())]), []);
});

const AUTO = { "reloader.stakater.com/auto": "true" };
const RELOAD = "configmap.reloader.stakater.com/reload";

Deno.test("Reloader restarts by its own rules", () => {
  const effect = (annotations, ofConf = {}, pod = byVariable("a")) =>
    edit(workload(pod, { annotations }), annotated(NEW, ofConf)).join();
  const search = { "reloader.stakater.com/search": "true" };
  for (
    const args of [
      [AUTO],
      [AUTO, {}, byMount()],
      [{ "configmap.reloader.stakater.com/auto": "1" }],
      [search, { "reloader.stakater.com/match": "true" }],
      [{ [RELOAD]: "(, other, co.*", "reloader.stakater.com/auto": "false" }],
      [{ [RELOAD]: "conf" }, {}, { containers: [container()] }],
    ]
  ) assert.equal(effect(...args), "restarted a", JSON.stringify(args));
  for (
    const args of [
      [search],
      [{ "secret.reloader.stakater.com/auto": "true" }],
      [{ [RELOAD]: "con" }],
      [{ [RELOAD]: "conf" }, { "reloader.stakater.com/ignore": "true" }],
      [{ ...AUTO, "configmaps.exclude.reloader.stakater.com/reload": "other, conf" }],
    ]
  ) assert.equal(effect(...args), "stale a", JSON.stringify(args));

  const onPods = workload(byVariable("a"));
  onPods.spec.template.metadata.annotations = AUTO;
  assert.deepEqual(edit(onPods), ["restarted a"]);
  const overruled = annotated(onPods, { "reloader.stakater.com/auto": "false" });
  assert.match(cure(overruled), /Reloader/);
  assert.deepEqual(edit(workload(byVariable("a"), { annotations: AUTO, paused: true })), [
    "stale a",
  ]);
  const optional = workload(byEnvFrom("conf", { optional: true }), { annotations: AUTO });
  assert.deepEqual(edit(optional, null), ["stale a,b"]);
});

Deno.test("Wave restarts for what it watches, which leaves out init containers", () => {
  const annotations = { "wave.pusher.com/update-on-config-change": "true" };
  const init = { containers: [container()], initContainers: byVariable("a").containers };
  assert.deepEqual(edit(workload(byVariable("a"), { annotations })), ["restarted a"]);
  assert.deepEqual(edit(workload(init, { annotations })), ["stale a"]);
  const extra = { ...annotations, "wave.pusher.com/extra-configmaps": "default/conf" };
  assert.deepEqual(edit(workload(init, { annotations: extra })), ["restarted a"]);
});

const DB = { secret: "db" };
const secret = (stringData) => object("v1", "Secret", "db", { stringData });
const change = (before, after, pod = byEnvFrom(DB)) =>
  effects([before, workload(pod)].flat(), [after, workload(pod)].flat());

Deno.test("a Secret is compared as it is stored, and no value is in the result", () => {
  const encoded = object("v1", "Secret", "db", { data: { a: btoa("hunter2") } });
  assert.deepEqual(change(secret({ a: "hunter2" }), encoded), []);
  const web = workload(byEnvFrom(DB));
  const found = JSON.stringify(readers([encoded, web], [secret({ a: "changed" }), web]));
  assert.match(found, /"stale"/);
  assert.doesNotMatch(
    found,
    new RegExp(["hunter2", "changed"].flatMap((s) => [s, btoa(s)]).join("|")),
  );
});

Deno.test("the Secret of a CSI volume is read when that is mounted", () => {
  const pod = byMount({
    name: "files",
    csi: { driver: "d", nodePublishSecretRef: { name: "db" } },
  });
  assert.deepEqual(change(secret({ a: "1" }), secret({ a: "2" }), pod), ["stale a"]);
  assert.deepEqual(change(secret({ a: "1" }), [], pod), ["broken a"]);
});

Deno.test("a SealedSecret counts as its Secret, with the keys of its template", () => {
  const sealed = (a, b) =>
    object("bitnami.com/v1alpha1", "SealedSecret", "db", {
      spec: {
        encryptedData: { a, b },
        template: { data: { url: '{{ index . "a" }}', all: "{{ toJson . }}", fixed: "x" } },
      },
    });
  assert.deepEqual(change(sealed("A1", "B1"), sealed("A2", "B1")), ["stale a,all,url"]);
  assert.deepEqual(change(sealed("A1", "B1"), sealed("A1", "B2")), ["stale all,b"]);
  const web = workload(byVariable("b", DB));
  const [{ source, effect }] = readers([sealed("A1", "B1"), web], [sealed("A1"), web]);
  assert.deepEqual([source.kind, source.name, effect], ["Secret", "db", "broken"]);
});

Deno.test("an ExternalSecret counts as its Secret, whether or not it names the keys", () => {
  const external = (spec, template?) =>
    object("external-secrets.io/v1", "ExternalSecret", "vault", {
      spec: { target: { name: "db", template }, ...spec },
    });
  const named = (version) => ({
    data: ["a", "b"].map((key) => ({
      secretKey: key,
      remoteRef: { key, version: key === "a" ? version : "1" },
    })),
  });
  const all = (key) => ({ dataFrom: [{ extract: { key } }] });
  assert.deepEqual(change(external(named("1")), external(named("2"))), ["stale a"]);
  assert.deepEqual(change(external(all("x")), external(all("y"))), ["stale"]);
  assert.deepEqual(change(secret({ a: "1" }), external(all("x")), byVariable("a", DB)), [
    "stale a",
  ]);
  const only = { data: { url: "{{ .b }}" } };
  assert.deepEqual(change(external(named("1"), only), external(named("2"), only)), []);
  assert.deepEqual(change(external(named("1")), external(named("1"), only), byVariable("a", DB)), [
    "broken a",
  ]);

  const from = { templateFrom: [{ configMap: { name: "conf", items: [{ key: "a" }] } }] };
  const templated = external(named("1"), from);
  assert.deepEqual(change([templated, OLD], [templated, NEW]), ["stale a"]);
  assert.deepEqual(change([templated, OLD], [templated, conf({ a: "1", b: "2" })]), []);
});

Deno.test("a Secret that cert-manager takes over is not lost", () => {
  const certificate = object("cert-manager.io/v1", "Certificate", "tls", {
    spec: { secretName: "db" },
  });
  const pod = byMount(volume(DB, items("tls.crt")));
  assert.deepEqual(change(secret({ "tls.crt": "1" }), certificate, pod), ["refreshed tls.crt"]);
});

Deno.test("the kubelet does not refresh the files of an object that was immutable", () => {
  const web = workload(byMount());
  assert.deepEqual(effects([{ ...OLD, immutable: true }, web], [NEW, web]), ["stale a"]);
});

Deno.test("an unknown kind is judged only if the user has selected it", () => {
  const thing = workload(byEnvFrom(), { apiVersion: "example.com/v1", kind: "Thing" });
  const selected = annotated(thing, { "precast.dev/snapshot": "true" });
  assert.deepEqual([edit(thing), edit(selected), rolled(selected)], [[], ["stale a"], ["rolls a"]]);
});

Deno.test("a Secret that moves to a store's operator breaks nothing", () => {
  const web = workload(byVariable("a", { secret: "db" }));
  const plain = object("v1", "Secret", "db", { stringData: { a: "1" } });
  for (
    const maker of [
      object("secrets.hashicorp.com/v1beta1", "VaultStaticSecret", "from-vault", {
        spec: { destination: { name: "db", create: true } },
      }),
      object("onepassword.com/v1", "OnePasswordItem", "db", { spec: { itemPath: "vaults/a" } }),
    ]
  ) {
    assert.deepEqual(effects([plain, web], [maker, web]), ["stale a"]);
    assert.deepEqual(effects([maker, web], [web]), ["broken a"]);
  }
});
