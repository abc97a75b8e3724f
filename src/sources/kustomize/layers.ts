// Reads a kustomization and those it builds on, and makes of each one that is safe to build.
//
// kustomize keeps the files that a kustomization names inside its directory, and a remote base
// inside its clone. It does not confine the directories that one names, so that is done here.
import { relative } from "node:path";
import {
  type Fields,
  InputError,
  isFields,
  isList,
  joinPaths,
  LIMITS,
  orElse,
  type Path,
  presentEntries,
  type Value,
} from "../../data/mod.ts";
import { errorResult, hasErrors, type Result } from "../../engine/mod.ts";
import { parseYaml, writeYaml } from "../../yaml/mod.ts";
import type { Checkout } from "../checkout.ts";
import { withFoldedKeys } from "../go-keys.ts";
import { readManifests } from "../manifests.ts";
import { readObjects } from "../settings.ts";
import { toPass, type Transformer } from "./transformers.ts";

/** One kustomization of the checkout. */
export interface Layer {
  readonly dir: string;
  readonly file: string;
  /** What to build in its place: it has lower-case keys, no links and no precast. */
  readonly kustomization: Fields;
  /** The directories that it names under `resources`, `bases` or `components`. */
  readonly bases: readonly string[];
  /** Whether it yields the settings of plugins, rather than objects to apply. */
  readonly isPlugins: boolean;
  /** The runs of precast that were among its transformers. */
  readonly passes: readonly Transformer[];
}

/** What the entries of a list are: things to build on, transformers, or other plugins' settings. */
type Role = "resources" | "transformers" | "plugins";

/** The lists whose entries may be directories. */
const ROLES = new Map<string, Role>([
  ["resources", "resources"],
  ["bases", "resources"],
  ["components", "resources"],
  ["generators", "plugins"],
  ["transformers", "transformers"],
  ["validators", "plugins"],
]);

/** The lists that name the settings of plugins. */
export const PLUGIN_KEYS = [...ROLES].flatMap(([key, role]) => role === "resources" ? [] : key);

const NOT_LAST = "precast runs after the whole build here, so list it last";

/** Keys that change nothing in what a kustomization lists. */
export const INERT_KEYS = ["apiversion", "kind", "metadata", "resources", "bases"];

/** The paths of a directory's kustomization files, of which kustomize wants exactly one. */
export function kustomizationFiles(checkout: Checkout, dir: string): string[] {
  return ["kustomization.yaml", "kustomization.yml", "Kustomization"]
    .filter((name) => checkout.find(dir, name).type !== "absent")
    .map((name) => joinPaths(dir, name));
}

/** The layer being rendered comes last. There are none if it has no kustomization. */
export function readLayers(checkout: Checkout): { layers: Layer[]; results: Result[] } {
  const reader = new LayerReader(checkout);
  reader.visit(checkout.appDir, "resources");
  return { layers: reader.layers, results: reader.results };
}

/** An entry of a list, with precast taken out of it. */
interface Vetted {
  readonly kept: readonly Value[];
  readonly passes: readonly Transformer[];
  readonly base?: string;
}

class LayerReader {
  readonly layers: Layer[] = [];
  readonly results: Result[] = [];
  readonly #passesIn = new Map<string, readonly Transformer[]>();

  constructor(private readonly checkout: Checkout) {}

