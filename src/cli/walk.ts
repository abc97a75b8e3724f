// Finds the manifest files under the paths that the user gave.
import ignore, { type Ignore } from "ignore";
import { InputError, messageOf } from "../data/error.ts";
import { compareUtf8 } from "../go/json.ts";
import { joinPaths } from "../krm/files.ts";
import { type Result, resultOf } from "../krm/result.ts";
import { decodeText } from "./decode.ts";

/** The last two are what macOS and Emacs leave beside a file. */
const MANIFEST = /^Kptfile$|^(?!\._|\.#).*\.(ya?ml|json)$/i;
const KUSTOMIZATION = /^(kustomization\.ya?ml|Kustomization)$/;

/** Where a walk stands. */
interface Place {
  /** The real path of the directory that the user gave, which no link may leave. */
  readonly root: string;
  readonly isInPackage: boolean;
  readonly ignores: readonly { readonly dir: string; readonly rules: Ignore }[];
}

/** The files in sorted order, each once however many links lead to it. */
export function findFiles(paths: readonly string[]): { files: string[]; results: Result[] } {
  const files: string[] = [];
  const results: Result[] = [];
  const seen = new Set<string>();
  const fail = (file: string, message: string) =>
    results.push(resultOf("error", message, { file: joinPaths(file) }));

  function visit(path: string, isDirectory: boolean, place: Place): void {
    const real = Deno.realPathSync(path);
    if (!isWithin(real, place.root)) {
      fail(
        path,
        "this link leads out of the directory being rendered; copy what it points to, or list it in .krmignore",
      );
    } else if (!seen.has(real)) {
      seen.add(real);
      if (isDirectory) visitDirectory(path, place);
      else files.push(path);
    }
  }

  function visitDirectory(dir: string, outer: Place): void {
    const entries = [...Deno.readDirSync(dir)].sort((a, b) => compareUtf8(a.name, b.name));
    const has = (wanted: string) => entries.some(({ name }) => name === wanted);
    // As in kpt, what a package ignores has no bearing on the inside of a subpackage.
    const inherited = has("Kptfile") ? [] : outer.ignores;
    const place: Place = {
      root: outer.root,
      isInPackage: outer.isInPackage || has("Kptfile"),
      ignores: has(".krmignore")
        ? [...inherited, { dir, rules: readIgnore(dir, outer.root) }]
        : inherited,
    };
    const isIgnored = (path: string) =>
      place.ignores.some(({ dir, rules }) => rules.ignores(path.slice(dir.length + 1)));

    for (const entry of entries) {
      const path = `${dir}/${entry.name}`;
      guarded(path, () => {
        const isDirectory = entry.isSymlink ? leadsToDirectory(path) : entry.isDirectory;
        const isWanted = isDirectory
          ? !entry.name.startsWith(".")
          : (entry.isFile || entry.isSymlink) &&
            (MANIFEST.test(entry.name) || KUSTOMIZATION.test(entry.name));
        if (!isWanted || isIgnored(isDirectory ? `${path}/` : path)) return;
        if (isDirectory || !KUSTOMIZATION.test(entry.name)) return visit(path, isDirectory, place);
        if (place.isInPackage) return;
        fail(
          path,
          `this directory needs kustomize; run: kustomize build ${
            joinPaths(dir)
          } | precast render -`,
        );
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

  for (const path of paths) {
    guarded(path, () => {
      // A path that is no directory may be a pipe, as from `<(command)`, which has no real path.
      const { isDirectory, isFile } = Deno.statSync(path);
      if (!isDirectory && !isFile) files.push(path);
      else {visit(path, isDirectory, {
          root: Deno.realPathSync(path),
          isInPackage: false,
          ignores: [],
        });}
    });
  }
  return { files, results };
}

/** Whether one real path is another, or is inside it. */
export function isWithin(path: string, root: string): boolean {
  return path === root || path.startsWith(root.endsWith("/") ? root : `${root}/`);
}

function leadsToDirectory(link: string): boolean {
  try {
    return Deno.statSync(link).isDirectory;
  } catch {
    return false;
  }
}

function readIgnore(dir: string, root: string): Ignore {
  const file = Deno.realPathSync(`${dir}/.krmignore`);
  if (!isWithin(file, root)) {
    throw new InputError("its .krmignore is a link out of the directory being rendered");
  }
  const rules = decodeText(Deno.readFileSync(file));
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(rules);
}

/** The system's reason, without the call and the path that Deno adds to it. */
export function describeFileError(error: unknown): string {
  return messageOf(error).replace(/ \(os error \d+\).*/s, "");
}
