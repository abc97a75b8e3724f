import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { output, precast, ROOT, spawn } from "../support/process.ts";

const JOB = `apiVersion: config.kubernetes.io/v1
kind: ResourceList
items:
- apiVersion: precast.dev/v1alpha1
  kind: FlinkJob
  metadata: {name: job}
  spec:
    image: flink
    flinkVersion: "1.20"
    mainClass: Job
    jarFiles: [gs://jars/job.jar]
    args:
    - `;

/** What only the full parser reads, and the exit code. */
const ARGUMENTS = [
  [">-\n      folded\n      text", 0],
  ["|+2\n       kept\n", 0],
  ["plain on\n      two lines", 0],
  ['"\\e\\x41\\N\\U0001F600 on\n      two lines"', 0],
  ["&anchor one\n    - *anchor", 0],
  ["!!str 1\n    - !!binary aGk=\n    - !<tag:yaml.org,2002:str> 2\n    - !own%21 3", 0],
  ["!bad^tag 1", 1],
  ['"not closed', 1],
  ["a \x07 bell", 1],
];

Deno.test("the bundle does what the sources do", async (test) => {
  using dist = scratch();
  await output(Deno.execPath(), ["task", "build", dist.path], { cwd: ROOT });
  const compare = async (args, options) => {
    const bundled = await spawn(`${dist.path}/precast`, args, options);
    assert.deepEqual(bundled, await precast(args, options));
    return bundled;
  };

  await test.step("in the review commands", async () => {
    const commands = [
      [["diff", "/dev/null", "examples/platform"], 1, /^\+ Deployment shop\/checkout in /m],
      [["check", "examples/platform"], 0, /^ok: \d+ objects to apply/m],
      [["graph", "examples/platform"], 0, /^flowchart LR\n {2}n0/],
      [["schema"], 0, /"const": "FlinkJob"/],
    ];
    for (const [args, expected, pattern] of commands) {
      const { code, stdout, stderr } = await compare(args, { cwd: ROOT });
      assert.equal(code, expected, stderr);
      assert.match(stdout + stderr, pattern);
    }
  });

  await test.step("as a function, on YAML that needs the full parser", async () => {
    for (const [argument, expected] of ARGUMENTS) {
      const { code, stdout, stderr } = await compare(["flink"], { stdin: `${JOB}${argument}\n` });
      assert.equal(code, expected, stderr);
      if (expected === 0) assert.match(stdout, /kind: FlinkCluster/);
      else assert.match(stderr, /^error: stdin: line \d+, column \d+: /);
    }
  });
});
