// A pin is recorded by name, so Git can merge a reference from one branch with the record and the
// snapshots of another. The reference then names something that is gone, and no record explains it.
import { own, type StringMap } from "../../../data/mod.ts";
import { type Context, readRecord } from "../../../engine/mod.ts";
import {
  annotationText,
  displayName,
  type ObjectIndex,
  type ObjectRef,
  type Resource,
} from "../../../kube/mod.ts";
import { isOutput, SNAPSHOT_OF } from "./annotations.ts";
import { specPath } from "./kinds.ts";
import { isGeneratedName, nameStem } from "./names.ts";
import type { Outputs } from "./outputs.ts";
import { PINS_RECORD } from "./pins.ts";
import { findAllTargets, isExternal } from "./references/targets.ts";
import { isReferrer } from "./selection.ts";
import type { Settings } from "./settings.ts";

/**
 * Reports the generated names that lead nowhere, or that no render will move. It looks in referrers
 * and in `suspects`: what was pinned before, and the old output that was kept.
 */
export function checkGeneratedNames(
  context: Context<Settings>,
  index: ObjectIndex,
  outputs: Outputs,
  suspects: readonly Resource[],
): void {
  if (context.mayLack("applied")) return;
  const frozenKinds = new Set(outputs.generated.map(({ kind }) => kind));
  for (const each of context.readOnly) if (isOutput(each)) frozenKinds.add(each.kind);
  if (frozenKinds.size + suspects.length === 0) return;
  const known = new Set(suspects);

  for (const user of new Set([...suspects, ...context.resources.filter(isReferrer)])) {
    const record = readRecord(user, PINS_RECORD) ?? {};
    for (const reference of findAllTargets(user, specPath(user))) {
      const { kind, name, path, isAnyNamespace } = reference;
      if (!isGeneratedName(name) || isAnyNamespace) continue;
      const target = outputs.get(reference) ?? index.resolve(reference);
      if (target) {
        const source = annotationText(target, SNAPSHOT_OF);
        if (source === undefined || isOutput(user) || own(record, name) !== undefined) continue;
        const message = `${name} is named by hand, so this stays on that version of "${source}"`;
        context.info(user, message, path);
        continue;
      }
      // A package that freezes nothing of the kind is naming another Application's object.
      const isOurs = known.has(user) || frozenKinds.has(kind);
      if (!isOurs || isExternal(reference, context.settings)) continue;
      const message = describeDangling(reference, possibleSources(reference, record, index));
      context.warn(user, "snapshot/dangling-name", message, path);
    }
  }
}

/** The one source that the record or the name itself gives, or else all that the user is pinned to. */
function possibleSources(reference: ObjectRef, record: StringMap, index: ObjectIndex): string[] {
  const recorded = own(record, reference.name);
  if (recorded !== undefined) return [recorded];
  const exists = (name: string) => index.resolve({ ...reference, name }) !== undefined;
  const stem = nameStem(reference.name);
  return exists(stem) ? [stem] : [...new Set(Object.values(record))].filter(exists);
}

function describeDangling(reference: ObjectRef, sources: readonly string[]): string {
  const hint = sources.length > 0 ? ` (${sources.map((name) => `"${name}"`).join(" or ")})` : "";
  return `${displayName(reference)} is gone, as can happen in a Git merge; write the name of its ` +
    `source here${hint}, or list it under external if it is applied from elsewhere`;
}
