import assert from "node:assert/strict";
import { newItem, NOWHERE } from "../../src/engine/item.ts";
import { inApplyOrder } from "../../src/hosts/apply-order.ts";
import { render } from "../../src/library/render.ts";
import { writeYaml } from "../../src/yaml/write.ts";
import { precast } from "../support/process.ts";
import { objects } from "../support/run.ts";

const ARGO = "argoproj.io/v1alpha1";
const object = (apiVersion, kind, name, body = {}, namespace = "ci") => (
  { apiVersion, kind, metadata: { name, namespace }, ...body }
);
const template = (name, spec = {}) => object(ARGO, "WorkflowTemplate", name, { spec });
const calling = (name) => ({
  templates: [{ name: "main", steps: [[{ name: "call", templateRef: { name } }]] }],
});
const nightly = object(ARGO, "CronWorkflow", "nightly", {
  spec: { workflowSpec: { workflowTemplateRef: { name: "build" } } },
});
const scripts = object("v1", "ConfigMap", "scripts", { data: { run: "make" } });
const namespace = { apiVersion: "v1", kind: "Namespace", metadata: { name: "ci" } };
const crd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "workflowtemplates.argoproj.io" },
  spec: { group: "argoproj.io", names: { kind: "WorkflowTemplate" } },
};
const SETTINGS = { functions: ["snapshot"], snapshot: { pin: true, pinSources: false } };

/** A generated object goes by its source's name and a star. */
const labels = (items) =>
  items.map(({ kind, metadata: { name, annotations } }) => {
    const source = annotations?.["precast.dev/snapshot-of"];
    return source ? `${source}*` : kind === "CustomResourceDefinition" ? "crd" : name;
  });

Deno.test("a generated object is printed before what names it, and after its Namespace and CRD", async () => {
  const build = template("build", {
    ...calling("library"),
    podSpecPatch: "volumes: [{configMap: {name: scripts}}]",
  });
  const inputs = [nightly, build, template("library"), scripts, crd, namespace];
  const expected = [
    "ci",
    "crd",
    "library*",
    "scripts*",
    "build*",
    "nightly",
    "build",
    "library",
    "scripts",
  ];
  assert.deepEqual(labels((await render(inputs, SETTINGS)).objects), expected);

  const args = [
    "render",
    "-",
    "--set",
    "functions=snapshot",
    "--set",
    "snapshot.pin=true",
  ];
  const { stdout } = await precast(args, { stdin: inputs.map(writeYaml).join("---\n") });
  assert.deepEqual(labels(objects(stdout)), expected);
  assert.equal((await precast(args, { stdin: stdout })).stdout.length, stdout.length);
});

Deno.test("an order that works is kept, and so is the order of the user's own objects", async () => {
  const inputs = [scripts, namespace, template("build"), nightly];
  assert.deepEqual(
    labels((await render(inputs, SETTINGS)).objects),
    ["scripts", "ci", "build", "build*", "nightly"],
  );
});

Deno.test("a cycle and a very long chain lose no object", () => {
  const count = 30_000;
  const items = Array.from({ length: count }, (_, i) => {
    const { metadata, ...rest } = template(`t${i}`, calling(`t${(i + 1) % count}`));
    const annotations = { "precast.dev/generated-by": "snapshot" };
    return newItem({ ...rest, metadata: { ...metadata, annotations } }, NOWHERE);
  });
  const names = (items) => items.map(({ name }) => name);
  assert.deepEqual(names(inApplyOrder(items)), names(items).reverse());
});
