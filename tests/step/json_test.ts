import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { parseYaml } from "../../src/yaml/read.ts";
import { container, copy, D, envOf, podOf, render, stepObject } from "./support.ts";

const fixture = (name) => Deno.readTextFileSync(`${import.meta.dirname}/${name}`);
const hashOf = (text) => createHash("sha256").update(text).digest("base64");
const DEFAULTS = '"restartPolicy":"OnFailure","serviceAccountName":"pipeline"';

// every-field.txt is what json.Marshal prints for that Step with Dataflow v0.0.30's Go types.
Deno.test("the spec and status JSON are the controller's, byte for byte", async () => {
  const pod = (await render([parseYaml(fixture("every-field.json"))])).one("Pod");
  const [spec, status] = fixture("every-field.txt").split("\n");
  assert.equal(envOf(pod, "STEP_SPEC").value, spec);
  assert.equal(envOf(pod, "STEP_STATUS").value, status);
  assert.equal(pod.metadata.annotations[`${D}/hash`], hashOf(spec));
  assert.deepEqual(pod.spec.volumes.slice(0, -1), JSON.parse(spec).volumes);
});

Deno.test("null and the empty string take a field's default", async () => {
  const pod = await podOf({
    name: "",
    git: { image: "i", url: "u", path: "", branch: null },
    filter: "",
    restartPolicy: "",
    serviceAccountName: "",
    sources: [{ name: "", cron: { schedule: "s", layout: "" } }],
    sinks: [{ kafka: { name: "", topic: "", parallel: null } }],
  });
  assert.equal(
    envOf(pod, "STEP_SPEC").value,
    '{"name":"default","git":{"image":"i","url":"u","path":".","branch":"main"},' +
      '"sources":[{"name":"default","cron":{"schedule":"s","layout":"2006-01-02T15:04:05Z07:00"}}],' +
      `"sinks":[{"name":"default","kafka":{"name":"default","topic":"","parallel":1}}],${DEFAULTS}}`,
  );
});

Deno.test("a resourceFieldRef gets the divisor that Go always writes", async () => {
  const valueFrom = { resourceFieldRef: { resource: "limits.cpu" } };
  const pod = await podOf(container({ env: [{ name: "CPU", valueFrom }] }));
  assert.equal(pod.spec.containers[1].env[0].valueFrom.resourceFieldRef.divisor, "0");
});

Deno.test("later Kubernetes fields are kept as written, sorted, after the known ones", async () => {
  const volume = parseYaml('{z: {b: "", a: 0}, "9": [], "10": false, __proto__: 1, name: v}');
  const pod = await podOf(copy({ volumes: [volume] }));
  assert.ok(
    envOf(pod, "STEP_SPEC").value.includes(
      '[{"name":"v","10":false,"9":[],"__proto__":1,"z":{"a":0,"b":""}}]',
    ),
  );
  assert.deepEqual(pod.spec.volumes[0], volume);
});

Deno.test("backspace and form feed are escaped as in Go 1.16", async () => {
  const pod = await podOf({ name: "copy", map: "\b\f\\b\n" });
  assert.ok(envOf(pod, "STEP_SPEC").value.includes(String.raw`"map":"\u0008\u000c\\b\n"`));
});

Deno.test("a dollar sign is hidden from the kubelet, but not from the hash", async () => {
  const code = String.raw`echo $$ $(HOME) \$`;
  const spec = { name: "copy", handler: { runtime: "python3-9", code } };
  const pod = (await render([stepObject(spec, { status: { message: "$(A)" } })])).one("Pod");
  const [specJson, statusJson] = ["STEP_SPEC", "STEP_STATUS"].map((name) => envOf(pod, name).value);
  assert.doesNotMatch(specJson + statusJson, /\$/);
  assert.equal(JSON.parse(specJson).handler.code, code);
  assert.equal(JSON.parse(statusJson).message, "$(A)");
  assert.equal(pod.metadata.annotations[`${D}/hash`], hashOf(JSON.stringify(JSON.parse(specJson))));
});
