// Renders a tree of files as kpt would: each package with its own settings, subpackages first.
import type { Path } from "../data/path.ts";
import { type ConfigSources, PRECAST } from "./config.ts";
import { ancestorsOf, directoryOf } from "./files.ts";
import type { Exec, KrmFunction } from "./function.ts";
import { type Item, newItem, subjectOf } from "./item.ts";
import { isKptfile, type Mutator, mutatorsOf } from "./kptfile.ts";
import { isKind } from "./resource.ts";
import { hasErrors, type Result, resultOf } from "./result.ts";
import { type Outcome, runFunctions } from "./run.ts";
import { misspelledKinds } from "./spelling.ts";

export interface TreeOptions extends Omit<ConfigSources, "command"> {
  /** `full` also removes the work of sources that are gone, as `kpt fn render` does. */
  readonly view: "full" | "list";
  readonly exec?: Exec;
  /** Settings files that a Kptfile names but `.krmignore` hides. */
  readonly hiddenConfigs?: readonly Item[];
}

/** Gives each item the directory of its nearest Kptfile. */
export function withPackages(items: readonly Item[]): Item[] {
  const kptfiles = items.filter((item) =>
    isKptfile(item) && /(^|\/)Kptfile$/.test(item.file ?? "")
  );
  const packages = new Set(kptfiles.map(({ file = "" }) => directoryOf(file)));
  return items.map((item) => ({
    ...item,
    packageDir: packages.size > 0 && item.file !== undefined && item.file !== STDIN
      ? ancestorsOf(directoryOf(item.file)).find((dir) => packages.has(dir))
      : undefined,
  }));
}

/** The `file` of what was read from standard input. */
export const STDIN = "stdin";

/**
 * The settings are `options.config`, else those that each Kptfile gives precast, else the one
 * Precast among the items.
 */
export async function renderTree(
  functions: readonly KrmFunction[],
  inputs: readonly Item[],
  options: TreeOptions,
): Promise<Outcome> {
  const names = functions.map(({ name }) => name);
  const pipelines = inputs.filter((item) => isKptfile(item) && item.packageDir !== undefined)
    .map((kptfile) => ({
      kptfile,
      dir: kptfile.packageDir ?? ".",
      mutators: mutatorsOf(kptfile, names),
    }))
    .sort((a, b) => ancestorsOf(b.dir).length - ancestorsOf(a.dir).length);
  const results: Result[] = misspelledKinds(inputs, [PRECAST]);
  let items = inputs;

  /** Runs over the items that `picks` chooses, and puts what comes out in their places. */
  async function run(
    picks: (item: Item) => boolean,
    overrides: Partial<Parameters<typeof runFunctions>[2]>,
  ) {
    const outcome = await runFunctions(functions, items.filter(picks), {
      ...options,
      ...overrides,
    });
    for (const result of outcome.results) results.push(result);
    if (!hasErrors(outcome.results)) items = merged(items, picks, outcome.items);
  }

  const rendered = new Set<string>();
  for (const { kptfile, dir, mutators } of pipelines) {
    for (const mutator of mutators) {
      const at = (...path: Path) =>
        subjectOf(kptfile, ["pipeline", "mutators", mutator.index, ...path]);
      if (!mutator.isPrecast && options.isUnattended) {
        const message = 'only "kpt fn render" can run this function; take it out, or deploy ' +
          'the output of "kpt fn render -o unwrap" instead of this package';
        results.push(resultOf("error", message, at()));
      } else if (!mutator.isPrecast) {
        results.push(
          resultOf(
            "warning",
            'only "kpt fn render" can run this function, so it is left out',
            at(),
          ),
        );
      } else if (!options.config) {
        rendered.add(dir);
        const config = configOf(mutator, kptfile, [...inputs, ...options.hiddenConfigs ?? []]);
        const { command, isSelective, selects } = mutator;
        if (!config) {
          results.push(
            resultOf("error", `there is no object in ${mutator.configFile}`, at("configPath")),
          );
        } else if (command !== undefined && !names.includes(command)) {
          results.push(resultOf("error", `precast has no function "${command}"`, at("exec")));
        } else {
          const view = isSelective ? "selection" : options.view;
          await run((item) => isUnder(item, dir) && selects(item), {
            config,
            command,
            view,
            root: dir,
          });
        }
      }
    }
  }

  if (options.config) {
    items = items.map((item) => ({ ...item, packageDir: undefined }));
    await run(() => true, {});
  } else {
    const loose = inputs.filter((item) => ![...rendered].some((dir) => isUnder(item, dir)));
    const [config, ...others] = loose.filter((item) => isKind(item, PRECAST));
    for (const other of others) {
      const message =
        `${config?.file} has settings too; choose one with --config, or name it in a Kptfile`;
      results.push(resultOf("error", message, subjectOf(other)));
    }
    if (others.length === 0 && (loose.length > 0 || rendered.size === 0)) {
      await run(() => true, { config });
    }
  }
  return { items: hasErrors(results) ? [] : items, results };
}

function isUnder({ packageDir }: Item, dir: string): boolean {
  return packageDir !== undefined && (packageDir === dir || ancestorsOf(packageDir).includes(dir));
}

function configOf(
  { configFile, configMap }: Mutator,
  kptfile: Item,
  candidates: readonly Item[],
): Item | undefined {
  if (configFile !== undefined) return candidates.find(({ file }) => file === configFile);
  const object = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "function-input" },
    data: configMap,
  };
  return newItem(object, { file: kptfile.file, packageDir: kptfile.packageDir });
}

/** Puts the items that a run gave back among those that it was not shown, keeping the order of both. */
function merged(
  before: readonly Item[],
  wasShown: (item: Item) => boolean,
  after: readonly Item[],
): Item[] {
  // An item keeps its `host` object through a run, so that tells which one it was.
  const places = new Map(before.map((item, place) => [item.host, place]));
  let place = 0;
  const placed = after.map((item) => ({ item, place: place = places.get(item.host) ?? place }));
  const unseen = before.flatMap((item, place) => wasShown(item) ? [] : { item, place });
  return [...unseen, ...placed].sort((a, b) => a.place - b.place).map(({ item }) => item);
}
