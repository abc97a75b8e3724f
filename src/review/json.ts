// A diff for programs. They rely on the shape that docs/review.md gives, so fields are only added.
import { type Fields, printable } from "../data/mod.ts";
import type { EnvironmentDiff } from "./compare.ts";
import type { Change } from "./diff.ts";
import { countActions } from "./wording.ts";

export function writeJsonReport(diffs: readonly EnvironmentDiff[]): string {
  const report = {
    summary: Object.fromEntries(countActions(diffs)),
    environments: diffs.map(describeEnvironment),
  };
  // JSON escapes only the first block of control characters.
  return `${JSON.stringify(report, undefined, 2).split("\n").map(printable).join("\n")}\n`;
}

function describeEnvironment({ path, entries, changes }: EnvironmentDiff): Fields {
  const links = entries.flatMap(({ change: cause, consequences }) =>
    consequences.map((effect) => ({ cause, effect }))
  );
  const byEffect = Map.groupBy(links, ({ effect }) => effect);
  const describe = (change: Change): Fields => ({
    action: change.action,
    ...identify(change),
    previousName: change.previousName ?? null,
    fields: change.fields,
    folded: change.isFolded,
    causes: (byEffect.get(change) ?? []).map(({ cause }) => identify(cause)),
    hunks: change.hunks.map(({ field, lines, gaveUp }) => ({ field, lines, gaveUp })),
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
  };
}

function identify({ apiVersion, kind, namespace, name }: Change): Fields {
  return { apiVersion, kind, namespace: namespace ?? null, name };
}
