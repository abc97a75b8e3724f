// The changed files that could hold or feed a manifest, and that no source reads.
import { findAncestor, joinPaths } from "../../data/mod.ts";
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
  // The values of a chart for Renovate may well be in a renovate.yaml.
  const values = [before, after].flatMap((survey) =>
    survey.findValuesAmong(survey.otherYaml.filter((place) => !isSameFile(place)))
  );
  // What cannot be looked at in either revision, such as a link to elsewhere, is no part of a commit.
  const faults = [...new Map([...before.faults, ...after.faults])]
    .filter(([place]) => isOneDisk || !before.faults.has(place) || !after.faults.has(place));
  const movedLinks = findChangedLinks(before, after)
    .filter((link) => isUnfollowed(before, link) || isUnfollowed(after, link));

  const pathTo = (place: string) => joinPaths(after.top ?? before.top ?? ".", place);
  const places = new Set([...inputs, ...values, ...faults.map(([place]) => place), ...movedLinks]);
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

/** Returns the places of the links that were added or removed, or that lead elsewhere. */
export function findChangedLinks(before: Survey, after: Survey): string[] {
  const targetOf = ({ links, faults }: Survey, place: string) =>
    links.get(place) ?? faults.get(place);
  const places = [before, after].flatMap((
    { links, faults },
  ) => [...links.keys(), ...faults.keys()]);
  return [...new Set(places)].filter((place) => targetOf(before, place) !== targetOf(after, place));
}

/** Whether a link leads to manifests that the survey has only where they lie. Another tool may follow it. */
function isUnfollowed(survey: Survey, link: string): boolean {
  const target = survey.links.get(link);
  if (target === undefined || survey.reads(link)) return false;
  if (survey.has(link)) {
    return survey.reads(target) && !findAncestor(link, (dir) => survey.hasTool(dir));
  }
  const { manifests, inputs, built, parts } = survey;
  return [...manifests, ...inputs, ...built.keys(), ...parts.keys()]
    .some((place) => findAncestor(place, (dir) => dir === target));
}
