// A report for programs. They rely on the shape that docs/review.md gives, so fields are only added.
import { type Fields, printable } from "../../data/mod.ts";
import { formatResult } from "../../engine/mod.ts";
import type { Change, Identity } from "../diff.ts";
import type { Reader } from "../effects/readers/mod.ts";
import type { Environment, Review } from "../review.ts";
import { diffLines } from "./hunks.ts";
import { countActions } from "./outline.ts";

export function writeJsonReport(review: Review): string {
  const report = {
    summary: Object.fromEntries(countActions(review)),
    environments: review.environments.map(describeEnvironment),
    failures: review.failures.map(({ path, side, errors }) => (
      { path, side, errors: errors.map(formatResult) }
    )),
    unread: review.unread,
  };
  // JSON escapes only the first block of control characters.
  return `${JSON.stringify(report, undefined, 2).split("\n").map(printable).join("\n")}\n`;
}

function describeEnvironment({ path, entries, changes, readers, unexpanded }: Environment): Fields {
  const links = entries.flatMap(({ change: cause, consequences }) =>
    consequences.map((effect) => ({ cause, effect }))
  );
  const byEffect = Map.groupBy(links, ({ effect }) => effect);
  const describe = (change: Change): Fields => ({
    action: change.action,
    ...identify(change),
    previousName: change.previousName ?? null,
    location: change.file ?? path,
    fields: change.fields,
    folded: change.isFolded,
    causes: (byEffect.get(change) ?? []).map(({ cause }) => identify(cause)),
    hunks: (change.isFolded ? [] : diffLines(change.before, change.after)).map((
      { field, lines, gaveUp },
    ) => ({ field, lines, gaveUp })),
    rolls: change.rolls,
    refused: change.refusal.verdict,
    refusedFields: change.refusal.fields,
  });
  const shown = entries.map(({ change }) => change);
  const applied = [
    ...shown.filter(({ isApplied }) => isApplied),
    ...changes.filter(({ isFolded }) => isFolded),
  ];
  return {
    path,
    changes: applied.map(describe),
    sources: shown.filter(({ isApplied }) => !isApplied).map(describe),
    readers: readers.map(describeReader),
    unexpanded,
  };
}

function describeReader(reader: Reader): Fields {
  const { source, keys, effect, cure } = reader;
  return { ...identify(reader), source: identify(source), keys, effect, cure: cure ?? null };
}

function identify({ apiVersion, kind, namespace, name }: Identity): Fields {
  return { apiVersion, kind, namespace: namespace ?? null, name };
}
