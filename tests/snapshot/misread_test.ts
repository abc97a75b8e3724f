// To YAML 1.2, `remote:` before a bracket is a map. A snapshot that was named after that is replaced.
import assert from "node:assert/strict";
import { answer, precastConfig, resourceList } from "../support/run.ts";
import { cron, note, template } from "./fixtures.ts";

const SPECS = {
  "a template": (command) => `{templates: [{name: main, container: {command: ${command}}}]}`,
  "a podSpecPatch": (command) => `{podSpecPatch: 'containers: [{command: ${command}}]'}`,
};

for (const [place, spec] of Object.entries(SPECS)) {
  Deno.test(`plain words in ${place} give the snapshot that quoted ones do`, async () => {
    const render = async (command, earlier = [cron("nightly", "t")]) => {
      const list = resourceList(
        [template("t", "SPEC"), ...earlier],
        precastConfig({ snapshot: { pin: true } }),
      );
      const { items, one } = await answer(list.replace("SPEC", spec(command)), {
        command: "snapshot",
      });
      const snapshots = items.filter((item) => note(item, "snapshot-of") === "t");
      assert.deepEqual(snapshots.map(({ metadata }) => metadata.name), [
        one("CronWorkflow").spec.workflowSpec.workflowTemplateRef.name,
      ]);
      return items.filter(({ metadata }) => metadata.name !== "t");
    };
    const right = await render('[sync, "-", "remote:"]');
    assert.deepEqual(await render("[sync, -, remote:]"), right);

    const misread = await render('[sync, "-", {remote: null}]');
    assert.notDeepEqual(misread, right);
    assert.deepEqual(await render("[sync, -, remote:]", misread), right);
  });
}
