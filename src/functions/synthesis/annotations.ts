// The annotations that ask Eno's reconciler for something. A local run has no reconciler.
import {
  asList,
  type Fields,
  getIn,
  own,
  type Path,
  presentEntries,
  type StringMap,
} from "../../data/mod.ts";
import { type Finding, ignorableError, warning } from "../../engine/mod.ts";
import { getAnnotations, type Resource } from "../../kube/mod.ts";
import { ENO_PREFIX } from "./api.ts";

/** Annotations that Eno reads from an object or, failing that, from its Composition. */
const INHERITED: StringMap = {
  "deletion-strategy": "chooses how objects are deleted",
  "disable-reconciliation": "keeps objects from being applied",
  "disable-updates": "keeps objects from being updated",
  "reconcile-interval": "has objects applied again at intervals",
  "replace": "has objects replaced rather than patched",
  "use-default-reconcile-interval": "has objects applied again at intervals",
};

const ON_OBJECTS: StringMap = {
  ...INHERITED,
  "deletion-group": "orders the deletion of objects",
  "fail-open": "decides whether a failure holds up other objects",
  "overrides": "changes fields according to the live object",
  "readiness": "holds up later objects until this one is ready",
  "readiness-group": 'orders objects; with "appliedBy: argocd", a whole number becomes the sync ' +
    "wave of an object that has none",
};

const ON_COMPOSITIONS: StringMap = {
  ...INHERITED,
  "ignore-side-effects": "keeps objects as they are when an input or the Synthesizer changes",
};

/** Without these, the applier would create, overwrite or delete what Eno leaves alone. */
const SAFEGUARDS = [
  "deletion-strategy=orphan",
  "disable-reconciliation=true",
  "disable-updates=true",
];

/** Checks an object that a Synthesizer printed. */
export function checkAnnotations(item: Fields, title: string): Finding[] {
  return findRequests(item, ON_OBJECTS).map(({ key, effect, report }) =>
    report(
      "synthesis/reconciler-only",
      `${title} loses the annotation ${key}, as only Eno's reconciler acts on it; it ${effect}`,
    )
  );
}

export function checkComposition({ object }: Resource): Finding[] {
  const ignored = (effect: string, path: Path, report = warning) =>
    report(
      "synthesis/reconciler-only",
      `has no effect on a local run; under Eno it ${effect}`,
      path,
    );
  const dependsOn = ["spec", "dependsOn"];
  return [
    ...findRequests(object, ON_COMPOSITIONS).map(({ key, effect, report }) =>
      ignored(effect, ["metadata", "annotations", key], report)
    ),
    ...asList(getIn(object, dependsOn)).length > 0
      ? [ignored("holds up these objects until those of other Compositions are ready", dependsOn)]
      : [],
  ];
}

/** An annotation that asks Eno for something, and the severity of going without that. */
interface Request {
  readonly key: string;
  readonly effect: string;
  readonly report: typeof warning;
}

function findRequests(object: Fields, effects: StringMap): Request[] {
  return presentEntries(getAnnotations(object)).flatMap(([key, value]) => {
    if (!key.startsWith(ENO_PREFIX) || value === "false" || value === "") return [];
    const name = key.slice(ENO_PREFIX.length);
    // An object may have several readiness checks, each with a suffix of its author's choice.
    const effect = own(effects, name) ??
      (name.startsWith("readiness") ? effects.readiness : undefined);
    const report = SAFEGUARDS.includes(`${name}=${value}`) ? ignorableError : warning;
    return effect === undefined ? [] : { key, effect, report };
  });
}
