// The changed files that could hold or feed a manifest, and that no source reads.
import { joinPaths } from "../../data/mod.ts";
import { infoResult, type Result, warningResult } from "../../engine/mod.ts";
import type { Survey } from "../../sources/mod.ts";

interface Versions {
  readonly isSameFile: (place: string) => boolean;
  /** Whether they are two directories, and not two revisions of one. */
  readonly isOneDisk: boolean;
}

const PASSED_OVER = "only kustomize reads this; if kustomize is what deploys it, add --kustomize";

/** Returns their paths, and a message for each whose cause is not plain from its name. */
export function findUnread(
  before: Survey,
  after: Survey,
  { isSameFile, isOneDisk }: Versions,
): { unread: string[]; results: Result[] } {
  const inputs = [...after.inputs, ...before.inputs.filter((place) => !after.reads(place))]
    .filter((place) => !isSameFile(place));
  // What cannot be looked at in either revision, such as a link to elsewhere, is no part of a commit.
  const faults = [...new Map([...before.faults, ...after.faults])]
    .filter(([place]) => isOneDisk || !before.faults.has(place) || !after.faults.has(place));
  const movedLinks = after.links.keys()
    .filter((link) => before.links.has(link) && before.links.get(link) !== after.links.get(link));

  const pathTo = (place: string) => joinPaths(after.top ?? before.top ?? ".", place);
  const places = new Set([...inputs, ...faults.map(([place]) => place), ...movedLinks]);
  return {
    unread: [...places].sort().map(pathTo),
    results: [
      ...[...places.intersection(after.passedOver)].map((place) =>
        warningResult("diff/ignored-kustomization", PASSED_OVER, { file: pathTo(place) })
      ),
      ...faults.map(([place, fault]) => infoResult(fault, { file: pathTo(place) })),
    ],
  };
}
