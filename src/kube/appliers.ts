// The tools that apply precast's output, and the annotations by which they order their work.
import { annotationText } from "./metadata.ts";
import type { Resource } from "./resource.ts";

export const APPLIERS = ["argocd", "flux", "helm", "kpt", "kubectl"] as const;

export type Applier = typeof APPLIERS[number];

export const SYNC_WAVE = "argocd.argoproj.io/sync-wave";

const ARGO_CD_HOOK = "argocd.argoproj.io/hook";
const HELM_HOOK = "helm.sh/hook";

const EARLY_PHASES = ["PreSync", "pre-install", "pre-upgrade", "pre-rollback"];

/** The phases in which Argo CD or Helm runs a hook. An ordinary object has none. */
export function hookPhases(resource: Resource): string[] {
  return [ARGO_CD_HOOK, HELM_HOOK].flatMap((key) =>
    annotationText(resource, key)?.match(/[\w-]+/g) ?? []
  );
}

/** Whether it runs before the ordinary objects are applied, whatever its wave or weight. */
export function isEarlyHook(resource: Resource): boolean {
  return hookPhases(resource).some((phase) => EARLY_PHASES.includes(phase));
}
