// The user's own text survives injection, whatever style it is written in.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { writeYaml } from "../../src/yaml/write.ts";
import { answer, precastConfig } from "../support/run.ts";
import { agent, sidecarOf } from "./fixtures.ts";

const indent = (text, by) => text.replace(/^(?!$)/gm, " ".repeat(by));
const item = (text) => `- ${indent(text, 2).slice(2)}`;
const maybe = (...texts) => fc.constantFrom("", ...texts);
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
const under = (key, body, by = 2) => body.map((text) => text && `${key}:\n${indent(text, by)}`);
const list = (key, items) => fc.constantFrom(0, 2, 4).chain((by) => under(key, items, by));

const app = fc.constantFrom(
  "- name: app # ours\n  image: 'app:1'\n",
  "# the server\n- {name: app, image: app, tty: yes}\n",
  "- name: app\n  args:\n  - |\n    two\n    lines\n",
  "- name: app\n  resources: {}\n  command: null\n  # the end\n",
);

const stub = fc.oneof(
  fc.constantFrom("- {name: aperture-agent, image: auto}\n", '- {"name": "aperture-agent"}\n'),
  joined(
    fc.constant("- name: aperture-agent # stub\n"),
    maybe("  image: auto # filled in\n", '  image: "auto"\n', "  image: agent:1.0\n"),
    maybe("  env: [{name: NODE_NAME, value: 'n'}]\n", "  env:\n    # why\n    - name: A\n"),
    maybe("  resources:\n    limits: {cpu: 1.0}\n", "  resources: {requests: {cpu: 0.50}}\n"),
  ),
);

const containers = fc.oneof(
  list("containers", app),
  list("containers", joined(app, stub)),
  list("containers", joined(stub, app)),
  joined(list("initContainers", stub), list("containers", app)),
  fc.constant("containers: [{name: app}] # flow\ninitContainers: [{name: init}]\n"),
);

const podSpec = joined(
  maybe("imagePullSecrets: [{name: mirror}]\n", "activeDeadlineSeconds: 9007199254740993\n"),
  containers,
  maybe("volumes:\n- name: v # data\n  secret: {defaultMode: 0440}\n", "volumes: [{name: v}]\n"),
);

const template = joined(
  maybe("metadata: {labels: {a: b}}\n", "metadata:\n  annotations:\n    a: 'on' # why\n"),
  under("spec", podSpec),
);

const workload = joined(
  fc.constantFrom("metadata: {name: web}\n", "metadata:\n  name: web\n  annotations: {a: b}\n"),
  fc.oneof(
    joined(fc.constant("apiVersion: v1\nkind: Pod\n"), under("spec", podSpec)),
    joined(
      fc.constantFrom(
        "apiVersion: apps/v1\nkind: Deployment\n",
        "apiVersion: batch/v1\nkind: Job\n",
      ),
      under("spec", under("template", template)),
    ),
  ),
);

const source = fc.record({
  args: fc.constant(["-v"]),
  resources: fc.constant({ limits: { cpu: 1 }, requests: { cpu: "1m" } }),
  image: fc.constant({ pullSecrets: ["mirror", "other"] }),
  initContainers: fc.constant([{ name: "init" }, { name: "fetch" }]),
  extraEnvVars: fc.constant([{ name: "A", value: "two\nlines" }]),
}, { requiredKeys: [] }).map((spec) => writeYaml(agent(spec)));

/** Gives the text of the items that come out. */
async function renderText(items, settings = {}) {
  const config = writeYaml({
    functionConfig: precastConfig({ agent: settings, ignore: ["agent/blocks-completion"] }),
  });
  const head = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n";
  const result = await answer(`${head}items:\n${items}${config}`, { command: "agent" });
  assert.deepEqual(result.errors, []);
  assert.equal(sidecarOf(result.items.at(-1))?.ports?.length, settings.uninject ? undefined : 7);
  return /^items:\n(.*?)^(?:functionConfig|results):/ms.exec(result.text)[1];
}

Deno.test("injecting twice equals once, and uninject restores the text", async () => {
  await fc.assert(
    fc.asyncProperty(source, workload, async (source, workload) => {
      const written = item(source) + item(workload);
      const once = await renderText(written);
      assert.equal(await renderText(once), once);
      assert.equal(await renderText(once, { uninject: true }), written);
    }),
    { seed: 20240611, numRuns: 150 },
  );
});

Deno.test("a comment on any line of the sidecar stays when it changes lists", async () => {
  const unplaced = workload.filter((text) =>
    !text.includes("aperture-agent") && !text.includes("# flow")
  );
  await fc.assert(
    fc.asyncProperty(
      source,
      unplaced,
      fc.nat(),
      fc.boolean(),
      async (source, workload, n, isNative) => {
        const [first, second] = isNative ? ["always", "never"] : ["never", "always"];
        const text = await renderText(item(source) + item(workload), { nativeSidecar: first });
        const [sidecar] = /^( *)- name: aperture-agent\n(\1 .*\n)+/m.exec(text);
        const lines = sidecar.trimEnd().split("\n");
        const at = n % lines.length;
        const commented = text.replace(
          sidecar,
          () => `${lines.with(at, `${lines[at]} # mine`).join("\n")}\n`,
        );
        fc.pre(!lines[at].includes("restartPolicy"));

        const moved = await renderText(commented, { nativeSidecar: second });
        assert.ok(moved.includes(`${lines[at].trim()} # mine\n`), moved);
        assert.equal(await renderText(moved, { nativeSidecar: second }), moved);
      },
    ),
    { seed: 20240611, numRuns: 60 },
  );
});
