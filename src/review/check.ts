// Compares packages that were rendered in place with what another render would write to them.
import { changedPaths, counted, equal, formatPath, listed, shellWord } from "../data/mod.ts";
import {
  errorResult,
  generatedBy,
  getSource,
  infoResult,
  type Item,
  itemSubject,
  type Result,
  warningResult,
} from "../engine/mod.ts";
import { isRendered } from "../functions/mod.ts";
import { objectId } from "../kube/mod.ts";
import { type ListedMutator, renderedPackages } from "./in-place.ts";
import { latest, type Pair, pairUp } from "./objects/pairs.ts";

const KPT_READS = /\.(ya?ml|json)$|(^|\/)Kptfile$/;

/** `stored` is what the files hold, and `rendered` what a full render makes of it. */
export function checkInPlace(stored: readonly Item[], rendered: readonly Item[]): Result[] {
  const packages = renderedPackages(stored);
  const isCompared = ({ packageDir }: Item) => packages.has(packageDir);
  const misnamed = stored.filter((item) => isCompared(item) && !KPT_READS.test(item.file ?? ""));
  if (misnamed.length > 0) {
    const message = "kpt does not read this file; end its name in .yaml, in lower case";
    return misnamed.map(({ file }) => errorResult(message, { file }));
  }
  const [befores, afters] = [stored.filter(isCompared), rendered.filter(isCompared)];
  const [filesBefore, filesAfter] = [outputFiles(befores), outputFiles(afters)];
  const isWholeFile = ({ before, after }: Pair) =>
    before ? !after && !filesAfter.has(before.file) : !filesBefore.has(after.file);

  const results: Result[] = [];
  const doubted: ListedMutator[] = [];
  for (const pair of pairVersions(befores, afters)) {
    const fault = describeStaleness(pair);
    const { top, laterMutators } = packages.get(latest(pair).packageDir) ?? {};
    if (fault === undefined || top === undefined) continue;
    // A later function may change or rename an object, but it leaves it in its file.
    const suspect = isWholeFile(pair)
      ? undefined
      : laterMutators?.find(({ selects }) => selects(pair.before ?? pair.after));
    const message = `${fault}; run: ${renderCommand(top)}`;
    if (suspect) doubted.push(suspect);
    else results.push(errorResult(message, itemSubject(pair.before ?? pair.after)));
  }

  const warnings = [...Map.groupBy(doubted, (mutator) => mutator)].map(([mutator, { length }]) => {
    const message = `could not check ${counted(length, "object")} that this function may have ` +
      `changed after precast; to be sure, run: ${renderCommand(mutator.dir)} && git status --short`;
    const path = ["pipeline", "mutators", mutator.index];
    return warningResult("check/later-function", message, itemSubject(mutator.kptfile, path));
  });
  return [...results, ...warnings, ...uncomparedFiles(stored.filter((item) => !isCompared(item)))];
}

function outputFiles(items: readonly Item[]): Set<string | undefined> {
  return new Set(items.filter(({ object }) => generatedBy(object)).map(({ file }) => file));
}

/** Each stored object with what the render makes of it, or makes in its place. */
function pairVersions(stored: readonly Item[], rendered: readonly Item[]): Pair[] {
  const survivors = new Map(rendered.map((item) => [item.original, item]));
  const kept = stored.flatMap((before) => {
    const after = survivors.get(before.original);
    return after ? { before, after } : [];
  });
  const discarded = stored.filter(({ original }) => !survivors.has(original));
  const generated = rendered.filter(({ original }) => original === undefined);

  const byPackage = Map.groupBy([...discarded, ...generated], ({ packageDir }) => packageDir);
  const pairs = [...byPackage.values()].flatMap((items) =>
    pairUp(items.filter(({ original }) => original), items.filter(({ original }) => !original))
  );

  // Output that a selector hides is made again, and the stored copy is then the one to compare.
  const placeOf = (item: Item) => `${item.file} ${objectId(item)}`;
  const hidden = new Map(kept.map(({ before }) => [placeOf(before), before]));
  const replaced = pairs.map((pair) => {
    const before = pair.before ?? hidden.get(placeOf(pair.after));
    return before && pair.after ? { before, after: pair.after } : pair;
  });
  return [...kept, ...replaced];
}

/** It names fields but never quotes a value, which may be a secret. */
function describeStaleness({ before, after }: Pair): string | undefined {
  if (!before) {
    const { kind, name } = getSource(after);
    return `is missing: a render would generate it from ${kind} ${name}`;
  }
  if (!after) return "is left over: a render would remove it";
  const isGenerated = generatedBy(before.object) !== undefined;
  if (isGenerated && before.name !== after.name) {
    return `is stale: a render would replace it with ${after.name}`;
  }
  if (!equal(before.object, after.object)) {
    const fields = listed(changedPaths(before.object, after.object).map(formatPath));
    const state = isGenerated ? "is stale or was edited by hand" : "is stale";
    return `${state}: a render would change ${fields}`;
  }
  return before.file === after.file
    ? undefined
    : `is in the wrong file: a render would move it to ${after.file}`;
}

/** Without a pipeline that names precast, there is no telling how a file was rendered. */
function uncomparedFiles(items: readonly Item[]): Result[] {
  const files = new Set(items.filter(isRendered).map(({ file }) => file));
  const message = "has precast's output, but no Kptfile among the paths runs precast on it, " +
    "so it is validated and not compared";
  return [...files].map((file) => infoResult(message, { file }));
}

function renderCommand(dir: string): string {
  return `kpt fn render --allow-exec ${shellWord(dir)}`;
}
