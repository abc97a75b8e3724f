// kpt runs all of a subpackage's functions before any of its parent's. So if the parent runs agent
// and the subpackage snapshot, that snapshot would meet the sidecar's ConfigMap only in the next
// render. The parent therefore runs the subpackage's later functions again, each in its turn.
import {
  errorResult,
  findMarks,
  type Item,
  type Pass,
  planStages,
  type Subject,
} from "../../engine/mod.ts";
import { FUNCTION_NAMES, FUNCTIONS } from "../../functions/mod.ts";
import { deepestFirst, type Package, runs, subpackages } from "./packages.ts";
import { mutatorSubject, subpackagePasses, type Tree } from "./passes.ts";

/** The passes that do the work of `pass` so that a second render changes nothing. */
export function interleave(pass: Pass, tree: Tree): Pass[] {
  const top = tree.packages.get(pass.root);
  if (!top || top.children.length === 0) return [pass];
  const stages = planStages(FUNCTIONS, pass).stages.filter(({ isNamed }) => isNamed);
  const ownTurns: Pass[] = [];
  const turns: Pass[] = [];
  const trials: Pass[] = [];
  // The subpackages that a function has been let into so far.
  const entered = new Set<Package>();
  const enter = (from: Package, fn: string) =>
    subpackages(from, (pkg) => runs(pkg, fn)).forEach((pkg) => entered.add(pkg));

  for (const fn of FUNCTION_NAMES) {
    for (const pkg of deepestFirst(entered).filter((pkg) => runs(pkg, fn))) {
      const passes = (subpackagePasses(tree, pkg) ?? []).map(({ pass: theirs }): Pass => ({
        ...theirs,
        only: fn,
        // What was added since its own run may name a parent's object, which it cannot see.
        isRepeat: true,
        selects: (item) => [pass, theirs].every(({ selects }) => selects?.(item) ?? true),
      }));
      const obstacle = findLaterMutator(pkg, top);
      if (!obstacle) {
        turns.push(...passes);
        enter(pkg, fn);
      } else if (!top.isParentsFirst) {
        trials.push(...passes.map((each) => ({ ...each, trial: refusal(pkg, fn, obstacle) })));
      }
    }
    const stage = stages.find((stage) => stage.fn.name === fn);
    if (!stage) continue;
    const turn = { ...pass, only: fn };
    ownTurns.push(turn);
    turns.push(turn);
    enter(top, fn);
  }
  return [...turns.length > ownTurns.length ? turns : [pass], ...trials];
}

/** Another function that kpt runs after precast in `pkg` and before precast in `top`. */
export function findLaterMutator(pkg: Package, top: Package): Subject | undefined {
  for (let each: Package | undefined = pkg; each; each = each === top ? undefined : each.parent) {
    const { mutators } = each;
    const first = each === pkg ? mutators.findIndex(({ isPrecast }) => isPrecast) : -1;
    const last = each === top ? mutators.findLastIndex(({ isPrecast }) => isPrecast) : -1;
    const other = mutators.find(({ isPrecast, index }) =>
      !isPrecast && index > first && (last < 0 || index < last)
    );
    if (other) return mutatorSubject(each, other);
  }
  return undefined;
}

/** Running precast again would undo the work of the function at `obstacle`, so it is only tried. */
function refusal({ dir }: Package, fn: string, obstacle: Subject): Pass["trial"] {
  const message = `one render cannot settle the subpackage ${dir}: its ${fn} function has to see ` +
    "what a package above adds, and this function runs in between; " +
    "list all the functions that the subpackage needs in its own settings";
  return (before, after) =>
    countMarks(after) > countMarks(before) ? [errorResult(message, obstacle)] : [];
}

/** Each new output and each new edit adds a mark. A change of name adds none. */
function countMarks(items: readonly Item[]): number {
  return items.flatMap((item) => findMarks(item, FUNCTIONS)).length;
}
