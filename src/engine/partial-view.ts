// What the engine does for output when the input may be only a part of the package.
import { equal } from "../data/mod.ts";
import { ObjectIndex } from "../kube/mod.ts";
import { createContext, type PassState } from "./context.ts";
import { type Item, itemSubject } from "./item.ts";
import { GENERATED_BY, generatedBy } from "./ownership.ts";
import { findMarks } from "./records.ts";
import { ignorableError, infoResult, type Result, toResult } from "./results.ts";
import { planStages, type Stage } from "./settings.ts";
import { WorkingSet } from "./working-set.ts";

/** kpt appends a second copy of any earlier output that its selectors did not pick. */
export function unselectedOutput(
  before: readonly Item[],
  after: readonly Item[],
  { fn }: Stage,
): Result[] {
  const { name } = fn;
  const isOutput = ({ object }: Item) => generatedBy(object) === name;
  const wasRendered = (source: Item | undefined) =>
    findMarks({ object: source?.original ?? {} }, [fn])
      .some((mark) => mark.fn === name && mark.action !== "generated");
  if (before.some(isOutput)) return [];
  const source = after.filter(isOutput).map(({ source }) => source).find(wasRendered);
  const message =
    "this was rendered before, but no output of it is selected, so kpt would keep both copies; " +
    `add the selector "annotations: {${GENERATED_BY}: ${name}}"`;
  if (!source) return [];
  return [toResult(ignorableError("kpt/unselected-output", message), itemSubject(source))];
}

/**
 * A later function may have edited an output, as agent gives a step's Pod a sidecar. If that edit
 * was not undone, its source is not in the input and it will not be made again. So an output that has
 * been generated again, and is otherwise the same, gets its edits back.
 */
export function keepLaterEdits(
  { workingSet, view }: PassState,
  { laterFunctions }: Stage,
  edited: readonly Item[],
): Result[] {
  if (edited.length === 0) return [];
  const unedited = withoutEdits(edited, planStages(laterFunctions, {}).stages);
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
