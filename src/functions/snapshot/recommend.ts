// What `init` proposes: only settings that differ from the defaults.
import type { Recommendation, RecommendedSetting } from "../../engine/mod.ts";
import {
  isLocalConfig,
  type ObjectIndex,
  type Resource,
  validateDnsLabel,
  validateDnsSubdomain,
} from "../../kube/mod.ts";
import { findOwnConfigMaps } from "./argo/mod.ts";
import {
  findAllTargets,
  findTargets,
  freezable,
  indexTargets,
  isExternal,
  isOutput,
  isReferrer,
  isSelectableKind,
  isTemplate,
  isToConfigMap,
  specPath,
} from "./core/mod.ts";
import { hasConfiguredFlinkJob, recommendForWorkloads } from "./workloads/mod.ts";

export function recommend(
  resources: readonly Resource[],
  randomText: string,
): Recommendation | undefined {
  const applied = resources.filter((each) => !isLocalConfig(each.object) && !isOutput(each));
  const templates = applied.filter(isTemplate);
  const workloads = applied.filter(isSelectableKind);
  const hasWorkloads = workloads.length > 0 || hasConfiguredFlinkJob(resources);
  const index = indexTargets(resources);
  const hasRuns = templates.length > 0 ||
    applied.filter(isReferrer).some((referrer) => findOwnConfigMaps(referrer, index).length > 0);
  if (!hasRuns && !hasWorkloads) return undefined;

  const purposes = [
    ...hasRuns ? ["Argo runs keep the version that they started with."] : [],
    ...hasWorkloads ? ["Workloads roll when their configuration changes."] : [],
  ];
  return {
    purpose: purposes.join(" "),
    settings: [
      ...hasWorkloads ? recommendForWorkloads(randomText) : [],
      ...suggestNamespace(applied, index),
      ...suggestExternal([...templates, ...workloads], index),
    ],
  };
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
    .filter((name) => validateDnsLabel(name) === undefined);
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
    index.possibleTargets(reference).length === 0 && !isExternal(reference, { external: [] }) &&
    validateDnsSubdomain(reference.name) === undefined
  );
  const entries = [...new Set(missing.map(({ kind, name }) => `${kind}/${name}`))].sort();
  if (entries.length === 0 || entries.length > MAX_EXTERNAL) return [];
  return [{
    comment: "These are used and are not here. If they are applied from elsewhere, say so.",
    line: `external: [${entries.join(", ")}]`,
    isSuggestion: true,
  }];
}
