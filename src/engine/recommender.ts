// What a function tells `precast init`, so that the command need not know its kinds or its settings.
// It is no member of KrmFunction, which would put it in the bundle that every render loads.
import type { Resource } from "../kube/mod.ts";

/** Gives undefined if the objects hold no work for the function. */
export type Recommender = (resources: readonly Resource[]) => Recommendation | undefined;

export interface Recommendation {
  /** What the function would do for these objects, in a sentence. */
  readonly purpose: string;
  readonly settings: readonly RecommendedSetting[];
}

export interface RecommendedSetting {
  readonly comment: string;
  /** The key and its value, as YAML. */
  readonly line: string;
  /** Set if only the user can tell whether it is right. It is then written as a comment. */
  readonly isSuggestion?: true;
}
