// The engine. A host reads objects and says which passes to make; this makes them.
//
// A pass undoes the earlier work of the functions that will run, last first, and then runs them.
import { InputError, LimitError } from "../data/mod.ts";
import { annotationText, ObjectIndex } from "../kube/mod.ts";
import { hideInResults } from "../secrets/mod.ts";
import { createContext, type PassState, type View } from "./context.ts";
import { checkEncrypted } from "./checks/encrypted.ts";
import type { Exec, KrmFunction } from "./function.ts";
import { checkIgnored, withoutIgnored } from "./ignore.ts";
import type { Item } from "./item.ts";
import { type ItemFilter, ItemsByPackage } from "./items-by-package.ts";
import { CONSUMED_BY, findSource, generatedBy, released } from "./ownership.ts";
import { keepLaterEdits, unselectedOutput } from "./partial-view.ts";
import { checkRecords, findMarks } from "./records.ts";
import { errorResult, hasErrors, type Result } from "./results.ts";
import { planStages, type SettingsInput, type Stage } from "./settings.ts";
import { oversized } from "./checks/size.ts";
import { misspelledKinds } from "./checks/spelling.ts";
import { checkUnnamed } from "./checks/unnamed.ts";
import { WorkingSet } from "./working-set.ts";

/** What a host has read. */
export interface Input {
  readonly items: readonly Item[];
  readonly passes: readonly Pass[];
  /** What the host has to say so far. */
  readonly results: readonly Result[];
}

/** One run of the functions with one set of settings, as one mutator of a Kptfile asks for. */
export interface Pass extends SettingsInput, ItemFilter {
  readonly view: View;
  /** Set if the output is only looked at, and is neither applied nor written. */
  readonly isReview?: boolean;
  /** Whether a kpt selector chose the input. */
  readonly isSelective?: boolean;
  /** The one function to run, of those that the settings ask for. */
  readonly only?: string;
  /** The directory of the package whose pipeline this is, if it is one's. */
  readonly root?: string;
  /** Tells which items a stage must leave as they are. By default, none. */
  readonly isReadOnly?: (item: Item, stage: Stage) => boolean;
  /** Set if it repeats a package's own run, which has said what that package lacks. */
  readonly isRepeat?: boolean;
  /** Set if the host will make this pass again itself, and show its warnings then. */
  readonly isQuiet?: boolean;
  /** Makes it a trial, which changes no item and reports only what this finds in its effect. */
  readonly trial?: (before: readonly Item[], after: readonly Item[]) => Result[];
  readonly exec?: Exec;
}

/** What came of a render. If any result is an error, there are no items. */
export interface Outcome {
  readonly items: readonly Item[];
  readonly results: readonly Result[];
  /** The codes that the settings of any pass ignore. */
  readonly ignored?: readonly string[];
  /** What the last pass assumed for objects that have no namespace. */
  readonly defaultNamespace?: string;
}

/** A pass that fails changes nothing, and the later ones still run so that all faults are found. */
export async function renderInput(
  functions: readonly KrmFunction[],
  input: Input,
): Promise<Outcome> {
  const checked = checkRecords(input.items, functions);
  let items: readonly Item[] = checked.items;
  const results: (readonly Result[])[] = [checked.results, checkIgnored(items, functions)];
  const ignored = new Set<string>();
  let defaultNamespace: string | undefined;
  const isTree = input.passes.some(({ packages }) => packages);
  const tree = isTree ? new ItemsByPackage(items) : undefined;
  for (const pass of input.passes) {
    const shown = tree?.get(pass) ?? items;
    const outcome = await runPass(functions, shown, pass);
    const hasFailed = hasErrors(outcome.results);
    if (pass.trial) {
      const found = hasFailed ? [] : pass.trial(shown, outcome.items);
      results.push(withoutIgnored(found, input.items, [...ignored]));
      continue;
    }
    if (hasFailed || !pass.isQuiet) {
      results.push(outcome.results);
      for (const code of outcome.ignored ?? []) ignored.add(code);
    }
    if (hasFailed) continue;
    defaultNamespace = outcome.defaultNamespace;
    if (tree) tree.replace(pass, outcome.items);
    else items = outcome.items;
  }
  items = tree?.get() ?? items;
  const all = [...withoutIgnored(input.results, input.items, [...ignored]), ...results.flat()];
  const configs = input.passes.flatMap(({ config }) => config ?? []);
  return {
    items: hasErrors(all) ? [] : items,
    results: hideInResults(all, input.items.concat(configs)),
    ignored: [...ignored],
    defaultNamespace,
  };
}

