// Whether the API server will refuse an update, going by the table of immutable fields.
import { formatPath, getIn, type Path } from "../../data/mod.ts";
import { annotationText, groupKind, hookPhases, type Resource } from "../../kube/mod.ts";
import { IMMUTABLE, readField, type Verdict } from "./immutable.ts";
import { storedChanges } from "./server.ts";

export interface Refusal {
  readonly verdict: Verdict;
  /** The changed fields that have this verdict. None if it is `no`. */
  readonly fields: readonly string[];
}

export const ACCEPTED: Refusal = { verdict: "no", fields: [] };

export function judgeUpdate(before: Resource, after: Resource): Refusal {
  const rules = IMMUTABLE.filter(({ kinds }) => kinds.includes(groupKind(after)));
  if (rules.length === 0 || isMadeAnew(before, after)) return ACCEPTED;
  const paths = Map.groupBy(storedChanges(before, after), (path): Verdict => {
    const rule = rules.find(({ fields }) => fields.some((field) => startsWith(path, field)));
    const answer = rule !== undefined && (rule.refuses?.({
      old: getIn(before.object, path) ?? null,
      current: getIn(after.object, path) ?? null,
      before: (field) => readField(before, field),
      after: (field) => readField(after, field),
    }) ?? true);
    return answer === true ? "yes" : answer || "no";
  });
  const verdict = paths.has("yes") ? "yes" : "may";
  const fields = paths.get(verdict)?.map(formatPath);
  return fields ? { verdict, fields } : ACCEPTED;
}

/** An object with no name is never updated, and nor is a hook that Helm or Argo CD deletes. */
function isMadeAnew(before: Resource, after: Resource): boolean {
  const policyOf = (hook: Resource) =>
    hookPhases(hook).length > 0
      ? annotationText(hook, "argocd.argoproj.io/hook-delete-policy") ??
        annotationText(hook, "helm.sh/hook-delete-policy") ?? "before-hook-creation"
      : "";
  return after.name === "" || /before-?hook-?creation/i.test(policyOf(after)) ||
    /hook-?succeeded/i.test(policyOf(before));
}

function startsWith(path: Path, pattern: string): boolean {
  return pattern.split(".").every((step, i) => i in path && (step === "*" || step === path[i]));
}
