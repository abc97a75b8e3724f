// Asks the functions what they recommend for some objects.
import type { Recommendation, Recommender } from "../engine/mod.ts";
import type { Resource } from "../kube/mod.ts";
import { recommendAgent } from "./agent/mod.ts";
import { recommendFlink } from "./flink/mod.ts";
import { FUNCTION_NAMES } from "./pipeline.ts";
import { recommendSnapshot } from "./snapshot/mod.ts";
import { recommendStep } from "./step/mod.ts";
import { recommendSynthesis } from "./synthesis/mod.ts";

const RECOMMENDERS: Readonly<Record<string, Recommender>> = {
  step: recommendStep,
  flink: recommendFlink,
  synthesis: recommendSynthesis,
  agent: recommendAgent,
  snapshot: recommendSnapshot,
};

/** The functions that have work among `resources`, in order, each with what it recommends. */
export function recommend(resources: readonly Resource[]): Map<string, Recommendation> {
  return new Map(FUNCTION_NAMES.flatMap((name) => {
    const recommendation = RECOMMENDERS[name]?.(resources);
    return recommendation ? [[name, recommendation]] : [];
  }));
}
