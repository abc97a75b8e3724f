// Every source under a directory, at any depth, and the files there that none of them reads.
import { isWithin, joinPaths, memoized, parentDir, relativePath } from "../../data/mod.ts";
import { cachedFiles, type FileSystem, findRepository, type PathTest } from "../../io/mod.ts";
import type { ChartOptions } from "../chart/mod.ts";
import { Checkout } from "../checkout.ts";
import { loadFile } from "../files/load.ts";
import { filesSource } from "../files/source.ts";
import { findFiles, type FoundFiles, isKustomizationFile } from "../files/walk.ts";
import { findSettings } from "../settings.ts";
import type { Source } from "../source.ts";
import { findBuilt } from "./built.ts";
import { classifyFile, type FileRole, readValuesUser } from "./classify.ts";
import { findRoots, rootOf } from "./roots.ts";

export interface SurveyOptions {
  readonly prefersKustomize?: boolean;
  readonly chart?: ChartOptions;
  /** Whether a real path is no part of the repository, as what Git ignores is not. */
  readonly isUnversioned?: PathTest;
}

/** A place is the way to a file or a directory from the top, which is itself `.`. */
export class Survey {
  readonly fs: FileSystem;
  readonly realTop: string;
  /** By place: the charts, and the kustomizations that no other builds on. */
  readonly built: ReadonlyMap<string, Source>;
  /** By place: those that a kustomization builds on. */
  readonly parts: ReadonlyMap<string, Source>;
  /** The places of the manifests that none of those reads. */
  readonly manifests: readonly string[];
  /** The places of the other files that none reads, and that could hold or feed a manifest. */
  readonly inputs: readonly string[];
  /** The places of the YAML files that seem to be for other tools. */
  readonly otherYaml: readonly string[];
  /** The places of the files that only a kustomization that was passed over would read. */
  readonly passedOver: ReadonlySet<string>;
  /** By place: why it could not be looked at. */
  readonly faults: ReadonlyMap<string, string>;
  /** By place: where each link leads. */
  readonly links: ReadonlyMap<string, string>;

  readonly #present: ReadonlySet<string>;
  readonly #read: ReadonlySet<string>;
  readonly #load = memoized((path: string) => loadFile(this.fs, path));

