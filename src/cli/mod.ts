// What the library's `serve` shares with the function commands.
export { catchErrors } from "./exit.ts";
export { serve } from "./function.ts";
