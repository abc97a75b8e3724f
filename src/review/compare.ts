// Renders two versions of a path, and compares each environment in it with its other version.
import { equal, joinPaths, type Value } from "../data/mod.ts";
import { hasErrors, type Outcome, type Result, warningResult, withResults } from "../engine/mod.ts";
import {
  type Checkout,
  checkoutAround,
  type Environment,
  findEnvironments,
  type FoundFiles,
  readLayers,
  renderEnvironment,
  type RenderOptions,
} from "../hosts/mod.ts";
import { exists, type FileSystem } from "../io/mod.ts";
import { mapMembers } from "./content.ts";
import { type Comparison, diffRenders } from "./diff.ts";

/** One version of what is compared. */
export interface Side {
  readonly fs: FileSystem;
  /** One directory, or files that are rendered together. None if this version lacks them. */
  readonly paths: readonly string[];
  readonly options: RenderOptions;
}

export interface EnvironmentDiff extends Comparison {
  /** As the user would name the new version, or the old if there is no other. */
  readonly path: string;
}

export interface Compared {
  readonly diffs: readonly EnvironmentDiff[];
  /** The old version's warnings are of no use: it can no longer be changed. */
  readonly oldErrors: readonly Result[];
  readonly results: readonly Result[];
}

export async function compareSides(
  old: Side,
  current: Side,
  prefersKustomize?: boolean,
): Promise<Compared> {
  const befores = byPlace(old, prefersKustomize);
  const afters = byPlace(current, prefersKustomize);
  const compared: Compared[] = [];
  for (const place of new Set([...afters.keys(), ...befores.keys()])) {
    const oldVersion = befores.get(place) ?? findBase(old, place, prefersKustomize);
    const newVersion = afters.get(place) ?? findBase(current, place, prefersKustomize);
    const before = oldVersion ? await renderEnvironment(oldVersion, old.options) : NOTHING;
    const rendered = newVersion ? await renderEnvironment(newVersion, current.options) : NOTHING;
    const after = oldVersion?.type === "files" && newVersion?.type === "files"
      ? withResults(rendered, ignoredChanges([old, oldVersion], [current, newVersion]))
      : rendered;

    const oldErrors = before.results.filter(({ severity }) => severity === "error");
    const path = (newVersion ? current : old).paths.map((path) => joinPaths(path, place)).join(" ");
    const diffs = hasErrors([...oldErrors, ...after.results])
      ? []
      : [{ path, ...diffRenders(before.items, after.items) }];
    compared.push({ diffs, oldErrors, results: after.results });
  }
  return mergeCompared(compared);
}

const NOTHING: Outcome = { items: [], results: [] };

export function mergeCompared(all: readonly Compared[]): Compared {
  return {
    diffs: all.flatMap(({ diffs }) => diffs),
    oldErrors: all.flatMap(({ oldErrors }) => oldErrors),
    results: all.flatMap(({ results }) => results),
  };
}

/** The way from a side's directory to one inside it. */
function placeIn({ paths: [top = "."] }: Side, dir: string): string {
  return joinPaths(".", dir.slice(top.length));
}

function byPlace(side: Side, prefersKustomize?: boolean): Map<string, Environment> {
  const { fs, paths } = side;
  const environments = paths.length > 0 ? findEnvironments(fs, paths, prefersKustomize) : [];
  return new Map(
    environments.map((each) => [each.type === "files" ? "." : placeIn(side, each.dir), each]),
  );
}

/** A kustomization that another builds on in only one version has not been added or removed. */
function findBase(
  { fs, paths: [top] }: Side,
  place: string,
  prefersKustomize?: boolean,
): Environment | undefined {
  if (top === undefined || place === "." || !exists(fs, `${top}/${place}`)) return undefined;
  return findEnvironments(fs, [`${top}/${place}`], prefersKustomize)
    .find((each) => each.type === "kustomization" && each.isNamed);
}

type Reading = readonly [Side, FoundFiles];

/** Warns of each kustomization that was passed over, and that has changed in a way that cannot show. */
function ignoredChanges(old: Reading, current: Reading): Result[] {
  const readings = [old, current];
  const places = readings.flatMap(([side, { kustomizations }]) =>
    kustomizations.filter(({ isBuilt }) => !isBuilt).map(({ dir }) => placeIn(side, dir))
  );
  if (places.length === 0) return [];
  const readers = readings.map(([{ fs, paths: [top = "."] }, { files }]) => {
    const read = new Set(files.filter((file) => exists(fs, file)).map((file) => fs.realPath(file)));
    return (place: string) => {
      const dir = `${top}/${place}`;
      return exists(fs, dir) ? unreadParts(checkoutAround(fs, dir), read) : undefined;
    };
  });
  const message = "has changed in what only kustomize reads, which this diff does not show; " +
    "if kustomize is what deploys it, add --kustomize";
  return [...new Set(places)].flatMap((place) => {
    const [before, after] = readers.map((reader) => reader(place));
    const file = joinPaths(current[0].paths[0] ?? ".", place);
    return before && after && !equal(before, after)
      ? warningResult("diff/ignored-kustomization", message, { file })
      : [];
  });
}

/** Each layer of a kustomization, and the files that it names and that are not among `read`. */
function unreadParts(checkout: Checkout, read: ReadonlySet<string>): Value[] {
  return readLayers(checkout).layers.map(({ dir, kustomization }) => {
    const withContent = (value: Value): Value => {
      if (typeof value !== "string") return mapMembers(value, withContent);
      // A generator names a file as `key=path`.
      const { type, path } = checkout.find(dir, value.replace(/^.*?=/, ""));
      const isUnread = type === "file" && !read.has(joinPaths(checkout.root, path));
      return isUnread ? [value, checkout.readBytes(path).toBase64()] : value;
    };
    return withContent(kustomization);
  });
}