  /** With no `top`, it finds nothing. */
  constructor(files: FileSystem, readonly top: string | undefined, options: SurveyOptions) {
    this.realTop = top === undefined ? "/" : files.realPath(top);
    const fs = this.fs = cachedFiles(files, findRepository(this.realTop) ?? this.realTop);
    const found = walk(fs, top, this.realTop, options);
    const placeOf = (path: string) => path.slice(`${top}/`.length) || ".";
    const fromReal = (real: string) => relativePath(this.realTop, real);
    const { links = [] } = found;
    this.links = new Map(links.map(({ path, real }) => [placeOf(path), fromReal(real)]));
    const placeOfFault = (path = ".") => relativePath(joinPaths(top ?? "."), path);
    this.faults = new Map(
      found.results.map((each) => [placeOfFault(each.file?.path), each.message]),
    );
    this.#present = new Set(found.files.map(placeOf));

    const { built, parts, unused } = findBuilt(fs, top ?? ".", found, options.chart);
    const byPlace = (sources: ReadonlyMap<string, Source>) =>
      new Map([...sources].map(([dir, source]) => [placeOf(dir), source]));
    [this.built, this.parts] = [byPlace(built), byPlace(parts)];
    const sureFiles = (source: Source) => {
      const doubtful = new Set(source.doubtfulFiles?.(options.chart));
      return source.files().filter((file) => !doubtful.has(file));
    };
    const filesOf = (sources: Iterable<Source>) =>
      new Set([...new Set([...sources].flatMap(sureFiles))].map(fromReal));
    const [read, named] = [filesOf(built.values()), filesOf(unused.values())];
    const isRead = (place: string) => read.has(this.links.get(place) ?? place);

    const unread = [...this.#present].filter((place) => !isRead(place));
    const { manifest = [], input = [], unrelated = [] } = Object.groupBy(
      unread,
      (place) => this.#roleOf(place, named.has(place)),
    );
    this.manifests = manifest;
    this.otherYaml = unrelated.filter((place) => /\.ya?ml$/.test(place));
    this.#read = read.union(new Set(manifest));
    this.inputs = [...new Set([...input, ...named.difference(this.#read)])]
      .filter((place) => !options.isUnversioned?.(fs, joinPaths(this.realTop, place)));

    const skipped = found.kustomizations.flatMap(({ dir, isBuilt }) =>
      !isBuilt && unused.get(dir) || []
    );
    this.passedOver = filesOf(skipped);
  }

  /** `isNamed` is whether a kustomization or a chart that is not built would read the file. */
  #roleOf(place: string, isNamed: boolean): FileRole {
    const path = this.pathTo(place);
    const role = classifyFile(this.fs, path, place);
    if (!isNamed) return role;
    // A patch need not be a whole object.
    const isWhole = role === "manifest" && !isKustomizationFile(place) &&
      this.#load(path).items.length > 0;
    return isWhole ? "manifest" : "input";
  }

  /** Returns the places at which a source starts. They are exact around the `changed` files. */
  findRoots(changed = this.manifests): Set<string> {
    const checkout = new Checkout(this.fs, "/", this.realTop);
    const hasSettings = (place: string) => {
      const { items, errors } = findSettings(checkout, [joinPaths(checkout.appDir, place)]);
      return items.length + errors.length > 0;
    };
    return findRoots({
      manifests: this.manifests,
      toolDirs: new Set([...this.built.keys(), ...this.parts.keys()]),
      hasSettings,
      read: (place) => this.#load(this.pathTo(place)),
    }, changed);
  }

  /** Returns the path by which the user would name a place. */
  pathTo(place: string): string {
    return joinPaths(this.top ?? ".", place);
  }

  has(place: string): boolean {
    return this.#present.has(place);
  }

  /** Returns whether a kustomization or a chart is at a place. */
  hasTool(place: string): boolean {
    return this.built.has(place) || this.parts.has(place);
  }

  /** Returns those of `places` whose names stand in a manifest that lists values files. */
  findValuesAmong(places: readonly string[]): string[] {
    const texts = [...places.length > 0 ? this.#read : []]
      .flatMap((place) => readValuesUser(this.fs, joinPaths(this.realTop, place)) ?? []);
    const names = new Set(texts.flatMap((text) => text.match(/[\w.-]+\.ya?ml\b/g) ?? []));
    return places.filter((place) => names.has(place.slice(place.lastIndexOf("/") + 1)));
  }

  /** Returns whether a source reads the file at a place. */
  reads(place: string): boolean {
    return this.#read.has(place);
  }

  /**
   * Returns all sources by place. Two versions of a directory must divide their plain manifests in
   * the same way, so the caller may give more roots, and more files to take for manifests. Those
   * that are `displaced` also count for their own directory.
   */
  sources(
    roots: ReadonlySet<string> = this.findRoots(),
    more: readonly string[] = [],
    displaced: readonly string[] = [],
  ): Map<string, Source> {
    const groups = Map.groupBy(
      [...new Set([...this.manifests, ...more])].sort(),
      (place) => rootOf(place, roots),
    );
    for (const [dir, places] of Map.groupBy(displaced, parentDir)) {
      groups.set(dir, [...new Set([...groups.get(dir) ?? [], ...places])].sort());
    }
    // An empty source says that nothing was found.
    if (groups.size + this.built.size === 0 && this.top !== undefined) groups.set(".", []);
    const plain = [...groups].map(([root, places]): [string, Source] => {
      const files = places.map((place) => this.pathTo(place));
      const found = { files, kustomizations: [], results: [] };
      return [root, filesSource(this.fs, [this.pathTo(root)], found, this.#load)];
    });
    return new Map([...plain, ...this.built]);
  }
}

function walk(
  fs: FileSystem,
  top: string | undefined,
  realTop: string,
  { prefersKustomize, isUnversioned }: SurveyOptions,
): FoundFiles {
  return findFiles(fs, top === undefined ? [] : [top], prefersKustomize, {
    root: findRepository(realTop),
    entersKustomizations: true,
    repeatsLinks: true,
    takesFile: () => true,
    // A directory inside is found under its own name.
    takesDirectory: ({ name, isSymlink }, real) =>
      name !== ".git" && name !== "node_modules" && !isUnversioned?.(fs, real) &&
      !(isSymlink && isWithin(real, realTop)),
  });
}
