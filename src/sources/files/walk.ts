// Finds the manifest files under the paths that the user gave.
import ignore, { type Ignore } from "ignore";
import { InputError, isWithin, joinPaths, parentDir } from "../../data/mod.ts";
import { errorResult, type Result } from "../../engine/mod.ts";
import { compareUtf8 } from "../../go/mod.ts";
import { decodeText, describeFileError, type FileSystem } from "../../io/mod.ts";

/** The last two are what macOS and Emacs leave beside a file. */
export const MANIFEST = /^Kptfile$|^(?!\._|\.#).*\.(ya?ml|json)$/is;

export function isKustomizationFile(path: string): boolean {
  return /(^|\/)(kustomization\.ya?ml|Kustomization)$/.test(path);
}

/** What a walk takes. */
export interface WalkRules {
  /** The real path that no link may leave. By default, that of the directory being walked. */
  readonly root?: string;
  readonly takesFile: (name: string) => boolean;
  readonly takesDirectory: (entry: { name: string; isSymlink: boolean }, real: string) => boolean;
  /** Whether to go on into a chart or a kustomization, and to take its files like any other. */
  readonly entersKustomizations?: boolean;
  /** Whether to take a file in each directory that has a link to it, as environments may share one. */
  readonly repeatsLinks?: boolean;
}

const USUAL_RULES: WalkRules = {
  takesFile: (name) => MANIFEST.test(name),
  takesDirectory: ({ name }) => !name.startsWith("."),
};

/** Where a walk stands. */
interface Place {
  /** The real path that no link may leave. */
  readonly root: string;
  readonly isInPackage: boolean;
  readonly ignores: readonly { readonly dir: string; readonly rules: Ignore }[];
}

/** What a walk has found. */
export interface FoundFiles {
  /** In sorted order. As a rule, each comes once however many links lead to it. */
  readonly files: readonly string[];
  /** The directories with a kustomization. As a rule, nothing in one that is to be built is among `files`. */
  readonly kustomizations: readonly { readonly dir: string; readonly isBuilt: boolean }[];
  /** The directories with a chart and no kustomization, but for subcharts. The same holds of their files. */
  readonly charts?: readonly string[];
  /** The links that were met, with the real path that each leads to. */
  readonly links?: readonly { readonly path: string; readonly real: string }[];
  readonly results: readonly Result[];
}

/** A kustomization is passed over in a kpt package or if it is ignored, unless `prefersKustomize`. */
export function findFiles(
  fs: FileSystem,
  paths: readonly string[],
  prefersKustomize = false,
  { root, takesFile, takesDirectory, entersKustomizations, repeatsLinks }: WalkRules = USUAL_RULES,
): FoundFiles {
  const files: string[] = paths.includes("-") ? ["-"] : [];
  const kustomizations: { dir: string; isBuilt: boolean }[] = [];
  const charts: string[] = [];
  const links: { path: string; real: string }[] = [];
  const results: Result[] = [];
  const seen = new Set<string>();
  const fail = (file: string, message: string) =>
    results.push(errorResult(message, { file: joinPaths(file) }));

  function visit(path: string, real: string, isDirectory: boolean, place: Place): void {
    const key = repeatsLinks && !isDirectory ? `${parentDir(path)}\0${real}` : real;
    if (!isWithin(real, place.root)) {
      fail(
        path,
        "this link leads out of the directory being rendered; copy what it points to, or list it in .krmignore",
      );
    } else if (!seen.has(key)) {
      seen.add(key);
      if (isDirectory) visitDirectory(path, real, place);
      else files.push(path);
    }
  }

  function visitDirectory(dir: string, realDir: string, outer: Place): void {
    const entries = [...fs.readDir(dir)].sort((a, b) => compareUtf8(a.name, b.name));
    const has = (wanted: string) => entries.some(({ name }) => name === wanted);
    // As in kpt, what a package ignores has no bearing on the inside of a subpackage.
    const inherited = has("Kptfile") ? [] : outer.ignores;
    const place: Place = {
      root: outer.root,
      isInPackage: outer.isInPackage || has("Kptfile"),
      ignores: has(".krmignore")
        ? [...inherited, { dir, rules: readIgnore(fs, dir, outer.root) }]
        : inherited,
    };
    const isIgnored = (path: string) =>
      place.ignores.some(({ dir, rules }) => rules.ignores(path.slice(dir.length + 1)));

    const kustomization = entries.find(({ name }) => isKustomizationFile(name));
    if (kustomization) {
      const isBuilt = prefersKustomize ||
        !(place.isInPackage || isIgnored(`${dir}/${kustomization.name}`));
      kustomizations.push({ dir, isBuilt });
      if (isBuilt && !entersKustomizations) return;
    } else if (has("Chart.yaml") && !isIgnored(`${dir}/Chart.yaml`)) {
      if (!charts.some((outer) => dir.startsWith(`${outer}/charts/`))) charts.push(dir);
      if (!entersKustomizations) return;
    }

    for (const entry of entries) {
      const path = `${dir}/${entry.name}`;
      guarded(path, () => {
        const isDirectory = entry.isSymlink ? leadsToDirectory(fs, path) : entry.isDirectory;
        const isWantedFile = (entry.isFile || entry.isSymlink) && takesFile(entry.name) &&
          (entersKustomizations || !isKustomizationFile(entry.name));
        if (isDirectory ? isIgnored(`${path}/`) : !isWantedFile || isIgnored(path)) return;
        const real = entry.isSymlink ? fs.realPath(path) : joinPaths(realDir, entry.name);
        if (entry.isSymlink) links.push({ path, real });
        if (!isDirectory || takesDirectory(entry, real)) visit(path, real, isDirectory, place);
      });
    }
  }

  function guarded(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      fail(path, describeFileError(error));
    }
  }

  for (const path of paths.filter((path) => path !== "-")) {
    guarded(path, () => {
      // A path that is no directory may be a pipe, as from `<(command)`, which has no real path.
      const { isDirectory, isFile } = fs.stat(path);
      if (isDirectory || isFile) {
        const real = fs.realPath(path);
        visit(path, real, isDirectory, { root: root ?? real, isInPackage: false, ignores: [] });
      } else files.push(path);
    });
  }
  return { files, kustomizations, charts, links, results };
}

function leadsToDirectory(fs: FileSystem, link: string): boolean {
  try {
    return fs.stat(link).isDirectory;
  } catch {
    return false;
  }
}

function readIgnore(fs: FileSystem, dir: string, root: string): Ignore {
  const file = fs.realPath(`${dir}/.krmignore`);
  if (!isWithin(file, root)) {
    throw new InputError("its .krmignore is a link out of the directory being rendered");
  }
  const rules = decodeText(fs.readFile(file));
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(rules);
}
