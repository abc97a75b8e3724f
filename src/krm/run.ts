// One render: undo the earlier work of the functions that will run, last first, then run them.
import { InputError, LimitError } from "../data/error.ts";
import { annotationsOf } from "../kube/object.ts";
import { type ConfigSources, planStages, type Stage } from "./config.ts";
import { createContext, type Run } from "./context.ts";
import type { Exec, KrmFunction, View } from "./function.ts";
import { type Item, subjectOf } from "./item.ts";
import { Ledger } from "./ledger.ts";
import {
  CONSUMED_BY,
  GENERATED_BY,
  generatorOf,
  ownersOf,
  PRECAST_PREFIX,
  sourceFinder,
} from "./marks.ts";
import { released } from "./ownership.ts";
import { withFiles } from "./placement.ts";
import { hasErrors, type Result, resultOf } from "./result.ts";
import { oversized } from "./size.ts";
import { misspelledKinds } from "./spelling.ts";
import { readOnlyTest } from "./subpackages.ts";

export interface RunOptions extends ConfigSources {
  readonly view: View;
  /** The directory of the package whose pipeline this is, if it is one's. */
  readonly root?: string;
  readonly exec?: Exec;
}

/** What came of a run. If any result is an error, there are no items. */
export interface Outcome {
  readonly items: readonly Item[];
  readonly results: readonly Result[];
}

/** Runs over `items` those of `functions` that the options ask for. */
export async function runFunctions(
  functions: readonly KrmFunction[],
  items: readonly Item[],
  options: RunOptions,
): Promise<Outcome> {
  const { stages, results: configFaults } = planStages(functions, options);
  if (configFaults.length > 0) return { items: [], results: configFaults };

  const { view, root, exec } = options;
  const ledger = new Ledger(items);
  const builtIn = functions.filter(({ isCustom }) => !isCustom).map(({ name }) => name);
  const isReadOnly = readOnlyTest(items, root, builtIn);
  const run: Run = { ledger, view, root, exec, isReadOnly };
  const before = ledger.items;
  const marked = before.filter(({ object }) => ownersOf(object).length > 0);
  const prepared = stages.toReversed().map((stage) => undo(run, stage, before, marked)).reverse();

  const results: Result[] = [];
  for (const { stage, undone, withdrawn, reported } of prepared) {
    const context = createContext(run, stage, withdrawn, reported);
    const own = ledger.items.filter((item) => !isReadOnly(item, stage));
    const misspelled = misspelledKinds(own, stage.fn.kinds);
    try {
      await stage.fn.run(context, undone);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error instanceof LimitError && hasErrors(reported)) {
        return { items: [], results: [...results, ...reported] };
      }
      reported.push(resultOf("error", error.message));
    }
    for (const result of withWayOut([...misspelled, ...reported], stage)) results.push(result);
    if (view === "selection") results.push(...unselectedOutput(ledger, before, stage.fn.name));
  }
  if (hasErrors(results)) return { items: [], results };

  const rendered = withFiles(ledger);
  const ofSize = oversized(rendered);
  return { items: hasErrors(ofSize) ? [] : rendered, results: [...results, ...ofSize] };
}

/** `before` is the whole input, and `marked` is what in it was generated or consumed. */
function undo(
  run: Run,
  stage: Stage,
  before: readonly Item[],
  marked: readonly Item[],
): { stage: Stage; undone: unknown; withdrawn: Item[]; reported: Result[] } {
  const { ledger } = run;
  const { fn } = stage;
  const reported: Result[] = [];
  const context = createContext(run, stage, [], reported);
  const undone = fn.undo?.(context);

  const own = marked.filter((item) => !run.isReadOnly(item, stage));
  const outputs = own.filter(({ object }) => generatorOf(object) === fn.name);
  const sourceOf = sourceFinder(outputs.length > 0 && run.view !== "full" ? before : []);
  const withdrawn = outputs.filter((output) =>
    fn.withdraws?.(output, context, undone) ??
      (run.view === "full" || sourceOf(output) !== undefined)
  );
  for (const output of withdrawn) ledger.remove(output);
  for (const item of own) {
    if (annotationsOf(item.object)[CONSUMED_BY] === fn.name) {
      ledger.update(item, released(item.object));
    }
  }
  return { stage, undone, withdrawn, reported };
}

/** A function that runs by default may fail on objects that the user never meant for it. */
function withWayOut(results: readonly Result[], { fn, isNamed }: Stage): readonly Result[] {
  const first = results.findIndex(({ severity }) => severity === "error");
  const error = results[first];
  if (isNamed || !error) return results;
  const wayOut =
    `to leave the ${fn.name} function out, list the others under "functions" in the settings`;
  return results.with(first, { ...error, message: `${error.message} (${wayOut})` });
}

/** kpt appends a second copy of any earlier output that its selectors did not pick. */
function unselectedOutput(ledger: Ledger, before: readonly Item[], fn: string): Result[] {
  const isOutput = ({ object }: Item) => generatorOf(object) === fn;
  const wasRendered = (source: Item | undefined) =>
    Object.entries(annotationsOf(source?.original ?? {})).some(([key, value]) =>
      key === CONSUMED_BY ? value === fn : key.startsWith(`${PRECAST_PREFIX}${fn}-`)
    );
  if (before.some(isOutput)) return [];
  const source = ledger.items.filter(isOutput).map((output) => ledger.sourceOf(output)).find(
    wasRendered,
  );
  const message =
    "this was rendered before, but no output of it is selected, so kpt may keep both copies; " +
    `add the selector "annotations: {${GENERATED_BY}: ${fn}}"`;
  return source ? [resultOf("warning", message, subjectOf(source))] : [];
}
