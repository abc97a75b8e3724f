// `deno task bench`: dist/precast against Go's kyaml, against bare Deno, and under kpt.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { writeYaml } from "../src/yaml/write.ts";
import { CONFIG, filesOf, resourceListOf, SHAPES } from "./inputs.ts";
import { type Job, measure, type Measurement } from "./measure.ts";

type ShapeName = keyof typeof SHAPES;

const PRECAST = fileURLToPath(new URL("../dist/precast", import.meta.url));
const KYAML = ["kustomize", "cfg", "cat"];
const dir = Deno.makeTempDirSync({ prefix: "precast-bench-" });
// A well-used cache slows every start of Deno by the same amount, which would flatter the ratios.
Deno.env.set("DENO_DIR", `${dir}/deno`);

/** Short runs vary the most. */
const SHORT_RUNS = 151;

function job(command: readonly string[], shape: ShapeName, count: number): Job {
  const input = `${dir}/${shape}-${count}.yaml`;
  Deno.writeTextFileSync(input, resourceListOf(filesOf(SHAPES[shape], count)));
  return { command, input, output: Deno.makeTempFileSync({ dir }) };
}

/** A fast run that skipped the work would prove nothing. */
function checkWork(output: string, shape: ShapeName, count: number): void {
  const times = (pattern: RegExp) => output.match(pattern)?.length ?? 0;
  const expected = SHAPES[shape].work(count);
  const generated = times(/precast\.dev\/generated-by: /g);
  const injected = times(/precast\.dev\/agent-injected: /g);
  const lost = filesOf(SHAPES[shape], count).size + generated - times(/^(- )?apiVersion: /gm);
  if (generated !== expected.generated || injected !== expected.injected || lost > 0) {
    throw new Error(
      `${shape} ${count}: ${generated} generated, ${injected} injected, ${lost} lost`,
    );
  }
}

function printRow(...cells: string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

function printHeading(...cells: string[]): void {
  console.log();
  printRow(...cells);
  printRow(...cells.map(() => "---"));
}

const figures = ({ ms, megabytes }: Measurement): string =>
  `${ms.toFixed(0)} ms, ${megabytes.toFixed(0)} MB`;
const ratio = (a: number, b: number): string => `${(a / b).toFixed(a < b ? 2 : 1)}×`;

function againstGo(): void {
  printHeading("Input", "precast", "kyaml, doing no work", "Speed", "Memory");
  const inputs = [["mixed", 10_000], ["inject", 10_000], ["active", 1000], ["active", 20], [
    "crds",
    10,
  ]] as const;
  for (const [shape, count] of inputs) {
    const jobs = { precast: job([PRECAST], shape, count), kyaml: job(KYAML, shape, count) };
    const of = measure(jobs, count === 20 ? SHORT_RUNS : 7);
    checkWork(Deno.readTextFileSync(jobs.precast.output), shape, count);
    const [ours, go] = [of("precast"), of("kyaml")];
    printRow(
      `${shape} ${count}`,
      figures(ours),
      figures(go),
      ratio(go.ms, ours.ms),
      ratio(ours.megabytes, go.megabytes),
    );
  }
}

function againstBareDeno(): void {
  printHeading("Input", "precast", "Deno copying stdin", "Time");
  Deno.writeTextFileSync(
    `${dir}/copy.js`,
    "await Deno.stdin.readable.pipeTo(Deno.stdout.writable);",
  );
  const warm = {
    precast: job([PRECAST], "active", 20),
    deno: job([Deno.execPath(), "run", `${dir}/copy.js`], "active", 20),
  };
  // Nothing can be made under /dev/null, so Deno runs as in a read-only container.
  const env = { DENO_DIR: "/dev/null/none" };
  const cold = { precast: { ...warm.precast, env }, deno: { ...warm.deno, env } };
  for (const [name, jobs] of [["active 20", warm], ["active 20, no code cache", cold]] as const) {
    const of = measure(jobs, SHORT_RUNS);
    checkWork(Deno.readTextFileSync(jobs.precast.output), "active", 20);
    printRow(
      name,
      figures(of("precast")),
      figures(of("deno")),
      ratio(of("precast").ms, of("deno").ms),
    );
  }
}

function growth(): void {
  printHeading("Input", "precast", "With ten times the objects", "Time", "Memory");
  const inputs = [["mixed", 1000], ["inject", 1000], ["active", 1000], ["shared", 1000], [
    "chain",
    200,
  ], ["crds", 2]] as const;
  for (const [shape, count] of inputs) {
    const jobs = { small: job([PRECAST], shape, count), large: job([PRECAST], shape, 10 * count) };
    const of = measure(jobs, 5);
    checkWork(Deno.readTextFileSync(jobs.large.output), shape, 10 * count);
    const [small, large] = [of("small"), of("large")];
    printRow(
      `${shape} ${count}`,
      figures(small),
      figures(large),
      ratio(large.ms, small.ms),
      ratio(large.megabytes, small.megabytes),
    );
  }
}

function underKpt(): void {
  printHeading("`kpt fn render`", "precast", "`cat`", "Time");
  for (const [shape, count] of [["active", 20], ["mixed", 1000]] as const) {
    const render = (exec: string): Job => {
      const pkg = Deno.makeTempDirSync({ dir });
      const pipeline = { mutators: [{ exec, configPath: "precast.yaml" }] };
      const kptfile = {
        apiVersion: "kpt.dev/v1",
        kind: "Kptfile",
        metadata: { name: "bench" },
        pipeline,
      };
      for (
        const [path, object] of [...filesOf(SHAPES[shape], count), ["Kptfile", kptfile], [
          "precast.yaml",
          CONFIG,
        ]] as const
      ) {
        Deno.mkdirSync(dirname(`${pkg}/${path}`), { recursive: true });
        Deno.writeTextFileSync(`${pkg}/${path}`, writeYaml(object));
      }
      const command = ["kpt", "fn", "render", pkg, "--allow-exec", "--output", "unwrap"];
      return { command, input: "/dev/null", output: `${pkg}.out` };
    };
    const jobs = { precast: render(PRECAST), cat: render("cat") };
    const of = measure(jobs, 5);
    checkWork(Deno.readTextFileSync(jobs.precast.output), shape, count);
    printRow(
      `${shape} ${count}`,
      `${of("precast").ms.toFixed(0)} ms`,
      `${of("cat").ms.toFixed(0)} ms`,
      ratio(of("precast").ms, of("cat").ms),
    );
  }
}

try {
  againstGo();
  againstBareDeno();
  growth();
  underKpt();
} finally {
  Deno.removeSync(dir, { recursive: true });
}
