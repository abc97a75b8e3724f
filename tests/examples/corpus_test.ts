// Public manifests from the upstream projects. They are kept outside the repository.
import assert from "node:assert/strict";
import { readTree } from "../support/files.ts";
import { precast } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";

const CORPUS = Deno.env.get("PRECAST_CORPUS");
const test = (name, fn) => Deno.test(`${name} (needs PRECAST_CORPUS)`, { ignore: !CORPUS }, fn);
const filesIn = (dir) =>
  Object.keys(readTree(`${CORPUS}/${dir}`)).map((name) => `${CORPUS}/${dir}/${name}`);

async function render(paths, ...settings) {
  const all = "functions=step,flink,synthesis,agent,snapshot";
  const args = [all, ...settings].flatMap((setting) => ["--set", setting]);
  const { code, stdout, stderr } = await precast(["render", "-o", "json", ...paths, ...args]);
  const annotated = (key) =>
    code === 0 && JSON.parse(stdout).items.some(({ metadata }) => metadata.annotations?.[key]);
  return { code, stderr, annotated };
}

test("every public Pipeline gives Pods", async () => {
  for (const file of filesIn("step/examples")) {
    const { annotated, stderr } = await render([file], "step.workload=StatefulSet");
    assert.ok(annotated("precast.dev/generated-by"), `${file}: ${stderr}`);
  }
});

test("every public Composition gives a Pod, but for the one that lacks its Synthesizer", async () => {
  for (const file of filesIn("synthesis/examples")) {
    const { annotated, stderr } = await render([file], "synthesis.executorImage=eno");
    if (file.includes("02-go-synthesizer")) {
      assertMentions(stderr, "error", "Synthesizer", "not among the inputs");
    } else assert.ok(annotated("precast.dev/generated-by"), `${file}: ${stderr}`);
  }
});

test("every public template is frozen", async () => {
  for (const file of filesIn("snapshot/examples")) {
    const { code, annotated, stderr } = await render([file], "snapshot.configMapSelector={}");
    assert.equal(code, 0, stderr);
    assert.equal(
      annotated("precast.dev/snapshot-of"),
      /^kind: \w*WorkflowTemplate/m.test(Deno.readTextFileSync(file)),
      file,
    );
  }
});

test("every public workload is injected, unless it clashes on a port or uses the host's network", async () => {
  for (const file of filesIn("agent/workloads")) {
    const { annotated, stderr } = await render(
      [`${CORPUS}/agent/agents/sidecar.json`, file],
      "agent.unknownNamespace=inject",
    );
    if (!annotated("precast.dev/agent-injected")) assertMentions(stderr, /port 8080|hostNetwork/);
  }
});

test("every public Agent is read, and every CRD passes through", async () => {
  const crds = ["flink", "snapshot/crds", "step/crds", "synthesis/crd"].map((
    dir,
  ) => [`${CORPUS}/${dir}`]);
  for (const paths of [...filesIn("agent/agents").map((file) => [file]), ...crds]) {
    const { code, stderr } = await render(paths);
    assert.equal(code, 0, stderr);
  }
});
