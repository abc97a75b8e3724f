// kpt renders a subpackage first and then shows it to its parent's functions too. If both did the
// same work, the parent's settings would overwrite the subpackage's, so each has one owner.
import { asFields, asList } from "../data/value.ts";
import { annotationsOf } from "../kube/object.ts";
import type { Stage } from "./config.ts";
import { ancestorsOf } from "./files.ts";
import type { Item } from "./item.ts";
import { isKptfile, type Mutator, mutatorsOf } from "./kptfile.ts";
import { ownersOf, RENDERED_BY_PARENT } from "./marks.ts";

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
    ancestorsOf(dir).flatMap((ancestor) => ownRuns.get(ancestor) ?? []),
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
  const mutators = kptfile ? mutatorsOf(kptfile, names) : [];
  const declared = mutators.filter(({ isPrecast }) => isPrecast);
  // A selector can hide the Kptfile, and a script can hide precast. Then the work itself tells.
  const isHidden = !kptfile || mutators.some(({ isExec, isPrecast }) => isExec && !isPrecast);
  const evident = isHidden ? members.flatMap(ownWorkOn) : [];
  if (declared.length + evident.length === 0) return undefined;
  return new Set([
    ...evident,
    ...declared.flatMap((mutator) => functionsOf(mutator, members) ?? names),
  ]);
}

function ownWorkOn({ object }: Item): string[] {
  return annotationsOf(object)[RENDERED_BY_PARENT] === undefined ? ownersOf(object) : [];
}

function functionsOf(
  { command, configFile, configMap }: Mutator,
  members: readonly Item[],
): string[] | undefined {
  if (command !== undefined) return [command];
  const config = members.find(({ file }) => file !== undefined && file === configFile)?.object;
  const { functions } = asFields(config?.spec ?? config?.data ?? configMap);
  if (functions === undefined || functions === null) return undefined;
  return typeof functions === "string" ? functions.split(/[^\w-]+/) : asList(functions).map(String);
}