  /** Adds the layers of a directory. If it is one of transformers, gives the passes among them. */
  visit(dir: string, role: Role, depth = 0): readonly Transformer[] {
    const known = this.#passesIn.get(dir);
    if (known) return known;
    this.#passesIn.set(dir, []);
    for (const file of kustomizationFiles(this.checkout, dir)) {
      orElse(() => {
        if (depth > LIMITS.depth) throw new InputError("kustomizations are nested too deeply");
        const layer = this.#read(dir, file, role, depth);
        const isForCaller = role === "transformers";
        this.layers.push(isForCaller ? { ...layer, passes: [] } : layer);
        if (isForCaller) this.#passesIn.set(dir, layer.passes);
      }, ({ message }) => this.#fail(file, message));
    }
    return this.#passesIn.get(dir) ?? [];
  }

  #read(dir: string, file: string, outer: Role, depth: number): Layer {
    const written = readKustomization(this.checkout, file);
    const lists = presentEntries(written).flatMap(([key, entries]) => {
      const own = ROLES.get(key);
      if (!own || !isList(entries)) return [];
      const role = own === "resources" ? outer : own;
      const vetted = entries.map((entry, i) => this.#vet(dir, entry, role, [file, key, i], depth));
      const first = vetted.findIndex(({ passes }) => passes.length > 0);
      if (first >= 0 && vetted.slice(first + 1).some(({ kept }) => kept.length > 0)) {
        this.#fail(file, NOT_LAST, [key, first]);
      }
      return { key, vetted };
    });

    const all = lists.flatMap(({ vetted }) => vetted);
    const passes = [...new Set(all.flatMap(({ passes }) => passes))];
    const isInert = Object.keys(written).every((key) => INERT_KEYS.includes(key));
    if (outer === "transformers" && passes.length > 0 && !isInert) {
      this.#fail(file, "precast's settings cannot be kustomized here; list them in a file instead");
    }
    const kept = lists.map(({ key, vetted }) => [key, vetted.flatMap(({ kept }) => kept)]);
    const kustomization = { ...written, ...Object.fromEntries(kept) };
    const bases = all.flatMap(({ base }) => base ?? []);
    return { dir, file, kustomization, bases, isPlugins: outer !== "resources", passes };
  }

  /** Even what looks like a URL or like YAML is checked as a path: kustomize falls back on that. */
  #vet(
    dir: string,
    entry: Value,
    role: Role,
    [file, ...at]: [string, ...Path],
    depth: number,
  ): Vetted {
    const unchanged = { kept: [entry], passes: [] };
    if (typeof entry !== "string") return unchanged;
    const { type, path } = this.checkout.find(dir, entry);
    if (type === "outside") {
      this.#fail(file, "leads out of the repository", at);
    } else if (type === "directory") {
      const passes = this.visit(path, role, depth + 1);
      const base = role === "resources" ? path : undefined;
      return { kept: [`./${relative(`/${dir}`, `/${path}`)}`], passes, base };
    } else if (hasOptionForRef(entry)) {
      this.#fail(file, "a ref cannot start with a dash, as git would take it for an option", at);
    } else if (role === "transformers") {
      const { items, results } = type === "file"
        ? readObjects(this.checkout, path)
        : readManifests(entry, file, LIMITS.inputBytes);
      // What cannot be read stays, for kustomize to refuse.
      const first = hasErrors(results) ? -1 : items.findIndex(toPass);
      if (first < 0) return unchanged;
      const passes = items.slice(first).flatMap((item) => toPass(item) ?? []);
      if (first + passes.length < items.length) this.#fail(file, NOT_LAST, at);
      // The transformers that share a file with precast go inline.
      return { kept: items.slice(0, first).map(({ object }) => writeYaml(object)), passes };
    }
    return unchanged;
  }

  #fail(file: string, message: string, path: Path = []): void {
    this.results.push(errorResult(message, { file, path }));
  }
}

function hasOptionForRef(url: string): boolean {
  const query = new URLSearchParams(url.replace(/^[^?]*/, ""));
  return ["ref", "version"].some((key) => query.get(key)?.startsWith("-"));
}

function readKustomization(checkout: Checkout, file: string): Fields {
  const { type, path } = checkout.find(".", file);
  if (type !== "file") throw new InputError("must be a file inside the repository");
  const value = parseYaml(checkout.read(path));
  if (!isFields(value)) throw new InputError("must be a map");
  return withFoldedKeys(value);
}
