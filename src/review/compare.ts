// Renders two versions of a path, and compares each environment in it with its other version.
import { relative } from "node:path";
import { equal, joinPaths, type Value } from "../data/mod.ts";
import { hasErrors, type Outcome, type Result, warningResult, withResults } from "../engine/mod.ts";
import { decodeText, exists, type FileSystem } from "../io/mod.ts";
import { findSources, type FoundSources, type RenderOptions, type Source } from "../sources/mod.ts";
import { parseYaml } from "../yaml/mod.ts";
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
  const find = ({ fs, paths }: Side): FoundSources =>
    paths.length > 0 ? findSources(fs, paths, prefersKustomize) : { sources: [], passedOver: [] };
  const [oldFound, newFound] = [find(old), find(current)];
  const [befores, afters] = [byPlace(old, oldFound.sources), byPlace(current, newFound.sources)];
  const compared: Compared[] = [];
  for (const place of new Set([...afters.keys(), ...befores.keys()])) {
    const oldVersion = befores.get(place) ?? findBase(old, place, prefersKustomize);
    const newVersion = afters.get(place) ?? findBase(current, place, prefersKustomize);
    const before = await oldVersion?.render(old.options) ?? NOTHING;
    const rendered = await newVersion?.render(current.options) ?? NOTHING;
    const after = place === "." && oldVersion && newVersion
      ? withResults(rendered, ignoredChanges([old, oldFound], [current, newFound]))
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

/** Returns the sources by the way from the side's directory to each. */
function byPlace({ paths: [top = "."] }: Side, sources: readonly Source[]): Map<string, Source> {
  return new Map(
    sources.map((
      source,
    ) => [source.isNamed ? "." : relative(`/${top}`, `/${source.name}`), source]),
  );
}

/** A kustomization that another builds on in only one version has not been added or removed. */
function findBase(
  { fs, paths: [top] }: Side,
  place: string,
  prefersKustomize?: boolean,
): Source | undefined {
  if (top === undefined || place === "." || !exists(fs, `${top}/${place}`)) return undefined;
  return findSources(fs, [`${top}/${place}`], prefersKustomize).sources
    .find(({ type, isNamed }) => type === "kustomization" && isNamed);
}

type Version = readonly [Side, FoundSources];

/** Warns of each kustomization that was passed over, and that has changed in a way that cannot show. */
function ignoredChanges(old: Version, current: Version): Result[] {
  const [before, after] = [unreadFiles(old), unreadFiles(current)];
  const message = "has changed in what only kustomize reads, which this diff does not show; " +
    "if kustomize is what deploys it, add --kustomize";
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((place) => {
    const isInBoth = [old, current].every(([{ fs, paths }]) => exists(fs, `${paths[0]}/${place}`));
    const file = joinPaths(current[0].paths[0] ?? ".", place);
    return isInBoth && !equal(before.get(place), after.get(place))
      ? warningResult("diff/ignored-kustomization", message, { file })
      : [];
  });
}

/** Returns, for each kustomization that was passed over, the content that no source has read. */
function unreadFiles([side, { sources, passedOver }]: Version): Map<string, Value[]> {
  if (passedOver.length === 0) return new Map();
  const read = new Set(sources.flatMap((source) => source.files()));
  const content = (file: string): Value => {
    const bytes = side.fs.readFile(file);
    // A comment in the kustomization itself changes nothing.
    const isKustomization = /\/kustomization(\.ya?ml)?$/i.test(file);
    return isKustomization ? parseYaml(decodeText(bytes)) : bytes.toBase64();
  };
  return new Map([...byPlace(side, passedOver)].map(([place, source]) => [
    place,
    source.files().filter((file) => !read.has(file)).map(content),
  ]));
}
