// What the engine does for output when the input may be only a part of the package.
import { equal, presentKeys } from "../data/mod.ts";
import { getAnnotations, ObjectIndex, type Resource } from "../kube/mod.ts";
import { createContext, type PassState } from "./context.ts";
import type { KrmFunction } from "./function.ts";
import { type Item, itemSubject } from "./item.ts";
import {
  CONSUMED_BY,
  GENERATED_BY,
  generatedBy,
  isEditedBy,
  PRECAST_PREFIX,
  RENDERED_BY_PARENT,
  SOURCE,
} from "./ownership.ts";
import { infoResult, type Result, warningResult } from "./results.ts";
import { planStages, type Stage } from "./settings.ts";
import { WorkingSet } from "./working-set.ts";

/** kpt appends a second copy of any earlier output that its selectors did not pick. */
export function unselectedOutput(
  before: readonly Item[],
  after: readonly Item[],
  { fn: { name } }: Stage,
): Result[] {
  const isOutput = ({ object }: Item) => generatedBy(object) === name;
  const wasRendered = (source: Item | undefined) => {
    const stored = source?.original ?? {};
    return getAnnotations(stored)[CONSUMED_BY] === name || isEditedBy(stored, name);
  };
  if (before.some(isOutput)) return [];
  const source = after.filter(isOutput).map(({ source }) => source).find(wasRendered);
  const message =
    "this was rendered before, but no output of it is selected, so kpt may keep both copies; " +
    `add the selector "annotations: {${GENERATED_BY}: ${name}}"`;
  return source ? [warningResult("kpt/unselected-output", message, itemSubject(source))] : [];
}

/**
 * A later function may have edited an output, as agent gives a step's Pod a sidecar. If that edit
 * was not undone, its source is not in the input and it will not be made again. So an output that has
 * been generated again, and is otherwise the same, gets its edits back.
 */
export function keepLaterEdits(
  functions: readonly KrmFunction[],
  { workingSet, view }: PassState,
  { fn }: Stage,
  discarded: readonly Item[],
): Result[] {
  const later = functions.slice(functions.indexOf(fn) + 1).filter(({ undo }) => undo);
  const edited = later.length > 0 ? discarded.filter(hasRecords) : [];
  if (edited.length === 0) return [];
  const unedited = withoutEdits(edited, planStages(later, {}).stages);
  const regenerated = new ObjectIndex([...workingSet.generated]);

  return edited.flatMap((old, i) => {
    const output = regenerated.get(old);
    if (!output || equal(output.object, old.object)) return [];
    if (equal(output.object, unedited[i]?.object)) {
      workingSet.update(output, old.object);
      return [];
    }
    const message = "has changed, and lacks what a later function had added to it " +
      "until the whole package is rendered";
    return view === "selection" ? infoResult(message, itemSubject(output)) : [];
  });
}

/** Whether it has an annotation of precast's beyond those that say whose it is. */
export function hasRecords({ object }: Resource): boolean {
  return presentKeys(getAnnotations(object)).some((key) =>
    key.startsWith(PRECAST_PREFIX) && ![GENERATED_BY, SOURCE, RENDERED_BY_PARENT].includes(key)
  );
}

function withoutEdits(items: readonly Item[], stages: readonly Stage[]): readonly Item[] {
  const workingSet = new WorkingSet(items);
  const state: PassState = {
    workingSet,
    view: "full",
    root: undefined,
    exec: undefined,
    isReadOnly: () => false,
  };
  for (const stage of stages.toReversed()) stage.fn.undo?.(createContext(state, stage, [], []));
  return workingSet.items;
}
