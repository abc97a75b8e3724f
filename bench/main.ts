// `deno task bench [TABLE...]`: prints the tables of docs/performance.md, or only those named.
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { setIn } from "../src/data/path.ts";
import { suggestion } from "../src/data/text.ts";
import type { Fields } from "../src/data/value.ts";
import { writeYaml } from "../src/yaml/write.ts";
import { CONFIG, inputFiles, KPTFILE, packageFiles, SHAPES, writeList } from "./inputs.ts";
import { type Job, measure, type Measurement } from "./measure.ts";
import { monorepoFiles } from "./monorepo.ts";

type ShapeName = keyof typeof SHAPES;

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const PRECAST = `${ROOT}dist/precast`;
/** The commit of 0.1.0. The next release may take at most 1.1 times as long. */
const LAST_RELEASE = "bee6201";
const dir = Deno.makeTempDirSync({ prefix: "precast-bench-" });
/** A well-used cache slows every start of Deno by the same amount, which would flatter the ratios. */
const NEW_CACHE = { DENO_DIR: `${dir}/deno` };

/** Short runs vary the most. */
const SHORT_RUNS = 151;

function job(command: readonly string[], shape: ShapeName, count: number): Job {
  const input = `${dir}/${shape}-${count}.yaml`;
  Deno.writeTextFileSync(input, writeList(inputFiles(SHAPES[shape], count)));
  return { command, input, output: Deno.makeTempFileSync({ dir }), env: NEW_CACHE };
}

/** A job that reads files, not stdin. */
function fileJob(...command: string[]): Job {
  return { command, input: "/dev/null", output: Deno.makeTempFileSync({ dir }), env: NEW_CACHE };
}

/** Returns a new directory that holds the files. */
function writeTree(files: Iterable<readonly [string, Fields]>): string {
  const tree = Deno.makeTempDirSync({ dir });
  for (const [path, object] of files) {
    Deno.mkdirSync(dirname(`${tree}/${path}`), { recursive: true });
    Deno.writeTextFileSync(`${tree}/${path}`, writeYaml(object));
  }
  return tree;
}

function shell(script: string): void {
  const command = new Deno.Command("sh", { args: ["-ec", script], cwd: ROOT, stderr: "inherit" });
  if (!command.outputSync().success) throw new Error(`failed: ${script}`);
}

