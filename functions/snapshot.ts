#!/usr/bin/env -S deno run --quiet --no-prompt
import { runFunction } from "../src/cli/function.ts";

await runFunction("snapshot");
