// A kustomization and those that it builds on.
import { type Fields, joinPaths } from "../../data/mod.ts";
import type { Result } from "../../engine/mod.ts";
import type { Checkout } from "../checkout.ts";
import type { NamedFile } from "./names.ts";
import type { Transformer } from "./transformers.ts";

/** One kustomization of the checkout. */
export interface Layer {
  readonly dir: string;
  readonly file: string;
  /** What to build in its place: it has lower-case keys, no links and no precast. */
  readonly kustomization: Fields;
  /** The files that it names itself. Its plugins may name more. */
  readonly files: readonly NamedFile[];
  /** The directories that it names under `resources`, `bases` or `components`. */
  readonly bases: readonly string[];
  /** Whether it yields the settings of plugins, rather than objects to apply. */
  readonly isPlugins: boolean;
  /** The runs of precast that were among its transformers. */
  readonly passes: readonly Transformer[];
}

/** What the entries of a list are: things to build on, transformers, or other plugins' settings. */
export type Role = "resources" | "transformers" | "plugins";

/** The lists whose entries may be directories. */
export const ROLES = new Map<string, Role>([
  ["resources", "resources"],
  ["bases", "resources"],
  ["components", "resources"],
  ["generators", "plugins"],
  ["transformers", "transformers"],
  ["validators", "plugins"],
]);

/** The lists that name the settings of plugins. */
export const PLUGIN_KEYS = [...ROLES].flatMap(([key, role]) => role === "resources" ? [] : key);

/** Keys that change nothing in what a kustomization lists. */
export const INERT_KEYS = ["apiversion", "kind", "metadata", "resources", "bases"];

/** The paths of a directory's kustomization files, of which kustomize wants exactly one. */
export function kustomizationFiles(checkout: Checkout, dir: string): string[] {
  return ["kustomization.yaml", "kustomization.yml", "Kustomization"]
    .filter((name) => checkout.find(dir, name).type !== "absent")
    .map((name) => joinPaths(dir, name));
}

export interface Layers {
  /** The layer being rendered comes last. There are none if it has no kustomization. */
  readonly layers: readonly Layer[];
  readonly results: readonly Result[];
}
