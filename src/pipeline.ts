import { agent } from "./agent/mod.ts";
import { flink } from "./flink/mod.ts";
import type { KrmFunction } from "./krm/function.ts";
import { snapshot } from "./snapshot/mod.ts";
import { step } from "./step/mod.ts";
import { synthesis } from "./synthesis/mod.ts";

/** precast's functions, in the order in which they run: each sees the output of those before it. */
export const FUNCTIONS: readonly KrmFunction[] = [step, flink, synthesis, agent, snapshot];
