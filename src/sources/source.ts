// Whatever can be rendered: plain files, a tree of kpt packages, a kustomization or a chart.
import type { Item, Outcome, Pass } from "../engine/mod.ts";
import type { ChartOptions } from "./chart/options.ts";
import type { FoundSettings } from "./settings.ts";

/** Objects that are rendered together, and deployed together. */
export interface Source {
  readonly type: "files" | "kustomization" | "chart";
  /** Its directory, as the user would name it. Several paths have spaces between them. */
  readonly name: string;
  /** Whether the user named it, rather than a directory above it. */
  readonly isNamed: boolean;
  /** Returns the real paths of the files that its objects depend on, once for each link to one. */
  files(chart?: ChartOptions): string[];
  /** Returns those of `files` that a template could read, and that none seems to name. */
  doubtfulFiles?(chart?: ChartOptions): string[];
  /** Returns the settings for precast that it has of its own. */
  settings(): FoundSettings;
  /** Returns its objects, after the functions have run. Faults of the input are among the results. */
  render(options: RenderOptions): Promise<Rendering>;
}

/** What the user or the host has said, apart from the files. */
export interface RenderOptions
  extends
    Pick<Pass, "overrides" | "namespace" | "appliedBy" | "isUnattended" | "exec" | "isReview"> {
  /** The settings to use in place of any that the files have, as `loadConfig` has read them. */
  readonly config?: Outcome;
  /** Whether to take kpt packages for whole, as kpt does, and so remove what deleted objects made. */
  readonly isInPlace?: boolean;
  /** Whether a kustomization may have `helmCharts`. Of `chart`, they see only the versions. */
  readonly enableHelm?: boolean;
  /** How to build a chart. */
  readonly chart?: ChartOptions;
}

export interface Rendering extends Outcome {
  /** The objects as the user's files store them. What a tool has built is not among these. */
  readonly inputs: readonly Item[];
}
