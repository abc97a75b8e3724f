import type { KrmFunction } from "../engine/mod.ts";
import { agent } from "./agent/mod.ts";
import { flink } from "./flink/mod.ts";
import { snapshot } from "./snapshot/mod.ts";
import { step } from "./step/mod.ts";
import { synthesis } from "./synthesis/mod.ts";

/** precast's functions, in the order in which they run: each sees the output of those before it. */
export const FUNCTIONS: readonly KrmFunction[] = [step, flink, synthesis, agent, snapshot];

export const FUNCTION_NAMES: readonly string[] = FUNCTIONS.map(({ name }) => name);
