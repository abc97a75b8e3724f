// Finds the edits that several objects have in common, so that each is shown once.
import {
  asFields,
  changedPaths,
  type Fields,
  formatPath,
  getIn,
  type Path,
  setIn,
  unsetIn,
} from "../../data/mod.ts";
import { marshal } from "../../go/mod.ts";
import type { Change, Entry } from "../diff.ts";
import type { Environment } from "../review.ts";
import { diffField, diffLines, type Hunk } from "./hunks.ts";

/** A changed object, with the environment that it is in. */
export interface Target extends Entry {
  readonly environment: Environment;
}

/** Edits, and the objects to which all of them were made. */
export interface EditGroup {
  readonly targets: readonly Target[];
  readonly hunks: readonly Hunk[];
  /** What follows from the targets. Only one of an object's groups has its consequences. */
  readonly consequences: readonly Change[];
  /** For an added or removed object: the one shown earlier, from which `hunks` tell it apart. */
  readonly model?: Target;
}

/** One field of one object. */
interface Edit {
  readonly target: Target;
  readonly path: Path;
  readonly hunks: readonly Hunk[];
}

/** Returns what is particular to one object first, as that is what a reviewer must read. */
export function groupEdits(environments: readonly Environment[]): EditGroup[] {
  const targets = environments.flatMap((environment) =>
    environment.entries.map((entry): Target => ({ ...entry, environment }))
  );
  const { edited = [], whole = [] } = Object.groupBy(
    targets,
    ({ change }) => change.before && change.after ? "edited" : "whole",
  );
  return [...groupFields(edited), ...groupWholeObjects(whole)];
}

function groupFields(targets: readonly Target[]): EditGroup[] {
  const edits = targets.length > 1 ? targets.flatMap(findEdits) : [];
  const shared = [...Map.groupBy(edits, signature).values()]
    .filter((same) => same.some(({ target }) => target !== same[0]?.target));
  const sharedByTarget = Map.groupBy(shared.flat(), ({ target }) => target);

  const own = targets.flatMap((target) => {
    const { before, after } = target.change;
    const others = sharedByTarget.get(target) ?? [];
    const hunks = diffLines(before && after && withEdits(before, after, others), after);
    return hunks.length > 0 || others.length === 0 ? { targets: [target], hunks } : [];
  });

  const positions = new Map(targets.map((target, i) => [target, i]));
  const reached = (same: readonly Edit[]) => [...new Set(same.map(({ target }) => target))];
  const byReach = Map.groupBy(shared, (same) => reached(same).map((t) => positions.get(t)).join());
  const common = [...byReach.values()].map((edits) => ({
    targets: reached(edits.flat()),
    hunks: edits.flatMap(sharedHunks),
  })).sort((a, b) => a.targets.length - b.targets.length);

  const unclaimed = new Set(targets);
  return [...own, ...common].map((group) => ({
    ...group,
    consequences: group.targets.flatMap((each) => unclaimed.delete(each) ? each.consequences : []),
  }));
}

function findEdits(target: Target): Edit[] {
  const { before, after } = target.change;
  return changedPaths(before, after).map((path) => ({
    target,
    path,
    hunks: diffField(before, after, path),
  }));
}

/** A chart gives each workload checksums of its own, and their values tell a reader nothing. */
function isChecksum({ path, hunks }: Edit): boolean {
  return path.at(-2) === "annotations" && /checksum/i.test(String(path.at(-1))) &&
    hunks[0]?.lines.length === 2;
}

/** The same lines under the same key are the same edit, as a label's is in an object and its Pods. */
function signature(edit: Edit, position: number): string {
  if (edit.hunks.some(({ gaveUp }) => gaveUp)) return String(position);
  const lines = edit.hunks.flatMap(({ lines }) => lines).filter((line) => !line.startsWith(" "));
  const key = edit.path.findLast((step) => typeof step === "string");
  return JSON.stringify([key, isChecksum(edit) ? [] : lines]);
}

/** The first of the same edits stands for all, under each field that they were made to. */
function sharedHunks(same: readonly Edit[]): Hunk[] {
  const fields = [...new Set(same.map(({ path }) => formatPath(path)))];
  const field = fields.length > 2
    ? `${fields[0]} and ${fields.length - 1} other fields`
    : fields.join(", ");
  return same.slice(0, 1).flatMap((edit) =>
    edit.hunks.map((hunk) => ({
      ...hunk,
      field,
      lines: isChecksum(edit) ? [" (a new checksum)"] : hunk.lines,
    }))
  );
}

function withEdits(before: Fields, after: Fields, edits: readonly Edit[]): Fields {
  return edits.reduce((object, { path }) => {
    const value = getIn(after, path);
    if (value !== undefined) return setIn(object, path, value);
    const { [String(path.at(-1))]: _removed, ...rest } = asFields(getIn(object, path.slice(0, -1)));
    return path.length > 1 ? setIn(object, path.slice(0, -1), rest) : rest;
  }, before);
}

/**
 * An object that a base adds reaches each overlay a little changed. The first is shown whole, and
 * the others join it if only their names differ, or else are shown by how they differ from it.
 */
function groupWholeObjects(targets: readonly Target[]): EditGroup[] {
  const groups: { targets: Target[]; hunks: readonly Hunk[]; model?: Target }[] = [];
  const firsts = new Map<string, typeof groups[number]>();
  for (const target of targets) {
    const { action, kind, name, before, after } = target.change;
    const content = anonymous(target);
    const keys = [marshal(content), `${kind} ${name}`].map((key) => `${action} ${key}`);
    const [same, namesake] = keys.map((key) => firsts.get(key)).map((group) =>
      group?.targets.at(-1)?.environment === target.environment ? undefined : group
    );
    if (same) {
      same.targets.push(target);
      continue;
    }
    const model = namesake?.targets[0];
    const hunks = model ? diffLines(anonymous(model), content) : diffLines(before, after);
    const group = { targets: [target], hunks, model };
    groups.push(group);
    for (const key of keys) firsts.getOrInsert(key, group);
  }
  return groups.map((group) => ({
    ...group,
    consequences: group.targets.flatMap(({ consequences }) => consequences),
  }));
}

function anonymous({ change: { before, after } }: Target): Fields {
  return unsetIn(unsetIn(after ?? before ?? {}, ["metadata", "name"]), ["metadata", "namespace"]);
}
