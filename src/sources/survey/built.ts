// Which of the kustomizations and charts under a directory are deployed by themselves.
import { joinPaths, memoized, orElse, parentDir } from "../../data/mod.ts";
import { type FileSystem, findRepository } from "../../io/mod.ts";
import { CHART_FILE, type ChartOptions, chartSource, isLibraryChart } from "../chart/mod.ts";
import { Checkout, checkoutAround } from "../checkout.ts";
import { type FoundFiles, isKustomizationFile } from "../files/walk.ts";
import { kustomizationFiles } from "../kustomize/layers.ts";
import { LayerReader } from "../kustomize/reader.ts";
import { kustomizationSource } from "../kustomize/source.ts";
import type { Source } from "../source.ts";

/** Each is by its directory, as the walk has named that. */
export interface BuiltSources {
  readonly built: Map<string, Source>;
  /** The kustomizations and charts that a kustomization builds on. */
  readonly parts: Map<string, Source>;
  /** Library charts, Components that nothing uses, and kustomizations that the walk has passed over. */
  readonly unused: Map<string, Source>;
}

interface Candidate {
  readonly dir: string;
  readonly real: string;
  /** Whether it can be deployed by itself. */
  readonly isWhole: boolean;
  readonly source: Source;
}

/** The `files` of the sources that it returns go by `chart`, and are listed only once. */
export function findBuilt(
  fs: FileSystem,
  top: string,
  found: FoundFiles,
  chart: ChartOptions | undefined,
): BuiltSources {
  const candidates = findCandidates(fs, top, found).map(({ source, ...rest }) => {
    const listFiles = memoized(source.files);
    return { ...rest, source: { ...source, files: () => listFiles(chart) } };
  });
  const layersBelow = (above: readonly Candidate[]) =>
    new Set(
      above.flatMap(({ real, source }) =>
        source.files().filter((file) =>
          isKustomizationFile(file) || file.endsWith(`/${CHART_FILE}`)
        )
          // A chart that another depends on is still one that can be installed.
          .filter((file) => source.type === "kustomization" || isKustomizationFile(file))
          .map(parentDir).filter((dir) => dir !== real)
      ),
    );
  const wholes = candidates.filter(({ isWhole }) => isWhole);
  const named = layersBelow(wholes);
  // In a cycle each is a part of another and of nothing outside, and that is for kustomize to report.
  const parts = layersBelow(wholes.filter(({ dir, real }) => dir === top || !named.has(real)));

  const sorted: BuiltSources = { built: new Map(), parts: new Map(), unused: new Map() };
  for (const { dir, real, isWhole, source } of candidates) {
    const role = dir !== top && parts.has(real) ? "parts" : isWhole ? "built" : "unused";
    sorted[role].set(dir, source);
  }
  return sorted;
}

function findCandidates(
  fs: FileSystem,
  top: string,
  { kustomizations, charts = [] }: FoundFiles,
): Candidate[] {
  const root = kustomizations.length + charts.length > 0 && findRepository(fs.realPath(top));
  const open = (dir: string) => {
    const real = fs.realPath(dir);
    return { real, checkout: root ? new Checkout(fs, root, real) : checkoutAround(fs, dir) };
  };
  const readerFor = memoized((checkout: Checkout) => new LayerReader(checkout), ({ root }) => root);
  return [
    ...kustomizations.flatMap(({ dir, isBuilt }) => {
      const { real, checkout } = open(dir);
      const text = readKustomization(checkout);
      // Flux's object of that name is often in a file of that name.
      if (/^apiVersion:\W*kustomize\.toolkit\.fluxcd\.io\//m.test(text)) return [];
      const isWhole = isBuilt && (dir === top || !/^kind:\W*Component\b/m.test(text));
      const source = kustomizationSource(
        checkout,
        joinPaths(dir),
        dir === top,
        readerFor(checkout),
      );
      return { dir, real, isWhole, source };
    }),
    ...charts.map((dir) => {
      const { real, checkout } = open(dir);
      const source = chartSource(fs, checkout, joinPaths(dir), dir === top);
      return { dir, real, isWhole: !isLibraryChart(checkout), source };
    }),
  ];
}

/** What is wrong with it is for the render to say. */
function readKustomization(checkout: Checkout): string {
  const [file = ""] = kustomizationFiles(checkout, checkout.appDir);
  const { type, path } = checkout.find(".", file);
  return type === "file" ? orElse(() => checkout.read(path), () => "") : "";
}
