// The settings that suit most teams. They are not the defaults, which keep the names of old packages.
import type { Recommendation, RecommendedSetting } from "../../engine/mod.ts";
import {
  dnsLabelFault,
  dnsSubdomainFault,
  hookPhases,
  isAnyOf,
  isLocalConfig,
  JOB,
  type ObjectIndex,
  POD,
  type Resource,
} from "../../kube/mod.ts";
import { isOutput } from "./annotations.ts";
import { indexTargets, isTemplate, SELECTABLE_WORKLOADS, specPath } from "./kinds.ts";
import { isSubstitutedByFlux } from "./manifests.ts";
import { findAllTargets, findTargets, freezable, isToConfigMap } from "./references.ts";

export function recommendSnapshot(resources: readonly Resource[]): Recommendation | undefined {
  const applied = resources.filter((each) => !isLocalConfig(each.object) && !isOutput(each));
  const templates = applied.filter(isTemplate);
  const workloads = applied.filter((each) => isAnyOf(each, SELECTABLE_WORKLOADS));
  if (templates.length + workloads.length === 0) return undefined;

  const index = indexTargets(resources);
  const purposes = [
    ...templates.length > 0 ? ["Argo runs keep the version that they started with."] : [],
    ...workloads.length > 0 ? ["Workloads roll when their configuration changes."] : [],
  ];
  return {
    purpose: purposes.join(" "),
    settings: [
      ...templates.length > 0 ? FOR_TEMPLATES : [],
      ...workloads.length > 0 ? [...FOR_WORKLOADS, chooseMode(workloads, index)] : [],
      ...suggestNamespace(applied, index),
      ...suggestExternal([...templates, ...workloads], index),
    ],
  };
}

const FOR_TEMPLATES: readonly RecommendedSetting[] = [
  { comment: "Freeze every ConfigMap that a template uses.", line: "configMapSelector: {}" },
  { comment: "A template keeps its name, and uses frozen versions.", line: "pinSources: true" },
  { comment: "So whatever starts a template can stay as it is.", line: "pin: false" },
  { comment: "Name versions <source>-<hash>.", line: "naming: source" },
];

const FOR_WORKLOADS: readonly RecommendedSetting[] = [
  { comment: "The workloads that roll: all of them.", line: "workloadSelector: {}" },
  {
    comment:
      "They roll on Secrets too. Anyone who can read a checksum can test guesses against it.",
    line: "secretSelector: {}",
  },
];

/** Checksums, if copies would break something that works today. */
function chooseMode(workloads: readonly Resource[], index: ObjectIndex): RecommendedSetting {
  const line = "workloadMode: checksum";
  const configMaps = (workload: Resource) =>
    freezable(findTargets(workload)).flatMap((reference) => index.resolve(reference) ?? []);
  const isUpdatedInPlace = (workload: Resource) =>
    workload.name !== "" && hookPhases(workload).length === 0;

  const fixed = workloads.filter((each) => isAnyOf(each, [POD, JOB]) && isUpdatedInPlace(each));
  if (fixed.some((workload) => configMaps(workload).length > 0)) {
    return {
      comment: "A Job or a Pod could not be updated to name a new copy of a ConfigMap.",
      line,
    };
  }
  if (workloads.flatMap(configMaps).some(isSubstitutedByFlux)) {
    return {
      comment: "A ConfigMap holds ${…}, which Flux could not refill in an immutable copy.",
      line,
    };
  }
  const comment = "Put a checksum on the pods, in place of making immutable copies of ConfigMaps.";
  return { comment, line, isSuggestion: true };
}

/** For a name that leads nowhere only because one side has a namespace and the other has none. */
function suggestNamespace(users: readonly Resource[], index: ObjectIndex): RecommendedSetting[] {
  const [namespace] = users.flatMap((user) => findTargets(user))
    .filter((reference) => !reference.isAnyNamespace && !index.resolve(reference))
    .flatMap((reference) =>
      index.possibleTargets(reference).flatMap((target) =>
        target.namespace ?? reference.namespace ?? []
      )
    )
    .filter((name) => dnsLabelFault(name) === undefined);
  if (namespace === undefined) return [];
  return [{
    comment: "Some objects have no namespace. If they are applied to this one, say so.",
    line: `defaultNamespace: "${namespace}"`,
    isSuggestion: true,
  }];
}

/** Past this, the directory is more likely a part of what is deployed than the whole. */
const MAX_EXTERNAL = 8;

function suggestExternal(users: readonly Resource[], index: ObjectIndex): RecommendedSetting[] {
  const missing = users.flatMap((user) => {
    const references = findAllTargets(user, specPath(user));
    return [...freezable(references), ...references.filter((each) => !isToConfigMap(each))];
  }).filter((reference) =>
    !reference.isOptional && !reference.isAnyNamespace && !index.resolve(reference) &&
    index.possibleTargets(reference).length === 0 &&
    dnsSubdomainFault(reference.name) === undefined
  );
  const entries = [...new Set(missing.map(({ kind, name }) => `${kind}/${name}`))].sort();
  if (entries.length === 0 || entries.length > MAX_EXTERNAL) return [];
  return [{
    comment: "These are used and are not here. If they are applied from elsewhere, say so.",
    line: `external: [${entries.join(", ")}]`,
    isSuggestion: true,
  }];
}
