// `precast init`: settings for a directory that has none, and what its host needs to use them.
import { joinPaths, nonEmpty, sha256 } from "../data/mod.ts";
import {
  errorResult,
  type Item,
  newItem,
  NOWHERE,
  PRECAST,
  type Recommendation,
  type Result,
} from "../engine/mod.ts";
import { FUNCTION_NAMES, FUNCTIONS } from "../functions/mod.ts";
import type { FileSystem } from "../io/mod.ts";
import { APPLIERS, isKind, LOCAL_CONFIG } from "../kube/mod.ts";
import { findApplier } from "./applier.ts";
import { type Checkout, checkoutAround } from "./checkout.ts";
import { findSources } from "./find.ts";
import { isKptfile, type Mutator, readMutators, withPackages } from "./kpt/mod.ts";
import type { RenderOptions } from "./source.ts";

export const SETTINGS_FILE = "precast.yaml";

/** What to write to the directory's `precast.yaml`. There is no text if there are errors. */
export interface Proposal {
  readonly text?: string;
  readonly errors: readonly Result[];
  /** Lines that tell the user what is left to do. */
  readonly advice: readonly string[];
}

export async function proposeSettings(
  fs: FileSystem,
  dir: string,
  randomText: string,
  options: Pick<RenderOptions, "chart" | "enableHelm">,
): Promise<Proposal> {
  const refuse = (message: string, file = joinPaths(dir)): Proposal => ({
    errors: [errorResult(message, { file })],
    advice: [],
  });
  const sources = findSources(fs, [dir]);
  const own = sources.find(({ isNamed }) => isNamed);
  const below = sources.filter(({ isNamed }) => !isNamed).map(({ name }) => name);
  const elsewhere = below.length > 0
    ? [
      `each kustomization or chart below needs settings of its own, as in: precast init ${
        below[0]
      }`,
    ]
    : [];

  const { items, results } = own
    ? await own.render({ ...options, config: { items: [noFunctions()], results: [] } })
    : { items: [], results: [] };
  const errors = results.filter(({ severity }) => severity === "error");
  if (errors.length > 0) return { errors, advice: [] };

  const isKustomization = own?.type === "kustomization";
  const kptfile = withPackages(items).find((item) =>
    item.file === joinPaths(dir, "Kptfile") && isKptfile(item)
  );
  const mutators = kptfile ? readMutators(kptfile, FUNCTION_NAMES) : [];
  const mutator = mutators.find(({ isPrecast }) => isPrecast);
  const built = own?.type === "files" ? [] : items.filter((item) => isKind(item, PRECAST));
  const [precast] = [...own?.settings().items ?? [], ...built];
  if (precast) return refuse(`has settings already, in ${precast.file ?? "its build"}`);
  if (mutator && hasOtherSettings(mutator, joinPaths(dir, SETTINGS_FILE))) {
    return refuse("runs precast with settings of its own already", kptfile?.file);
  }

  const recommended = new Map(FUNCTIONS.flatMap(({ name, recommend }) => {
    const recommendation = recommend?.(items, randomText);
    return recommendation ? [[name, recommendation]] : [];
  }));
  if (recommended.size === 0) {
    return refuse(["holds nothing for precast's functions to work on", ...elsewhere].join("; "));
  }
  return {
    text: writeSettings(recommended, checkoutAround(fs, dir), isKustomization),
    errors: [],
    advice: [
      ...isKustomization ? FOR_KUSTOMIZATION : [],
      ...own?.type === "chart" ? FOR_CHART : [],
      ...kptfile && !mutator?.configFile ? FOR_KPTFILE : [],
      ...elsewhere.map((line) => `Note: ${line}`),
    ],
  };
}

/** Settings under which a render gives the objects as they are. */
function noFunctions(): Item {
  return newItem({ ...PRECAST, metadata: { name: "init" }, spec: { functions: [] } }, NOWHERE);
}

function hasOtherSettings({ configFile, configMap }: Mutator, file: string): boolean {
  return (configFile ?? file) !== file || nonEmpty(configMap) !== undefined;
}

const FOR_KUSTOMIZATION = [
  "For kustomize to run precast, list the file last under this key of the kustomization:",
  "  transformers:",
  `  - ${SETTINGS_FILE}`,
  "and build with: kustomize build --enable-alpha-plugins --enable-exec",
];

const FOR_CHART = [
  "The Argo CD plugin finds the file by itself. For helm to run precast, give its post-renderer this:",
  `  --post-renderer-args=--config=CHART/${SETTINGS_FILE}`,
];

const FOR_KPTFILE = [
  "For kpt to run precast, the Kptfile needs this mutator:",
  "  pipeline:",
  "    mutators:",
  "    - exec: precast",
  `      configPath: ${SETTINGS_FILE}`,
  "and render with: kpt fn render --allow-exec",
];

function writeSettings(
  recommended: ReadonlyMap<string, Recommendation>,
  checkout: Checkout,
  isTransformer: boolean,
): string {
  const applier = findApplier(checkout);
  const sections = [...recommended].flatMap(([name, { settings }]) => {
    const lines = settings.flatMap(({ comment, line, isSuggestion }) => [
      `    # ${comment}`,
      `    ${isSuggestion ? "# " : ""}${line}`,
    ]);
    return lines.length > 0 ? [`  ${name}:`, ...lines] : [];
  });
  return [
    `apiVersion: ${PRECAST.apiVersion}`,
    `kind: ${PRECAST.kind}`,
    "metadata:",
    `  name: ${settingsName(checkout)}`,
    "  annotations:",
    `    ${LOCAL_CONFIG}: "true"`,
    ...isTransformer ? ['    config.kubernetes.io/function: "exec: {path: precast}"'] : [],
    "spec:",
    ...[...recommended].map(([name, { purpose }]) => `  # ${name}: ${purpose}`),
    `  functions: [${[...recommended.keys()].join(", ")}]`,
    `  # What applies the output: ${APPLIERS.join(", ")}.`,
    applier ? `  appliedBy: ${applier}` : "  # appliedBy: argocd",
    ...sections,
    "",
  ].join("\n");
}

/** Flux builds a tree of packages as one kustomization, in which no two objects may share a name. */
function settingsName({ root, appDir }: Checkout): string {
  const path = root === "/" ? appDir : joinPaths(root.split("/").at(-1) ?? "", appDir);
  return `settings-${sha256(path).toHex().slice(0, 8)}`;
}
