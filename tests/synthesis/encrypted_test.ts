import assert from "node:assert/strict";
import { testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import { encrypt, SOPS_PROGRAMS } from "../support/sops.ts";
import {
  boundTo,
  composition,
  configMap,
  podOf,
  render,
  renderLocally,
  symphony,
  synthesizer,
} from "./fixtures.ts";

testWith(SOPS_PROGRAMS, "an encrypted source is left to Eno, and cannot be run here", async () => {
  const spec = { synthesisEnv: [{ name: "TOKEN", value: "hunter2" }] };
  for (
    const items of [
      [synthesizer(), await encrypt(composition(spec), "^value$")],
      [synthesizer(), await encrypt(symphony(spec), "^value$")],
      [await encrypt(synthesizer({ podTimeout: "1m" }), "^spec$"), composition()],
    ]
  ) {
    const result = await render(items);
    assert.deepEqual(result.items, items);
    assertMentions(result.warnings, "SOPS", "[synthesis/not-synthesized]");
    assertMentions((await renderLocally(items)).errors, "SOPS", "a local run");
  }
});

testWith(SOPS_PROGRAMS, "an encrypted input serves a Pod, but no program is given it", async () => {
  const items = boundTo([await encrypt(configMap("sizes"), "^data$")]);
  assert.doesNotMatch(JSON.stringify(await podOf(items)), /ENC\[/);
  const exec = () => assert.fail("the program was run");
  assertMentions((await renderLocally(items, { exec })).errors, "SOPS", "ConfigMap shop/sizes");
});
