// The tools that apply precast's output, and the annotations by which they order their work.
import { type Fields, presentKeys } from "../data/mod.ts";
import {
  annotationText,
  getAnnotations,
  integerAnnotation,
  labelOrAnnotation,
  withAnnotation,
  withoutAnnotation,
} from "./metadata.ts";
import type { Resource } from "./resource.ts";

export const APPLIERS = ["argocd", "flux", "helm", "kpt", "kubectl"] as const;

export type Applier = typeof APPLIERS[number];

export const SYNC_WAVE = "argocd.argoproj.io/sync-wave";
export const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";

const ARGO_CD_HOOK = "argocd.argoproj.io/hook";
export const HELM_HOOK = "helm.sh/hook";

const EARLY_PHASES = ["PreSync", "pre-install", "pre-upgrade", "pre-rollback"];

/** The phases in which Argo CD or Helm runs a hook. An ordinary object has none. */
export function hookPhases(resource: { readonly object: Fields }): string[] {
  return [ARGO_CD_HOOK, HELM_HOOK].flatMap((key) =>
    annotationText(resource, key)?.match(/[\w-]+/g) ?? []
  );
}

export function isHook({ object }: { readonly object: Fields }): boolean {
  const annotations = getAnnotations(object);
  return Boolean(annotations[ARGO_CD_HOOK] || annotations[HELM_HOOK]);
}

/** Whether it runs before the ordinary objects are applied, whatever its wave or weight. */
export function isEarlyHook(resource: Resource): boolean {
  return hookPhases(resource).some((phase) => EARLY_PHASES.includes(phase));
}

/** The wave in which Argo CD applies an object. Failing its own annotation, it reads Helm's. */
export function syncWave(resource: { readonly object: Fields }): number {
  return integerAnnotation(resource, SYNC_WAVE) ??
    integerAnnotation(resource, "helm.sh/hook-weight") ?? 0;
}

/** Returns the object in that sync wave. It gets no annotation if it is there already. */
export function withSyncWave(object: Fields, wave: number): Fields {
  return wave === syncWave({ object }) ? object : withAnnotation(object, SYNC_WAVE, String(wave));
}

/** Whether Argo CD applies it in the main phase of a sync. Waves order only what is in one phase. */
export function isInSyncPhase(resource: { readonly object: Fields }): boolean {
  const phases = hookPhases(resource);
  return phases.length === 0 || phases.includes("Sync");
}

/** A generated object in the sync wave of its source, unless it names a wave itself. */
export function withSourceWave(object: Fields, source: Resource): Fields {
  const wave = annotationText({ object }, SYNC_WAVE) ?? annotationText(source, SYNC_WAVE);
  return wave === undefined ? object : withAnnotation(object, SYNC_WAVE, wave);
}

/**
 * A failed sync may have stopped before the ordinary objects, and a deletion has removed them. Argo CD
 * takes the hooks that precede a deletion from Git, even from a commit that it has never synced.
 */
const BARE_PHASES = [
  ...EARLY_PHASES,
  "SyncFail",
  "PreDelete",
  "pre-delete",
  "PostDelete",
  "post-delete",
];

/** Whether it is a hook that can run while the ordinary objects of its version are not there. */
export function mayRunWithoutRelease(resource: Resource): boolean {
  return hookPhases(resource).some((phase) => BARE_PHASES.includes(phase));
}

/** Whether `hook` is one that can run before an ordinary object in the wave of `other` is applied. */
export function mayRunBefore(hook: Resource, other: Resource): boolean {
  return mayRunWithoutRelease(hook) ||
    (hookPhases(hook).includes("Sync") && syncWave(hook) < syncWave(other));
}

/** The object as an ordinary one, without the annotations that make it a hook or govern one. */
export function withoutHook(object: Fields): Fields {
  return presentKeys(getAnnotations(object))
    .filter((key) => key.startsWith(ARGO_CD_HOOK) || key.startsWith(HELM_HOOK))
    .reduce(withoutAnnotation, object);
}

/** The marks that tell an applier not to create an object, or not to update it. */
const SKIP_MARKS: readonly (readonly [key: string, value: RegExp])[] = [
  [ARGO_CD_HOOK, /\bSkip\b/],
  ["addonmanager.kubernetes.io/mode", /^EnsureExists$/],
  ["client.lifecycle.config.k8s.io/mutation", /^ignore$/],
  ["configmanagement.gke.io/managed", /^disabled$/],
  ["fluxcd.io/ignore", /^true$/],
  ["kapp.k14s.io/exists", /^/],
  ["kapp.k14s.io/noop", /^/],
  ["kapp.k14s.io/update-strategy", /^skip$/],
  ["kustomize.toolkit.fluxcd.io/reconcile", /^disabled$/i],
  ["kustomize.toolkit.fluxcd.io/ssa", /^(Ignore|IfNotPresent)$/i],
];

/** Whether its applier is told to leave the cluster's version of it alone. */
export function isSkippedByApplier(resource: { readonly object: Fields }): boolean {
  return SKIP_MARKS.some(([key, pattern]) => {
    const value = labelOrAnnotation(resource, key);
    return value !== undefined && pattern.test(value);
  });
}