/** Adds what a host or a command has found in the output, less the warnings that are ignored. */
export function withResults<T extends Outcome>(outcome: T, more: readonly Result[]): T {
  const { items, results, ignored = [] } = outcome;
  const added = hideInResults(withoutIgnored(more, items, ignored), items);
  return { ...outcome, results: [...results, ...added] };
}

async function runPass(
  functions: readonly KrmFunction[],
  items: readonly Item[],
  pass: Pass,
): Promise<Outcome> {
  const { stages, results: configFaults, ignored = [] } = planStages(functions, pass);
  if (configFaults.length > 0) return { items: [], results: configFaults };
  const defaultNamespace = stages.at(-1)?.defaultNamespace;
  if (stages.some(({ isNamed }) => !isNamed)) {
    const found = [...checkUnnamed(items, stages, pass), ...oversized(items)];
    return { items, results: withoutIgnored(found, items, ignored), ignored, defaultNamespace };
  }

  const { view, root, exec, only, isReadOnly = () => false } = pass;
  const workingSet = new WorkingSet(items);
  const state: PassState = { workingSet, view, root, exec, isReadOnly };
  const before = workingSet.items;
  const marked = before.filter((item) => findMarks(item).length > 0);
  const prepared = stages.filter(({ fn }) => fn.name === (only ?? fn.name)).reverse().map((stage) =>
    undo(state, stage, before, marked)
  ).reverse();

  const results: Result[] = [];
  for (const { stage, undone, discarded, reported } of prepared) {
    const context = createContext(state, stage, discarded, reported);
    const misspelled = misspelledKinds(context.resources, stage.fn.kinds);
    try {
      await stage.fn.run(context, undone);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (error instanceof LimitError && hasErrors(reported)) {
        for (const result of reported) results.push(result);
        break;
      }
      reported.push(errorResult(error.message));
    }
    for (const result of [...misspelled, ...reported]) results.push(result);
    for (const note of keepLaterEdits(state, stage, context.irreplaceable)) results.push(note);
    if (pass.isSelective) results.push(...unselectedOutput(before, workingSet.items, stage));
  }
  const after = workingSet.items;
  // A subpackage's own pass has checked the size of its objects.
  const own = pass.isReadOnly && stages.length > 0
    ? after.filter((item) => stages.some((stage) => !isReadOnly(item, stage)))
    : after;
  const repeated = pass.isRepeat ? stages.flatMap(({ fn }) => fn.absenceCodes ?? []) : [];
  const heeded = (found: readonly Result[]) =>
    withoutIgnored(found, after, [...ignored, ...repeated]);
  const reported = heeded([...results, ...checkEncrypted(after)]);
  const sizes = hasErrors(reported) ? [] : heeded(oversized(own));
  return { items: after, results: [...reported, ...sizes], ignored, defaultNamespace };
}

/** `before` is the whole input, and `marked` is what in it was generated or consumed. */
function undo(
  state: PassState,
  stage: Stage,
  before: readonly Item[],
  marked: readonly Item[],
): { stage: Stage; undone: unknown; discarded: Item[]; reported: Result[] } {
  const { workingSet, view } = state;
  const { fn } = stage;
  const reported: Result[] = [];
  if (!fn.undo && marked.length === 0) return { stage, undone: undefined, discarded: [], reported };
  const context = createContext(state, stage, [], reported);
  const undone = fn.undo?.(context);

  const own = marked.filter((item) => !state.isReadOnly(item, stage));
  const index = new ObjectIndex(before);
  const discarded = own.filter((item) =>
    generatedBy(item.object) === fn.name && !(view === "selection" && fn.isShared?.(item)) &&
    (fn.discards?.(undone) ?? (view === "full" || findSource(item, index)))
  );
  for (const output of discarded) workingSet.remove(output);
  for (const item of own) {
    if (annotationText(item, CONSUMED_BY) === fn.name) {
      workingSet.update(item, released(item.object));
    }
  }
  return { stage, undone, discarded, reported };
}
