// Times publish and prune on a real API server that holds 1,000 templates and 5,000 Workflows.
import { fileURLToPath } from "node:url";
import { formatTable } from "../src/cli/connecting.ts";
import type { Fields } from "../src/data/value.ts";
import { Api } from "../src/io/kubernetes/api.ts";
import { loadKubeContext } from "../src/io/kubernetes/kubeconfig.ts";
import { defaultWaitOptions, inParallel } from "../src/io/kubernetes/pacing.ts";
import { transportFor } from "../src/io/kubernetes/transport.ts";

const TEMPLATES = 1000;
const WORKFLOWS = 5000;
const RUNS = 5;
const PRECAST = fileURLToPath(new URL("../dist/precast", import.meta.url));

// The tests' helpers have no types, so they are loaded where the checker does not follow.
const fromTests = (path: string) => import(new URL(`../tests/${path}`, import.meta.url).href);
const { startCluster, kubeconfigFor } = await fromTests("support/cluster.ts");
const { scratch } = await fromTests("support/files.ts");
const { CRDS } = await fromTests("cluster/crds.ts");
const { adminClient, startProxy } = await fromTests("cluster/proxy.ts");

function object(apiVersion: string, kind: string, name: string, body: Fields): Fields {
  return { apiVersion, kind, metadata: { name, namespace: "default" }, ...body };
}

function configMap(i: number): Fields {
  return object("v1", "ConfigMap", `scripts-${i}`, {
    data: { "job.sh": `make part-${i}\n`.repeat(20) },
  });
}

function template(i: number): Fields {
  const container = { image: "alpine:3.20", command: ["sh", "/scripts/job.sh"] };
  return object("argoproj.io/v1alpha1", "WorkflowTemplate", `build-${i}`, {
    spec: {
      entrypoint: "main",
      volumes: [{ name: "scripts", configMap: { name: `scripts-${i}` } }],
      templates: [{ name: "main", container, podSpecPatch: "priorityClassName: batch" }],
    },
  });
}

function workflow(i: number, phase: string): Fields {
  const nodes = Array.from({ length: 10 }, (_, n) => [`run-${i}-${n}`, {
    phase,
    type: "Pod",
    templateName: "main",
    startedAt: "2025-01-01T00:00:00Z",
  }]);
  return object("argoproj.io/v1alpha1", "Workflow", `run-${i}`, {
    spec: { workflowTemplateRef: { name: `build-${i % TEMPLATES}` } },
    status: { phase, nodes: Object.fromEntries(nodes) },
  });
}

function range(length: number): number[] {
  return Array.from({ length }, (_, i) => i);
}

/** Runs the command, and checks that `count` objects came out as `word`. Returns the seconds it took. */
async function time(
  kubeconfig: string,
  args: string[],
  word: string,
  count: number,
): Promise<number> {
  const start = performance.now();
  const { stdout } = await new Deno.Command(PRECAST, {
    args: [...args, "--output=json", "--set=templateQuiet=0s"],
    env: { KUBECONFIG: kubeconfig },
    stderr: "inherit",
  }).output();
  const seconds = (performance.now() - start) / 1000;
  const found = new TextDecoder().decode(stdout).split(`: "${word}"`).length - 1;
  if (found !== count) throw new Error(`${args.join(" ")}: ${found} are "${word}", not ${count}`);
  return seconds;
}

await using cluster = await startCluster();
await cluster.installCrds({ stdin: CRDS });
using admin = adminClient(cluster);
await using proxy = startProxy(admin);
using dir = scratch({ kubeconfig: kubeconfigFor({ url: proxy.url }) });
const context = await loadKubeContext({ kubeconfig: cluster.kubeconfig });
const api = new Api(transportFor(context, defaultWaitOptions(console.error)));
const create = (objects: Fields[]) => inParallel(objects, (manifest) => api.create(manifest));

const rows = [["PASS", "SECONDS", "REQUESTS"]];

/** Counts the requests of one run through the proxy. Times later runs without it, if there can be any. */
async function measure(name: string, args: string[], word: string, count: number, runs = RUNS) {
  proxy.requests = [];
  const first = await time(`${dir.path}/kubeconfig`, args, word, count);
  const times: number[] = [];
  while (times.length < runs) times.push(await time(cluster.kubeconfig, args, word, count));
  const median = times.sort((a, b) => a - b)[Math.floor(runs / 2)] ?? first;
  rows.push([name, median.toFixed(1), `${proxy.requests.length}`]);
}

await create([
  ...range(TEMPLATES).flatMap((i) => [configMap(i), template(i)]),
  ...range(WORKFLOWS - TEMPLATES).map((i) => workflow(i, "Succeeded")),
]);
await measure("publish, for the first time", ["publish"], "published", TEMPLATES, 0);
await create(range(TEMPLATES).map((i) => workflow(WORKFLOWS - TEMPLATES + i, "Running")));
await measure("publish, with nothing to do", ["publish"], "published", TEMPLATES);
await measure(
  "prune, with nothing to do",
  ["prune", "--yes", "--keep=0", "--min-age=0s"],
  "keep",
  2 * TEMPLATES,
);

// Another prefix makes every template look unpublished, and each has a Workflow running.
const held = ["publish", "--set=annotationPrefix=example.com"];
await time(cluster.kubeconfig, held, "pending", TEMPLATES);
await measure("publish, with all held back by Workflows", held, "pending", TEMPLATES);

console.log(formatTable(rows).trimEnd());
