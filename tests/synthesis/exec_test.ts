// Running programs, through the real command and with its real permissions.
import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { PATH, PRECAST, ROOT, spawn, testWith } from "../support/process.ts";
import { assertMentions, precastConfig, resourceList } from "../support/run.ts";
import { boundTo, configMap } from "./fixtures.ts";

const sh = (script, spec = {}) => ({ command: ["sh", "-c", script], ...spec });

const listOf = (spec, inputs = []) =>
  resourceList(boundTo(inputs, spec), precastConfig({ synthesis: { run: "local" } }));

const execute = (spec, { inputs, ...options } = {}) =>
  spawn(PRECAST, ["synthesis", "--allow-exec"], { stdin: listOf(spec, inputs), ...options });

async function assertFails(running, ...words) {
  const { code, stderr } = await running;
  assertMentions(stderr, "error: ", ...words);
  assert.equal(code, 1);
  return stderr;
}

/** A zombie has ended too: where nothing reaps orphans, it stays in the table. */
async function assertEnds(pid) {
  for (let tries = 0; tries < 200; tries++) {
    const { stdout } = await spawn("ps", ["-o", "stat=", "-p", pid.trim()]);
    if (/^\s*(Z|$)/.test(stdout)) return;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  assert.fail(`process ${pid} is still running`);
}

/** More than a pipe holds. */
const LARGE = [configMap("large", { text: "x".repeat(200_000) })];

Deno.test("without --allow-exec nothing runs, and the error names the flag", async () => {
  using dir = scratch();
  const stdin = listOf(sh("touch ran"));
  await assertFails(
    spawn(PRECAST, ["synthesis"], { stdin, cwd: dir.path }),
    "synthesis.run",
    "--allow-exec",
  );
  assert.deepEqual(dir.files(), {});
});

Deno.test("functions/synthesis.ts points to the command that may run programs", async () => {
  const script = `${ROOT}/functions/synthesis.ts`;
  const running = spawn(script, ["--allow-exec"], { stdin: listOf(sh("echo {}")) });
  await assertFails(running, "precast synthesis --allow-exec");
});

Deno.test("a program gets PATH and Eno's variables, and no others", async () => {
  const script = "console.log(JSON.stringify({results: [{message: " +
    "Object.keys(Deno.env.toObject()).filter((key) => !key.startsWith('DENO_')).sort().join()}]}))";
  const { stderr } = await execute({ command: ["deno", "eval", script], execTimeout: "1m" }, {
    env: { TOKEN: "hunter2" },
  });
  assertMentions(stderr, /: COMPOSITION_NAME,COMPOSITION_NAMESPACE,IMAGE,PATH,SYNTHESIS_UUID$/);
});

Deno.test("the default command is found on the PATH", async () => {
  using dir = scratch({ synthesize: "#!/bin/sh\necho {}\n" });
  await assertFails(execute({}), '"synthesize"', "not on the PATH");
  Deno.chmodSync(`${dir.path}/synthesize`, 0o755);
  assert.equal((await execute({}, { env: { PATH: `${dir.path}:${PATH}` } })).code, 0);
});

Deno.test("a program that cannot be started is told apart", async () => {
  using dir = scratch({ plain: "echo {}" });
  const start = (...command) => execute({ command }, { cwd: dir.path });
  await assertFails(start("./absent"), '"./absent"', "working directory");
  await assertFails(start("./plain"), '"./plain"', "not executable");
  await assertFails(start("echo", "\0"), '"echo"', "NUL");
});

Deno.test("a failure gives the status and the end of stderr, and never stdout", async () => {
  const short = await assertFails(execute(sh("echo hunter2; echo why >&2; exit 3")), "status 3");
  assert.match(short, /its stderr: why\n$/);
  assert.ok(!short.includes("hunter2"));
  const long = await assertFails(execute(sh("seq 100000 >&2; exit 1")), "stderr: ...", "100000");
  assert.ok(long.length < 3000);
});

Deno.test("a signal is named", async () => {
  await assertFails(execute(sh("kill -TERM $$")), "signal SIGTERM");
});

Deno.test("stdout must be UTF-8, and within its limit", async () => {
  await assertFails(execute(sh("printf '\\377'")), "not UTF-8");
  await assertFails(execute({ command: ["yes"], execTimeout: "2m" }), "32 MiB");
});

Deno.test("a program need not read stdin", async () => {
  assert.equal((await execute(sh("echo {}"), { inputs: LARGE })).code, 0);
  const stuck = sh("sleep 600", { execTimeout: "250ms" });
  await assertFails(execute(stuck, { inputs: LARGE }), "timeout of 0.25s");
});

Deno.test("a timeout longer than a timer can hold does not fire at once", async () => {
  const spec = sh("sleep 0.1; echo {}", { execTimeout: "1000h", podTimeout: "1000h" });
  assert.equal((await execute(spec)).code, 0);
});

testWith(["ps"], "the timeout ends a child that was left holding the pipes", async () => {
  using dir = scratch();
  const spec = sh("sleep 600 & echo $! > pid; echo {}", { execTimeout: "2s" });
  await assertFails(execute(spec, { cwd: dir.path }), "left a process", "timeout");
  await assertEnds(dir.read("pid"));
});

testWith(["ps"], "stopping precast ends the program", async () => {
  using dir = scratch();
  const spec = sh("echo $$ > pid; kill -TERM $PPID; sleep 600", { execTimeout: "2m" });
  const { code, stdout } = await execute(spec, { cwd: dir.path });
  assert.deepEqual([code, stdout], [143, ""]);
  await assertEnds(dir.read("pid"));
});
