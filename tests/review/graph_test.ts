import assert from "node:assert/strict";
import { assertMentions } from "../support/run.ts";
import { configMap, example, pipeline, stream, workspace } from "./support.ts";

const ALL = "--set=functions=step,flink,synthesis,agent,snapshot";

async function graph(files, ...flags) {
  using dir = workspace(files);
  const { code, stdout, stderr } = await dir.precast("graph", ALL, ...flags);
  assert.equal(code, 0, stderr);
  return stdout;
}

/** The arrows, with labels in place of ids and hashes taken out. */
function arrowsOf(chart) {
  const labels = new Map([...chart.matchAll(/^ {2}(n\d+)\W+?"(.*)"/gm)].map(([, id, label]) => [
    id,
    label.replaceAll("<br>", " ").replace(/-[a-z\d]{10,16}$/, "-…"),
  ]));
  return chart.match(/n\d+ \S+> n\d+$/gm).map((line) =>
    line.replace(/n\d+/g, (id) => labels.get(id))
  ).sort();
}

Deno.test("sources lead to what is generated, and that to what refers to it", async () => {
  const chart = await graph({
    ...example("snapshot"),
    "other.yaml": stream(configMap("idle", {})),
  });
  assert.deepEqual(arrowsOf(chart), [
    "ConfigMap ci/scripts --> ConfigMap ci/scripts-…",
    "ConfigMap ci/scripts-… -.-> WorkflowTemplate ci/build",
    "ConfigMap ci/scripts-… -.-> WorkflowTemplate ci/build-…",
    "WorkflowTemplate ci/build --> WorkflowTemplate ci/build-…",
    "WorkflowTemplate ci/notify --> WorkflowTemplate ci/notify-…",
    "WorkflowTemplate ci/notify-… -.-> WorkflowTemplate ci/build",
    "WorkflowTemplate ci/notify-… -.-> WorkflowTemplate ci/build-…",
  ]);
  assert.doesNotMatch(chart, /idle|Kptfile|Precast/);
});

Deno.test("an Agent leads to its workloads, and bound objects to their Composition", async () => {
  const arrows = arrowsOf(
    await graph({ ...example("agent", "a/"), ...example("synthesis", "s/") }),
  );
  assertMentions(arrows, /^Agent .* --> ConfigMap shop\/aperture-agent$/);
  assertMentions(arrows, "ConfigMap shop/aperture-agent -.-> Deployment shop/checkout");
  assertMentions(arrows, "ConfigMap shop/db-sizing -.-> Composition shop/orders-db");
  assertMentions(arrows, "Composition shop/orders-db --> Pod shop/synthesis-orders-db-…");
});

Deno.test("steps are joined by their topics and Services, and replicas are one node", async () => {
  const http = (url) => ({ name: new URL(url).hostname.split(".")[0], http: { url } });
  const chart = await graph({
    "a.yaml": stream(
      pipeline("a", [{ name: "x", cat: {}, replicas: 3, sinks: [{ kafka: { topic: "orders" } }] }]),
      pipeline("b", [
        {
          name: "y",
          cat: {},
          replicas: 0,
          sources: [{ kafka: { topic: "orders" } }],
          sinks: [
            http("http://b-z.ci.svc/in"),
            http("https://me:TOPSECRET@hooks.example.com/TOPSECRET"),
          ],
        },
        { name: "z", cat: {}, replicas: 0, sources: [{ http: {} }] },
      ]),
    ),
  });
  assert.deepEqual(arrowsOf(chart), [
    "Kafka orders ==> step y Pipeline ci/b",
    "step x Pipeline ci/a --> Pod × 3 ci/a-x-#42;",
    "step x Pipeline ci/a ==> Kafka orders",
    "step y Pipeline ci/b ==> HTTP hooks.example.com",
    "step y Pipeline ci/b ==> step z Pipeline ci/b",
    "step z Pipeline ci/b --> Service ci/b-z",
  ]);
  assert.equal(chart.match(/Kafka/g).length, 1);
});

Deno.test("a subject with a pipeline's prefix does not join two pipelines", async () => {
  const stan = { subject: "events", subjectPrefix: "NamespacedPipelineName" };
  const named = (name) => pipeline(name, [{ name: "x", cat: {}, sources: [{ stan }] }]);
  const chart = await graph({ "a.yaml": stream(named("a"), named("b")) });
  assert.deepEqual(chart.match(/STAN<br>[^"]*/g), ["STAN<br>ci.a.events", "STAN<br>ci.b.events"]);
});

Deno.test("no name can be markup, and steps that were not checked do no harm", async () => {
  const name = '"] --> <img> `$$x$$` %%{a}%% direction TB\n#35;';
  const steps = [{ name, sources: [7, { kafka: { topic: name } }], sinks: "none" }, null];
  const chart = await graph({ "a.yaml": stream(pipeline(name, steps)) }, "--set=functions=flink");
  const labels = [...chart.matchAll(/"(.*)"/g)].map(([, label]) => label);
  assert.equal(labels.length, 3);
  for (const label of labels) {
    assert.match(label, /^([a-z\d /-]|<br>|#\d+;)+$/i);
    assert.doesNotMatch(label, /direction /);
    const shown = label.replace(/#(\d+);/g, (_, code) => String.fromCodePoint(code));
    assert.ok(shown.includes(name.replace("\n", "\ufffd")));
  }
});

Deno.test("bad input gives no chart", async () => {
  using dir = workspace({ "a.yaml": stream(pipeline("a", [{ name: "x" }])) });
  const { code, stdout, stderr } = await dir.precast("graph", ALL);
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" });
  assertMentions(stderr, "error: a.yaml: Pipeline ci/a");
});
