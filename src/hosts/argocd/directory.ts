// The files of a plain directory or a kpt package, as Argo CD's own directory mode would choose them.
// To leave one out gets its objects pruned, and to add one applies what the user has set aside.
import { joinPaths } from "../../data/mod.ts";
import { errorResult, type Result } from "../../engine/mod.ts";
import { DISK } from "../../io/mod.ts";
import { type Checkout, findFiles, type FoundFiles } from "../../sources/mod.ts";

/** Argo CD's pattern. It is case-sensitive, and takes no name with a line break. */
const APPLIED = /^[^\n]*\.(yaml|yml|json|jsonnet)$/;
const SKIP_MARKER = "+argocd:skip-file-rendering";

/** Mostly other tools' files. Argo CD reads these too, and passes over any that is no manifest. */
const HIDDEN = /\/\.[^/]*\/|\/\.[_#][^/]*$/;

export interface ApplicationFiles extends FoundFiles {
  /** The files that have Argo CD's marker, and so are not among `files`. */
  readonly skipped: readonly string[];
  /** Why the directory is not one for precast to render, whatever its settings. */
  readonly refusals: readonly Result[];
}

/** The paths start at the working directory, which is the Application's. */
export function findApplicationFiles(checkout: Checkout): ApplicationFiles {
  const found = findFiles(DISK, ["."], false, {
    root: checkout.root,
    takesFile: (name) => name === "Kptfile" || APPLIED.test(name),
    takesDirectory: ({ name, isSymlink }) => !isSymlink && name !== ".git",
  });
  const { applied = [], skipped = [] } = Object.groupBy(
    found.files,
    (file) => classify(checkout, file),
  );
  const isJsonnet = (file: string) => file.endsWith(".jsonnet");
  const refuse = (message: string) => (file: string) =>
    errorResult(message, { file: joinPaths(file) });
  const kustomizations = found.kustomizations.filter(({ isBuilt }) => isBuilt);
  return {
    ...found,
    files: applied.filter((file) => !isJsonnet(file)),
    skipped,
    results: [
      ...found.results,
      ...applied.filter(isJsonnet).map(refuse(
        `precast cannot run Jsonnet; give this an Application of its own, or add a comment with ${SKIP_MARKER}`,
      )),
    ],
    refusals: [
      ...kustomizations.map(({ dir }) => dir).map(refuse(
        "this is a kustomization, which is rendered only by itself; give it as the path",
      )),
      ...applied.filter((file) => file === "./Chart.yaml").map(refuse(
        "this is a Helm chart, which the plugin cannot render",
      )),
    ],
  };
}

function classify(checkout: Checkout, file: string): "applied" | "skipped" | "foreign" {
  if (file.endsWith("/Kptfile")) return "applied";
  let text: string;
  try {
    text = checkout.read(joinPaths(checkout.appDir, file));
  } catch {
    // The render reads it again, and says what is wrong.
    return HIDDEN.test(file) ? "foreign" : "applied";
  }
  if (text.includes(SKIP_MARKER)) return "skipped";
  return HIDDEN.test(file) && !/apiVersion/.test(text) && !file.endsWith(".jsonnet")
    ? "foreign"
    : "applied";
}
