// The entry of the function commands, which is bundled with nothing else in it.
import { runMain } from "./exit.ts";
import { functionCommand } from "./function.ts";

await runMain(() => functionCommand(Deno.args));
