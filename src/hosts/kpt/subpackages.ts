// kpt renders a subpackage first and then shows it to its parent's functions too. If both did the
// same work, the parent's settings would overwrite the subpackage's, so each has one owner.
import { ancestorDirs, asFields, asList } from "../../data/mod.ts";
import { getOwners, type Item, RENDERED_BY_PARENT, type Stage } from "../../engine/mod.ts";
import { getAnnotations } from "../../kube/mod.ts";
import { isKptfile, type Mutator, readMutators } from "./kptfile.ts";

/**
 * Gives the test of whether an item is for a stage to leave alone, in the run for package `root`.
 * A subpackage that runs precast is left to itself, except by a function that it does not run and
 * that the parent has asked for by name.
 */
export function readOnlyTest(
  items: readonly Item[],
  root: string | undefined,
  names: readonly string[],
): (item: Item, stage: Pick<Stage, "fn" | "isNamed">) => boolean {
  const inside = items.filter(({ packageDir }) => packageDir !== undefined && packageDir !== root);
  if (inside.length === 0) return () => false;
  const packages = Map.groupBy(inside, ({ packageDir }) => packageDir ?? ".");
  const ownRuns = new Map(
    [...packages].map(([dir, members]) => [dir, functionsRunBy(members, names)]),
  );
  const runs = new Map([...packages.keys()].map((dir): [string | undefined, Set<string>[]] => [
    dir,
    ancestorDirs(dir).flatMap((ancestor) => ownRuns.get(ancestor) ?? []),
  ]));
  return ({ packageDir }, { fn, isNamed }) =>
    runs.get(packageDir)?.some((run) => !isNamed || run.has(fn.name)) ?? false;
}

/** The functions that a package runs itself, or undefined if it does not use precast. */
function functionsRunBy(
  members: readonly Item[],
  names: readonly string[],
): Set<string> | undefined {
  const kptfile = members.find(isKptfile);
  const mutators = kptfile ? readMutators(kptfile, names) : [];
  const declared = mutators.filter(({ isPrecast }) => isPrecast);
  // A selector can hide the Kptfile, and a script can hide precast. Then go by precast's annotations.
  const isHidden = !kptfile || mutators.some(({ isExec, isPrecast }) => isExec && !isPrecast);
  const evident = isHidden ? members.flatMap(ownPipelineMarks) : [];
  if (declared.length + evident.length === 0) return undefined;
  return new Set([
    ...evident,
    ...declared.flatMap((mutator) => declaredFunctions(mutator, members) ?? names),
  ]);
}

function ownPipelineMarks({ object }: Item): string[] {
  return getAnnotations(object)[RENDERED_BY_PARENT] === undefined ? getOwners(object) : [];
}

function declaredFunctions(
  { command, configFile, configMap }: Mutator,
  members: readonly Item[],
): string[] | undefined {
  if (command !== undefined) return [command];
  const config = members.find(({ file }) => file !== undefined && file === configFile)?.object;
  const { functions } = asFields(config?.spec ?? config?.data ?? configMap);
  if (functions === undefined || functions === null) return undefined;
  return typeof functions === "string" ? functions.split(/[^\w-]+/) : asList(functions).map(String);
}
