import assert from "node:assert/strict";
import * as z from "zod/mini";
import * as classic from "zod";
import { defineFunction } from "../../src/library/define.ts";
import { RenderError } from "../../src/library/outcome.ts";
import { render, runFunction } from "../../src/library/render.ts";
import { readTree } from "../support/files.ts";
import { precast, ROOT } from "../support/process.ts";
import { assertMentions, objects, precastConfig } from "../support/run.ts";

const object = (kind, name, rest = {}) => ({ apiVersion: "v1", kind, metadata: { name }, ...rest });
const STEP = { functions: ["step"] };

const PIPELINE = {
  apiVersion: "dataflow.argoproj.io/v1alpha1",
  kind: "Pipeline",
  metadata: { name: "clicks", namespace: "shop" },
  spec: { steps: [{ name: "copy", cat: {} }] },
};

async function faultsOf(promise) {
  const error = await promise.then(() => assert.fail("it succeeded"), (error) => error);
  assert.ok(error instanceof RenderError, error.stack);
  return error.message.split("\n");
}

for (const example of ["step", "flink", "agent", "synthesis", "snapshot"]) {
  Deno.test(`render gives what the command gives for the ${example} example`, async () => {
    const dir = `${ROOT}/examples/${example}`;
    const inputs = Object.entries(readTree(dir))
      .filter(([name]) => /^(?!kustomization|expected)[\w-]+\.yaml$/.test(name))
      .flatMap(([, text]) => objects(text));
    const untouched = structuredClone(inputs);
    const { stdout } = await precast(["render", "-o", "json", dir]);
    // Strict equality tells a key that holds undefined from one that is absent.
    assert.deepEqual((await render(inputs)).objects, JSON.parse(stdout).items);
    assert.deepEqual(inputs, untouched);
  });
}

Deno.test("what comes out shares nothing with what went in, or with a later render", async () => {
  const input = object("ConfigMap", "a", { data: { key: "value" } });
  const first = await render([input, PIPELINE], STEP);
  const expected = structuredClone(first);
  first.objects[0].data.key = "changed";
  first.objects[1].spec.containers[0].resources.limits.cpu = "changed";
  assert.deepEqual(await render([input, PIPELINE], STEP), expected);
});

Deno.test("given settings win over a Precast among the objects", async () => {
  const inputs = [PIPELINE, precastConfig({ ...STEP, step: { workload: "StatefulSet" } })];
  assert.equal((await render(inputs)).objects[0].kind, "StatefulSet");
  assert.equal((await render(inputs, STEP)).objects[0].kind, "Pod");
});

Deno.test("Lists, class instances, dates, big integers and __proto__ are data", async () => {
  class Service {
    apiVersion = "v1";
    kind = "Service";
    metadata = { name: "a", creationTimestamp: new Date(0), uid: undefined };
    spec = { ...JSON.parse('{"__proto__": 1}'), big: 2n ** 63n - 1n, small: 2n };
  }
  const { objects: [service] } = await render([{ kind: "List", items: [new Service()] }]);
  assert.deepEqual(service.metadata, { name: "a", creationTimestamp: "1970-01-01T00:00:00.000Z" });
  assert.deepEqual(Object.entries(service.spec), [
    ["__proto__", 1],
    ["big", 2n ** 63n - 1n],
    ["small", 2],
  ]);
});

Deno.test("all that is not an object of JSON data is reported together", async () => {
  const loop = object("Service", "loop");
  loop.spec = { loop };
  const odd = (spec) => object("Service", "odd", { spec });
  const faults = await faultsOf(
    render([null, { kind: "Pod" }, loop, odd(NaN), odd(new Map()), odd([undefined]), odd(odd)]),
  );
  assert.deepEqual(faults.map((line) => line.replace(/^error: /, "")), [
    "objects[0]: expected a Kubernetes object, not null",
    "objects[1]: Pod (unnamed): apiVersion: is required",
    "objects[2]: spec: holds itself, or is nested more than 200 deep",
    "objects[3]: spec: must be JSON data, not NaN",
    "objects[4]: spec: must be JSON data, not a Map",
    "objects[5]: spec[0]: must be JSON data, not undefined",
    "objects[6]: spec: must be JSON data, not a Function",
  ]);
  assertMentions(await faultsOf(render(PIPELINE)), "objects: must be an array");
  assertMentions(await faultsOf(render([], "all")), "settings", "must be a map");
});

