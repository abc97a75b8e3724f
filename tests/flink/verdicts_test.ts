import assert from "node:assert/strict";
import { objects } from "../support/run.ts";
import { render } from "./support.ts";

const [{ base, cases }] = objects(Deno.readTextFileSync(new URL("verdicts.yaml", import.meta.url)));

Deno.test("precast refuses what Apache's operator did, and nothing that it accepted", async () => {
  const disagreements = [];
  for (const [verdict, spec] of cases) {
    const { errors } = await render({
      target: "FlinkDeployment",
      defaultFlinkDeployment: { spec: base },
      job: { flinkDeployment: { spec } },
    });
    if ((verdict === "accepted") !== (errors.length === 0)) {
      disagreements.push({ verdict, spec, errors });
    }
  }
  assert.ok(cases.length > 100);
  assert.deepEqual(disagreements, []);
});