/** A fast run that skipped the work would prove nothing. */
function checkWork(output: string, shape: ShapeName, count: number): void {
  const times = (pattern: RegExp) => output.match(pattern)?.length ?? 0;
  const expected = SHAPES[shape].work(count);
  const generated = times(/precast\.dev\/generated-by: /g);
  const injected = times(/precast\.dev\/agent-injected: /g);
  const lost = inputFiles(SHAPES[shape], count).size + generated - times(/^(- )?apiVersion: /gm);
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
const ratio = (a: number, b: number): string => `${(a / b).toFixed(a < 2 * b ? 2 : 1)}×`;

function againstGo(): void {
  shell(`cd bench/peer && go build -o "${dir}/peer"`);
  printHeading(
    "Input",
    "precast",
    "Go SDK, doing no work",
    "Speed",
    "Memory",
    "Speed against kyaml",
  );
  const inputs = [["mixed", 10_000], ["inject", 10_000], ["active", 1000], ["active", 20], [
    "crds",
    10,
  ]] as const;
  for (const [shape, count] of inputs) {
    const jobs = {
      precast: job([PRECAST], shape, count),
      sdk: job([`${dir}/peer`], shape, count),
      kyaml: job(["kustomize", "cfg", "cat"], shape, count),
    };
    const of = measure(jobs, count === 20 ? SHORT_RUNS : 5);
    checkWork(Deno.readTextFileSync(jobs.precast.output), shape, count);
    const [ours, sdk] = [of("precast"), of("sdk")];
    printRow(
      `${shape} ${count}`,
      figures(ours),
      figures(sdk),
      ratio(sdk.ms, ours.ms),
      ratio(ours.megabytes, sdk.megabytes),
      ratio(of("kyaml").ms, ours.ms),
    );
  }
}

function againstLastRelease(): void {
  const last = Deno.makeTempDirSync({ dir });
  shell(`git archive ${LAST_RELEASE} | tar -x -C "${last}"; cd "${last}"; deno task -q build`);
  printHeading("Input", "precast", `At ${LAST_RELEASE}`, "Time");
  for (const [shape, count] of [["active", 20], ["mixed", 10_000]] as const) {
    const jobs = {
      now: job([PRECAST], shape, count),
      last: job([`${last}/dist/precast`], shape, count),
    };
    const of = measure(jobs, count === 20 ? SHORT_RUNS : 21);
    for (const { output } of [jobs.now, jobs.last]) {
      checkWork(Deno.readTextFileSync(output), shape, count);
    }
    printRow(
      `${shape} ${count}`,
      figures(of("now")),
      figures(of("last")),
      ratio(of("now").ms, of("last").ms),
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
  printHeading("Input", "precast", "With ten times as many", "Time", "Memory");
  const compare = (title: string, jobs: { small: Job; large: Job }, runs: number) => {
    const of = measure(jobs, runs);
    const [small, large] = [of("small"), of("large")];
    printRow(
      title,
      figures(small),
      figures(large),
      ratio(large.ms, small.ms),
      ratio(large.megabytes, small.megabytes),
    );
    return Deno.readTextFileSync(jobs.large.output);
  };

  const inputs = [["mixed", 1000], ["inject", 1000], ["active", 1000], ["shared", 1000], [
    "chain",
    200,
  ], ["crds", 2]] as const;
  for (const [shape, count] of inputs) {
    const jobs = { small: job([PRECAST], shape, count), large: job([PRECAST], shape, 10 * count) };
    checkWork(compare(`${shape} ${count}`, jobs, 3), shape, 10 * count);
  }

  for (const [layout, count] of [["sibling", 200], ["nested", 20]] as const) {
    const [small, large] = [
      writeTree(packageFiles(layout, count)),
      writeTree(packageFiles(layout, 10 * count)),
    ];
    for (const command of ["render", "check", "graph"]) {
      const jobs = {
        small: fileJob(PRECAST, command, small),
        large: fileJob(PRECAST, command, large),
      };
      const output = compare(`${count} ${layout} packages, ${command}`, jobs, 3);
      const snapshots = new Set(output.match(/tpl-\w+/g)).size;
      if (command !== "check" && snapshots !== 10 * count) {
        throw new Error(`${layout}: ${snapshots} snapshots`);
      }
    }
  }
}

function underKpt(): void {
  printHeading("`kpt fn render`", "precast", "`cat`", "Time");
  for (const [shape, count] of [["active", 20], ["mixed", 1000]] as const) {
    const render = (exec: string): Job => {
      const kptfile = setIn(KPTFILE, ["pipeline", "mutators", 0, "exec"], exec);
      const tree = writeTree([...inputFiles(SHAPES[shape], count), ["Kptfile", kptfile], [
        "precast.yaml",
        CONFIG,
      ]]);
      return fileJob("kpt", "fn", "render", tree, "--allow-exec", "--output", "unwrap");
    };
    const jobs = { precast: render(PRECAST), cat: render("cat") };
    const of = measure(jobs, 5);
    checkWork(Deno.readTextFileSync(jobs.precast.output), shape, count);
    const [ours, cat] = [of("precast").ms, of("cat").ms];
    printRow(
      `${shape} ${count}`,
      `${ours.toFixed(0)} ms`,
      `${cat.toFixed(0)} ms`,
      ratio(ours, cat),
    );
  }
}

function reviewOfMonorepo(hasSettings: boolean): void {
  const apps = 50;
  const tree = writeTree(monorepoFiles(apps, hasSettings));
  const git = `git -C "${tree}" -c user.name=bench -c user.email=bench@example.com`;
  shell(`${git} init -q && ${git} add . && ${git} commit -q --no-gpg-sign -m Start`);
  const edited = `${tree}/apps/app-0/base/config.yaml`;
  Deno.writeTextFileSync(edited, Deno.readTextFileSync(edited).replace("info", "debug"));

  const script = (text: string) => fileJob("sh", "-ec", `cd "${tree}"; ${text}`);
  const diff = (path: string) => script(`"${PRECAST}" diff --base HEAD ${path} || [ $? = 1 ]`);
  const jobs = {
    root: diff("."),
    app: diff("apps/app-0"),
    check: script(`"${PRECAST}" check 2>&1`),
    loop: script('for dir in apps/*/overlays/*; do kustomize build "$dir"; done'),
  };
  const of = measure(jobs, 5);
  const expected = [
    [jobs.root, `objects in 2 of ${2 * apps} environments`],
    [jobs.app, "objects in 2 of 2 environments"],
    [jobs.check, `checked ${2 * apps} sources`],
  ] as const;
  for (const [{ output }, words] of expected) {
    if (!Deno.readTextFileSync(output).includes(words)) throw new Error(`expected "${words}"`);
  }

  const heading = `${2 * apps} overlays, ${hasSettings ? "with" : "without"} settings`;
  printHeading(heading, "precast", "Against", "Which takes", "Time");
  const rows = [
    ["`diff` of the root, after one edit", "root", "`diff` of that app", "app"],
    ["`check`", "check", "A loop of `kustomize build`", "loop"],
  ] as const;
  for (const [title, ours, rival, theirs] of rows) {
    const [a, b] = [of(ours).ms, of(theirs).ms];
    printRow(title, `${a.toFixed(0)} ms`, rival, `${b.toFixed(0)} ms`, ratio(a, b));
  }
}

const TABLES = {
  go: againstGo,
  release: againstLastRelease,
  start: againstBareDeno,
  growth,
  kpt: underKpt,
  review: () => [false, true].forEach(reviewOfMonorepo),
};

try {
  const unknown = Deno.args.find((name) => !Object.hasOwn(TABLES, name));
  if (unknown) throw new Error(`no table "${unknown}"${suggestion(unknown, Object.keys(TABLES))}`);
  for (const [name, print] of Object.entries(TABLES)) {
    if (Deno.args.length === 0 || Deno.args.includes(name)) print();
  }
} finally {
  Deno.removeSync(dir, { recursive: true });
}
