// Reads a kustomization and those it builds on, and makes of each one that is safe to build.
//
// kustomize keeps the files that a kustomization names inside its directory, and a remote base
// inside its clone. It does not confine the directories that one names, so that is done here.
import {
  type Fields,
  InputError,
  isFields,
  isList,
  LIMITS,
  orElse,
  type Path,
  presentEntries,
  relativePath,
  type Value,
} from "../../data/mod.ts";
import { errorResult, hasErrors, type Result } from "../../engine/mod.ts";
import { parseYaml, writeYaml } from "../../yaml/mod.ts";
import type { Checkout } from "../checkout.ts";
import { withFoldedKeys } from "../go-keys.ts";
import { readManifests } from "../manifests.ts";
import { readObjects } from "../settings.ts";
import {
  INERT_KEYS,
  kustomizationFiles,
  type Layer,
  type Layers,
  type Role,
  ROLES,
} from "./layers.ts";
import { findFilesNamedIn } from "./names.ts";
import { toPass, type Transformer } from "./transformers.ts";

const NOT_LAST = "precast runs after the whole build here, so list it last";

/** What one directory has, in one role. */
interface Visit {
  readonly dir: string;
  readonly role: Role;
  readonly depth: number;
  readonly layers: Layer[];
  readonly results: Result[];
  readonly below: Visit[];
  /** If it is a directory of transformers, the runs of precast among them. */
  readonly passes: Transformer[];
}

/** An entry of a list, with precast taken out of it. */
interface Vetted {
  readonly kept: readonly Value[];
  readonly passes: readonly Transformer[];
  readonly base?: string;
}

/** Reads each kustomization of a repository once, however many others build on it. */
export class LayerReader {
  readonly #visits = new Map<string, Visit>();

  constructor(private readonly checkout: Checkout) {}

  read(dir: string): Layers {
    const seen = new Set<string>();
    const gather = (visit: Visit): Visit[] => {
      if (seen.has(visit.dir)) return [];
      seen.add(visit.dir);
      return [...visit.below.flatMap(gather), visit];
    };
    const visits = gather(this.#visit(dir, "resources", 0));
    return {
      layers: visits.flatMap(({ layers }) => layers),
      results: visits.flatMap(({ results }) => results),
    };
  }

  #visit(dir: string, role: Role, depth: number): Visit {
    const known = this.#visits.get(`${role} ${dir}`);
    if (known) return known;
    const visit: Visit = { dir, role, depth, layers: [], results: [], below: [], passes: [] };
    this.#visits.set(`${role} ${dir}`, visit);
    for (const file of kustomizationFiles(this.checkout, dir)) {
      orElse(() => {
        if (depth > LIMITS.depth) throw new InputError("kustomizations are nested too deeply");
        const layer = this.#read(visit, file);
        const isForCaller = role === "transformers";
        visit.layers.push(isForCaller ? { ...layer, passes: [] } : layer);
        if (isForCaller) visit.passes.push(...layer.passes);
      }, ({ message }) => fail(visit, message, [file]));
    }
    return visit;
  }

  #read(visit: Visit, file: string): Layer {
    const { dir, role: outer } = visit;
    const written = readKustomization(this.checkout, file);
    const lists = presentEntries(written).flatMap(([key, entries]) => {
      const own = ROLES.get(key);
      if (!own || !isList(entries)) return [];
      const role = own === "resources" ? outer : own;
      const vetted = entries.map((entry, i) => this.#vet(visit, entry, role, [file, key, i]));
      const first = vetted.findIndex(({ passes }) => passes.length > 0);
      if (first >= 0 && vetted.slice(first + 1).some(({ kept }) => kept.length > 0)) {
        fail(visit, NOT_LAST, [file, key, first]);
      }
      return { key, vetted };
    });

    const all = lists.flatMap(({ vetted }) => vetted);
    const passes = [...new Set(all.flatMap(({ passes }) => passes))];
    const isInert = Object.keys(written).every((key) => INERT_KEYS.includes(key));
    if (outer === "transformers" && passes.length > 0 && !isInert) {
      const message = "precast's settings cannot be kustomized here; list them in a file instead";
      fail(visit, message, [file]);
    }
    const kept = lists.map(({ key, vetted }) => [key, vetted.flatMap(({ kept }) => kept)]);
    const kustomization = { ...written, ...Object.fromEntries(kept) };
    const bases = all.flatMap(({ base }) => base ?? []);
    const files = findFilesNamedIn(this.checkout, dir, kustomization);
    return { dir, file, kustomization, files, bases, isPlugins: outer !== "resources", passes };
  }

  /** Even what looks like a URL or like YAML is checked as a path: kustomize falls back on that. */
  #vet(visit: Visit, entry: Value, role: Role, at: Place): Vetted {
    const { dir, depth } = visit;
    const unchanged = { kept: [entry], passes: [] };
    if (typeof entry !== "string") return unchanged;
    const { type, path } = this.checkout.find(dir, entry);
    if (type === "outside") {
      fail(visit, "leads out of the repository", at);
    } else if (type === "directory") {
      const below = this.#visit(path, role, depth + 1);
      visit.below.push(below);
      const base = role === "resources" ? path : undefined;
      return { kept: [`./${relativePath(dir, path)}`], passes: below.passes, base };
    } else if (hasOptionForRef(entry)) {
      fail(visit, "a ref cannot start with a dash, as git would take it for an option", at);
    } else if (role === "transformers") {
      const { items, results } = type === "file"
        ? readObjects(this.checkout, path)
        : readManifests(entry, at[0], LIMITS.inputBytes);
      // What cannot be read stays, for kustomize to refuse.
      const first = hasErrors(results) ? -1 : items.findIndex(toPass);
      if (first < 0) return unchanged;
      const passes = items.slice(first).flatMap((item) => toPass(item) ?? []);
      if (first + passes.length < items.length) fail(visit, NOT_LAST, at);
      // The transformers that share a file with precast go inline.
      return { kept: items.slice(0, first).map(({ object }) => writeYaml(object)), passes };
    }
    return unchanged;
  }
}

/** A file, and a field in it. */
type Place = readonly [string, ...Path];

function fail({ results }: Visit, message: string, [file, ...path]: Place): void {
  results.push(errorResult(message, { file, path }));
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
