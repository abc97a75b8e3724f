import assert from "node:assert/strict";
import { Ajv } from "ajv";
import { readTree } from "../support/files.ts";
import { output, PRECAST, precast, ROOT } from "../support/process.ts";
import { assertMentions, objects, precastConfig } from "../support/run.ts";

const schemaOf = async (...kind) => JSON.parse(await output(PRECAST, ["schema", ...kind]));
const validatorOf = async (...kind) =>
  new Ajv({ strictTypes: false }).compile(await schemaOf(...kind));

const EXAMPLES = Object.entries(readTree(`${ROOT}/examples`))
  .filter(([path]) => path.endsWith(".yaml") && !path.includes("/templates/")).flatMap(([, text]) =>
    objects(text)
  );
const ofKind = (wanted) => EXAMPLES.filter(({ kind }) => kind === wanted);

Deno.test("each schema accepts the examples of its kind, and with no KIND, those of both", async () => {
  const either = await validatorOf();
  for (const [kind, other] of [["Precast", "FlinkJob"], ["FlinkJob", "Precast"]]) {
    const validate = await validatorOf(kind);
    assert.ok(ofKind(kind).length > 0);
    for (const object of ofKind(kind)) {
      assert.ok(validate(object), JSON.stringify(validate.errors));
      assert.ok(either(object));
    }
    assert.ok(!validate(ofKind(other)[0]));
  }
});

Deno.test("the schema accepts all the settings and jobs of the cases that succeed", async () => {
  const validate = await validatorOf();
  const cases = Object.entries(readTree(`${ROOT}/tests/conformance`)).filter(([path]) =>
    path.includes("/")
  );
  for (const [path, text] of cases) {
    const { settings = {}, items, error } = JSON.parse(text);
    const config = precastConfig({ [path.split("/")[0]]: settings });
    for (
      const object of error ? [] : [config, ...items.filter(({ kind }) => kind === "FlinkJob")]
    ) {
      assert.ok(validate(object), `${path}: ${JSON.stringify(validate.errors)}`);
    }
  }
});

Deno.test("the schema refuses an unknown key, a wrong type and a missing field", async () => {
  const validate = await validatorOf();
  const [job] = ofKind("FlinkJob");
  const wrong = [
    precastConfig({ snapshot: { pinn: false } }),
    precastConfig({ snapshot: { pin: "no" } }),
    precastConfig({ functions: ["snap"] }),
    { ...job, spec: { ...job.spec, flinkVersion: 1.2 } },
    { ...job, spec: { jflyte: { artifacts: [{ name: "a.jar" }] } } },
  ];
  for (const object of wrong) assert.ok(!validate(object), JSON.stringify(object));
});

Deno.test("every setting has a description, and defaults are given", async () => {
  const { properties: sections } = (await schemaOf("precast")).properties.spec;
  for (const [name, section] of Object.entries(sections)) {
    for (const [key, { description }] of Object.entries({ section, ...section.properties })) {
      assert.ok(description, `${name} ${key}`);
    }
  }
  const defaultOf = (fn, key) => sections[fn].properties[key].default;
  assert.equal(defaultOf("snapshot", "pin"), false);
  assert.equal(defaultOf("snapshot", "templateQuiet"), "30s");
  assert.equal(defaultOf("step", "updateInterval"), "30s");
  assert.equal(defaultOf("flink", "target"), "FlinkCluster");
});

Deno.test("an unknown KIND is bad usage", async () => {
  const { code, stdout, stderr } = await precast(["schema", "Flinkjobs"]);
  assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
  assertMentions(stderr, 'did you mean "FlinkJob"?');
});
