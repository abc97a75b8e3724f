// The annotations that a snapshot or a copy takes from its source, and those that keep it alive.
import { type Fields, filterFields, presentKeys } from "../../../data/mod.ts";
import { isBookkeeping } from "../../../engine/mod.ts";
import {
  annotationText,
  type Applier,
  getAnnotations,
  getLabels,
  type Resource,
  SYNC_OPTIONS,
} from "../../../kube/mod.ts";
import { CONTROLLER_PREFIX, type Settings } from "./settings.ts";

/** How the annotations start that describe one particular object, and would be false or harmful on another. */
const PARTICULAR = [
  // Who tracks or owns it.
  "argocd.argoproj.io/installation-id",
  "argocd.argoproj.io/tracking-id",
  "applyset.kubernetes.io/",
  "configmanagement.gke.io/managed",
  "configmanagement.gke.io/source-path",
  "configmanagement.gke.io/token",
  "configsync.gke.io/declared-fields",
  "configsync.gke.io/git-context",
  "configsync.gke.io/manager",
  "configsync.gke.io/resource-id",
  "fluxcd.io/sync-checksum",
  "kapp.k14s.io/identity",
  "kapp.k14s.io/original",
  "kustomize.toolkit.fluxcd.io/checksum",
  "meta.helm.sh/",
  "objectset.rio.cattle.io/",
  "operator-sdk/primary-resource",
  // Requests to replicate it.
  "kubed.appscode.com/",
  "reflector.v1.k8s.emberstack.com/",
  "replicator.v1.mittwald.de/",
];

/** These look like bookkeeping, but tell kpt and Config Sync how to apply the object. */
const APPLY_DIRECTIVES = [
  "client.lifecycle.config.k8s.io/deletion",
  "config.kubernetes.io/apply-time-mutation",
  "config.kubernetes.io/depends-on",
];

/** The annotations of `source` that hold for its snapshot or copy too. */
export function inheritedAnnotations(source: Resource, settings: Settings): Fields {
  return filterFields(
    getAnnotations(source.object),
    (key) => APPLY_DIRECTIVES.includes(key) || !isParticular(key, settings),
  );
}

function isParticular(key: string, { annotationPrefix }: Settings): boolean {
  const [prefix, name = ""] = key.split("/");
  const isPublicationState = (prefix === annotationPrefix || prefix === CONTROLLER_PREFIX) &&
    /^(template|candidate|observed|published)$/.test(name);
  return isPublicationState || isBookkeeping(key) ||
    PARTICULAR.some((start) => key.startsWith(start));
}

const COMPARE_OPTIONS = "argocd.argoproj.io/compare-options";

/** Tells the applier to leave an object in the cluster once it has left Git. */
export function retention(source: Resource, appliedBy: Applier | undefined): Fields {
  const withOption = (key: string, option: string): string => {
    const others = (annotationText(source, key) ?? "").split(",").map((other) => other.trim())
      .filter((other) => other !== "" && other.split("=")[0] !== option.split("=")[0]);
    return [...others, option].join(",");
  };
  const byApplier: Record<Applier, Fields> = {
    argocd: {
      [SYNC_OPTIONS]: withOption(SYNC_OPTIONS, "Prune=false"),
      [COMPARE_OPTIONS]: withOption(COMPARE_OPTIONS, "IgnoreExtraneous"),
    },
    flux: { "kustomize.toolkit.fluxcd.io/prune": "disabled" },
    helm: { "helm.sh/resource-policy": "keep" },
    kpt: { "cli-utils.sigs.k8s.io/on-remove": "keep" },
    kubectl: {},
  };
  if (appliedBy) return byApplier[appliedBy];
  // Argo CD reads Helm's annotation too, and would leave the object behind with its Application gone.
  const helm = isFromChart(source) ? byApplier.helm : {};
  return { ...byApplier.argocd, ...byApplier.flux, ...helm, ...byApplier.kpt };
}

function isFromChart({ object }: Resource): boolean {
  const labels = getLabels(object);
  return labels["app.kubernetes.io/managed-by"] === "Helm" || labels.heritage === "Helm" ||
    presentKeys({ ...labels, ...getAnnotations(object) }).some((key) =>
      /^(meta\.)?helm\.sh\//.test(key)
    );
}
