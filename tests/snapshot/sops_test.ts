// What SOPS has encrypted is never edited or copied. The judge is the real sops.
import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { kptRender, packageFiles, stream } from "../support/kpt.ts";
import { output, precast, testWith } from "../support/process.ts";
import { assertMentions, objects, run } from "../support/run.ts";
import {
  argo,
  calling,
  CHOSEN,
  configMap,
  cron,
  deployment,
  mounting,
  note,
  object,
  render,
  renderByDefault,
  template,
} from "./fixtures.ts";

const SECRET_FILE = stream(
  configMap("keys", { token_encrypted: "a" }),
  template("lib", { ...mounting("scripts"), token_encrypted: "b" }),
  argo("CronWorkflow", "own", { workflowSpec: mounting("scripts") }),
  deployment("web", ["scripts"], {}),
);
const OTHERS = stream(
  configMap("scripts"),
  template("build", { ...mounting("keys", "scripts"), ...calling("lib") }),
  cron("nightly", "lib"),
);

const MODES = [
  ["--encrypted-regex", "^(data|image)$"],
  ["--encrypted-suffix", "_encrypted"],
  ["--unencrypted-regex", "^(apiVersion|kind|metadata)$"],
  ["--unencrypted-suffix", "a"],
];

testWith(
  ["sops", "age-keygen", "kpt"],
  "a file still decrypts after a render in place",
  async () => {
    using keys = scratch();
    const env = { SOPS_AGE_KEY_FILE: `${keys.path}/key` };
    await output("age-keygen", ["-o", env.SOPS_AGE_KEY_FILE]);
    const recipient = (await output("age-keygen", ["-y", env.SOPS_AGE_KEY_FILE])).trim();
    const snapshot = { pin: true, workloadSelector: {} };
    const names = MODES.map((_, i) => `in-${i}/secret.yaml`);
    using dir = scratch(packageFiles("", { functions: ["snapshot"], snapshot }));
    const sops = (...args) => output("sops", args, { cwd: dir.path, env });
    const plain = (i, text = SECRET_FILE) => text.replaceAll("namespace: ci", `namespace: in-${i}`);
    for (const [i, mode] of MODES.entries()) {
      dir.write({ [names[i]]: plain(i), [`in-${i}/others.yaml`]: plain(i, OTHERS) });
      await sops("-e", "-i", "--age", recipient, ...mode, names[i]);
    }

    const files = await kptRender(dir);
    for (const [i, name] of names.entries()) {
      assert.deepEqual(objects(await sops("-d", name)), objects(plain(i)), MODES[i].join(" "));
      assert.match(files[`in-${i}/others.snapshot.precast.yaml`], /name: tpl-/);
    }
    const withCiphertext = Object.keys(files).filter((name) => files[name].includes("ENC["));
    assert.deepEqual(withCiphertext, names);
    const { code, stderr } = await precast(["check"], { cwd: dir.path });
    assert.equal(code, 0, stderr);
    assertMentions(stderr, "Deployment in-0/web", "SOPS", "[snapshot/cannot-roll]");
  },
);

const encrypted = (item) => ({ ...item, sops: { mac: "ENC[AES256_GCM,data:AA==,type:str]" } });

Deno.test("an encrypted template stays live, with a warning only if it was asked for", async () => {
  const items = [encrypted(template("build")), cron("nightly", "build")];
  const result = await render(items);
  assert.deepEqual([result.items, result.warnings], [items, []]);
  assertMentions(result.infos, "ci/build", "stays live", "SOPS");
  const asked = await render([encrypted(template("build", {}, { annotations: CHOSEN }))]);
  assertMentions(asked.warnings, "ci/build", "SOPS", "[snapshot/stays-live]");
});

Deno.test("one that was encrypted after it was pinned is refused, not undone", async () => {
  const { items } = await renderByDefault([
    configMap("scripts"),
    template("t", mounting("scripts")),
  ]);
  const { errors } = await renderByDefault(
    items.map((item) => note(item, "pins") ? encrypted(item) : item),
  );
  assertMentions(errors, "ci/t", "SOPS has encrypted this", "decrypt it");
});

Deno.test("no function generates from an encrypted object", async () => {
  const pipeline = object("dataflow.argoproj.io/v1alpha1", "Pipeline", "p", {
    spec: { steps: [{ name: "a", cat: {} }] },
  });
  const { errors } = await run("step", [encrypted(pipeline)]);
  assertMentions(errors, "Pipeline ci/p", "SOPS has encrypted this", "step function");
});
