// What a function tells `precast init`, so that the command need not know its kinds or its settings.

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
