// Where the launcher starts all that main.ts does not serve: the functions, and the overview.
import { runMain } from "./exit.ts";
import { functionCommand } from "./function.ts";

await runMain(() => functionCommand(Deno.args));