Deno.test("warnings come back as results", async () => {
  const pending = { absent: 1 };
  const { results: [warning] } = await render([PIPELINE], { ...STEP, step: { pending } });
  assert.equal(warning.severity, "warning");
  assert.deepEqual([warning.file.path, warning.tags.code], ["settings", "step/unused-pending"]);
});

Deno.test("runFunction names the nearest function and the nearest setting", async () => {
  assertMentions(await faultsOf(runFunction("stepp", [])), 'did you mean "step"?');
  assertMentions(await faultsOf(runFunction("step", [], { rbak: true })), "spec.step.rbak", "rbac");
});

const twin = defineFunction({
  name: "twin",
  run({ objects, generate, consume }) {
    for (const source of objects.filter(({ kind }) => kind === "Service")) {
      generate(object("ConfigMap", source.metadata.name, { data: undefined }), source);
      consume(source);
    }
  },
});

Deno.test("a function of one's own owns its output", async () => {
  const first = await runFunction(twin, [object("Service", "a")]);
  const [source, output] = first.objects.map(({ metadata }) => metadata.annotations);
  assert.equal(source["config.kubernetes.io/local-config"], "true");
  assert.equal(output["precast.dev/generated-by"], "twin");
  assert.deepEqual(await runFunction(twin, first.objects), first);

  const clash = runFunction(twin, [object("Service", "a"), object("ConfigMap", "a")]);
  assertMentions(await faultsOf(clash), "hand-written object in objects[1]");
});

Deno.test("a name that precast uses, or that is no DNS label, is refused", () => {
  for (const name of ["snapshot", "functions", "../up", "", undefined]) {
    assert.throws(() => defineFunction({ name, run() {} }), /^TypeError: cannot name a function/);
  }
});

Deno.test("settings and parse take either flavour of zod", async () => {
  for (const zod of [z, classic]) {
    const seen = [];
    const fn = defineFunction({
      name: "probe",
      settings: { count: zod.number() },
      run({ objects: [first], settings, parse }) {
        seen.push(settings.count, parse(first, zod.string(), ["spec"]));
      },
    });
    const input = (spec) => [object("Service", "a", { spec })];
    await runFunction(fn, input("x"), { count: 2 });
    assert.deepEqual(seen, [2, "x"]);
    assertMentions(await faultsOf(runFunction(fn, input("x"))), "spec.probe.count: is required");
    assertMentions(
      await faultsOf(runFunction(fn, input(1), { count: 2 })),
      "spec: must be a string",
    );
  }
});

function setting(...changes) {
  const run = ({ objects: [first], set }) => changes.forEach((change) => set(first, ...change));
  return runFunction({ name: "edit", run }, [object("Service", "a", { spec: { list: [1, 2] } })]);
}

Deno.test("set replaces, appends, makes what is missing and removes", async () => {
  const { objects: [{ spec }] } = await setting(
    [["spec", "list", 2], 3],
    [["spec", "list", 1], "two"],
    [["spec", "list", 0], undefined],
    [["spec", "new", 0, "deep"], true],
    [["spec", "absent", "key"], undefined],
  );
  assert.deepEqual(spec, { list: ["two", 3], new: [{ deep: true }] });
});

Deno.test("set never overwrites what stands in its way", async () => {
  const faults = await faultsOf(
    setting([["spec", "list", "key"], 1], [["spec", 0], 1], [["spec", "list", 5], 1]),
  );
  assertMentions(faults, "Service a: spec.list: must be a map, not a list");
  assertMentions(faults, "Service a: spec: must be a list, not a map");
  assertMentions(faults, "Service a: spec.list: has no entry 5");
});

Deno.test("the context shows nothing internal, and an assignment is not lost silently", async () => {
  const run = (context) => {
    assert.deepEqual(Object.keys(context).sort().join(" "), CONTEXT);
    assert.deepEqual(context.objects, [object("Service", "a")]);
    assert.throws(() => context.warn({ ...context.objects[0] }, "a copy"), /not a copy/);
    context.objects[0].metadata.name = "b";
  };
  await assert.rejects(runFunction({ name: "probe", run }, [object("Service", "a")]), /read only/);
});

const CONTEXT = "consume defaultNamespace error generate info objects parse set settings warn";

Deno.test("a near miss of one of its kinds is an error", async () => {
  const fn = { name: "probe", kinds: [{ apiVersion: "example.com/v1", kind: "Widget" }], run() {} };
  const input = { ...object("widget", "a"), apiVersion: "example.com/v1" };
  assertMentions(await faultsOf(runFunction(fn, [input])), 'did you mean "Widget"?');
});
