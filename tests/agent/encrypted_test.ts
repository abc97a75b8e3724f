// SOPS cannot decrypt an object that has been edited, however little of it is ciphertext.
import assert from "node:assert/strict";
import { testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import { encrypt, SOPS_PROGRAMS } from "../support/sops.ts";
import { agent, assertAccepted, listing, render, workload } from "./fixtures.ts";

testWith(
  SOPS_PROGRAMS,
  "an encrypted workload is left as it is, with a warning if it is selected",
  async () => {
    for (const keys of ["^image$", "^spec$"]) {
      const object = await encrypt(workload({ hostNetwork: false }), keys);
      const { one, all, warnings } = await render([agent(), object]);
      assert.deepEqual([one("Deployment"), all("ConfigMap")], [object, []]);
      assertMentions(warnings, "shop/web", "not injected", "[agent/encrypted]");
      await assertAccepted([listing("other"), object]);
    }
  },
);

testWith(
  SOPS_PROGRAMS,
  "one that was injected first keeps its sidecar, and the ConfigMap",
  async () => {
    const [source, configMap, plain] = (await render([agent(), workload()])).items;
    const object = await encrypt(plain, "^env$");
    for (
      const [items, settings] of [
        [[agent({ image: { tag: "9" } }), object]],
        [[source, configMap, object], { uninject: true }],
      ]
    ) {
      const { one, warnings } = await render(items, settings);
      assert.deepEqual([one("Deployment"), one("ConfigMap")], [object, configMap]);
      assertMentions(warnings, "keeps the sidecar", "[agent/encrypted]");
      assert.equal(warnings.length, 1);
    }
  },
);

testWith(SOPS_PROGRAMS, "an encrypted Agent is an error, unless another is in use", async () => {
  const source = agent({ args: ["-v"] }, { name: "secret" });
  const [inPart, whole] = [await encrypt(source, "^args$"), await encrypt(source, "^spec$")];
  for (const object of [inPart, whole]) {
    assertMentions((await render([object, workload()])).errors, "aperture/secret", "SOPS");
  }
  await assertAccepted([whole, agent(), workload()]);
});
