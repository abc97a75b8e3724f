import assert from "node:assert/strict";
import { scratch } from "../support/files.ts";
import { output, precast, ROOT, spawn } from "../support/process.ts";

Deno.test("the bundle's review commands do what the sources do", async () => {
  using dist = scratch();
  await output(Deno.execPath(), ["task", "build", dist.path], { cwd: ROOT });
  const commands = [
    ["diff", "/dev/null", "examples/platform"],
    ["check", "examples/platform"],
    ["graph", "examples/platform"],
    ["schema"],
  ];
  for (const args of commands) {
    const bundled = await spawn(`${dist.path}/precast`, args, { cwd: ROOT });
    assert.deepEqual(bundled, await precast(args, { cwd: ROOT }));
  }
});
