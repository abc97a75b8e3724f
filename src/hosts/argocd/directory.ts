// The files of a plain directory or a kpt package, as Argo CD's own directory mode would choose them.
// To leave one out gets its objects pruned, and to add one applies what the user has set aside.
import { asFields, asText, joinPaths, LimitError, orElse } from "../../data/mod.ts";
import { errorResult, PRECAST, type Result } from "../../engine/mod.ts";
import { DISK } from "../../io/mod.ts";
import { isKind } from "../../kube/mod.ts";
import { isKptfile } from "../../sources/kpt/mod.ts";
import {
  type Checkout,
  findFiles,
  type FoundFiles,
  isKustomizationFile,
  readObjects,
} from "../../sources/mod.ts";
import { readDocument, splitFile } from "../../yaml/mod.ts";
import type { DirectoryOptions } from "./application.ts";
import { compileGlob } from "./glob.ts";

/** Argo CD's pattern. It is case-sensitive, and takes no name with a line break. */
const APPLIED = /^[^\n]*\.(yaml|yml|json|jsonnet)$/;
const SKIP_MARKER = "+argocd:skip-file-rendering";

/** Finds settings in text that may not parse, but not in a comment. */
export const HAS_PRECAST = /^[^#\n]{0,200}\bkind\W+Precast\b/m;

/** Mostly other tools' files, which need not even be valid. */
const HIDDEN = /\/\.[^/]*\/|\/\.[_#][^/]*$/;

/** All paths start at the working directory, which is the Application's. */
export interface ApplicationFiles {
  readonly found: FoundFiles;
  /** The files that have Argo CD's marker, or that the patterns leave out. */
  readonly skipped: readonly string[];
  /** Why the directory is not one for precast to render, whatever its settings. */
  readonly refusals: readonly Result[];
}

/** It looks in subdirectories unless `recurse` is false. Throws an InputError for a bad pattern. */
export function findApplicationFiles(
  checkout: Checkout,
  options: DirectoryOptions,
): ApplicationFiles {
  const found = findFiles(DISK, ["."], false, {
    root: checkout.root,
    entersKustomizations: true,
    takesFile: (name) => name === "Kptfile" || APPLIED.test(name),
    takesDirectory: ({ name, isSymlink }) =>
      options.recurse !== false && !isSymlink && name !== ".git",
  });
  const isSelected = selector(options);
  const { applied = [], skipped = [], foreign = [] } = Object.groupBy(
    found.files,
    (file) => isSelected(file) ? classify(checkout, file) : "skipped",
  );
  const isJsonnet = (file: string) => file.endsWith(".jsonnet");
  const refuse = (message: string) => (file: string) =>
    errorResult(message, { file: joinPaths(file) });
  const taken = new Set([...applied, ...foreign]);
  const hasAny = (...names: string[]) => (dir: string) =>
    names.some((name) => taken.has(`${dir}/${name}`));
  const kustomizations = found.kustomizations.flatMap(({ dir, isBuilt }) => isBuilt ? dir : []);
  const alone = "which is rendered only by itself; give it as the path, or exclude it";
  return {
    found: {
      files: applied.filter((file) => !isJsonnet(file) && !isKustomizationFile(file)),
      kustomizations: [],
      results: [
        ...found.results.filter(({ file }) => isSelected(file?.path ?? "")),
        ...applied.filter(isJsonnet).map(refuse(
          `precast cannot run Jsonnet; give this an Application of its own, or add a comment with ${SKIP_MARKER}`,
        )),
      ],
    },
    skipped,
    refusals: [
      ...kustomizations.filter(hasAny("kustomization.yaml", "kustomization.yml"))
        .map(refuse(`this is a kustomization, ${alone}`)),
      ...(found.charts ?? []).filter(hasAny("Chart.yaml")).map(
        refuse(`this is a Helm chart, ${alone}`),
      ),
    ],
  };
}

/** The patterns choose among manifests. They hide neither a Kptfile nor the fault of a directory. */
function selector({ include, exclude }: DirectoryOptions): (file: string) => boolean {
  const [included, excluded] = [include, exclude].map((glob) =>
    glob ? compileGlob(glob) : undefined
  );
  return (path) =>
    !APPLIED.test(path) ||
    ((included?.test(joinPaths(path)) ?? true) && !excluded?.test(joinPaths(path)));
}

function classify(checkout: Checkout, file: string): "applied" | "skipped" | "foreign" {
  if (file.endsWith("/Kptfile")) return "applied";
  const path = joinPaths(checkout.appDir, file);
  let text: string;
  try {
    // Argo CD takes bytes that are not text for YAML that does not parse.
    text = orElse(
      () => checkout.read(path),
      () => new TextDecoder().decode(checkout.readBytes(path)),
    );
  } catch {
    // The render reads it again, and says what is wrong.
    return HIDDEN.test(file) ? "foreign" : "applied";
  }
  if (text.includes(SKIP_MARKER)) return "skipped";
  if (file.endsWith(".jsonnet")) return "applied";
  const isForeign = file.endsWith(".json")
    ? HIDDEN.test(file) && !text.includes("apiVersion")
    : isForeignYaml(text);
  return isForeign ? "foreign" : "applied";
}

/** Argo CD skips a file whose first document is no object, unless it has three words of a manifest. */
function isForeignYaml(text: string): boolean {
  if (["apiVersion:", "kind:", "metadata:"].every((word) => text.includes(word))) return false;
  // Broken settings must be reported.
  if (HAS_PRECAST.test(text)) return false;
  return orElse(() => {
    const first = splitFile(text).values().map((document) => readDocument(document.text).value)
      .find((value) => value !== null);
    return !asText(asFields(first).kind);
  }, (fault) => !(fault instanceof LimitError));
}

/**
 * Argo CD does not tell a plugin whether the Application read subdirectories. Either guess could be
 * ruinous, so this returns an error that asks, if the answer would make a difference.
 */
export function askWhetherToRecurse(
  checkout: Checkout,
  { found, refusals }: ApplicationFiles,
): Result[] {
  const isBelow = (file: string) => joinPaths(file).includes("/");
  const matters = (file: string) => {
    const { items, results } = readObjects(checkout, joinPaths(checkout.appDir, file));
    return items.some((item) => !isKind(item, PRECAST) && !isKptfile(item)) ||
      results.some(({ severity }) => severity === "error");
  };
  const file = found.files.filter(isBelow).find(matters) ?? refusals[0]?.file?.path ??
    found.results.flatMap(({ file }) => file?.path ?? []).find(isBelow);
  if (file === undefined) return [];
  const message =
    "this is in a subdirectory, which Argo CD alone reads only with directory.recurse; " +
    'set the plugin parameter "recurse" to "true" or "false", as that was (and "include" and ' +
    '"exclude" likewise), or list the subdirectory in .krmignore';
  return [errorResult(message, { file: joinPaths(file) })];
}
