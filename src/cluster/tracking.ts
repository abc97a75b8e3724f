// The marks by which Argo CD tracks an object, and how a version is released from them.
import { asText, type Fields } from "../data/mod.ts";
import {
  annotationText,
  getLabels,
  LABEL_LENGTH,
  type Resource,
  SYNC_OPTIONS,
} from "../kube/mod.ts";
import type { TrackingConfig } from "./applications.ts";
import type { InventoryItem } from "./inventory-item.ts";

export const TRACKING_ID = "argocd.argoproj.io/tracking-id";

/** Argo CD's default key, and also an ordinary label of most Helm charts. */
const INSTANCE_LABEL = "app.kubernetes.io/instance";

/** The key that Argo CD's own Helm chart sets. */
const CHART_INSTANCE_LABEL = "argocd.argoproj.io/instance";

/** On a version: when prune released it. It stays when Argo CD takes the version back. */
const RELEASED_AT = "precast.dev/released-at";

/** On a released version: the annotation or label that Argo CD tracked it by. */
const RELEASED_FROM = "precast.dev/released-from";

export interface Tracking {
  /** The instance name of the Application. */
  readonly application: string;
  /** The annotation or label that Argo CD goes by. */
  readonly key: string;
  /** The label that Argo CD has put on the object, if any. */
  readonly label: string | undefined;
  /** Whether it may be an ordinary label, unless an Application of that name lists the object. */
  readonly isDoubtful: boolean;
}

export type TrackingFinder = (item: InventoryItem) => Tracking | undefined;

/** `labelKey` is the user's word for the key of the tracking label. It overrules `configs`. */
export function trackingFinder(
  configs: readonly TrackingConfig[],
  labelKey: string | undefined,
): TrackingFinder {
  const isGuess = labelKey === undefined && configs.length === 0;
  const keysUnder = (...methods: (string | undefined)[]): string[] => {
    if (labelKey !== undefined) return [labelKey];
    if (isGuess) return [CHART_INSTANCE_LABEL, INSTANCE_LABEL];
    return configs.filter(({ method }) => methods.includes(method))
      .map((config) => config.labelKey ?? INSTANCE_LABEL);
  };
  const keysAlone = keysUnder("label", undefined);
  const keysBesideId = keysUnder("label", "annotation+label");

  return (item) => {
    const labels = getLabels(item.object);
    const application = applicationInId(item);
    if (application !== undefined) {
      const label = keysBesideId.find((key) => labels[key] === asLabelValue(application));
      const isCharts = isGuess && label === INSTANCE_LABEL && isFromChart(item);
      return {
        application,
        key: TRACKING_ID,
        label: isCharts ? undefined : label,
        isDoubtful: false,
      };
    }
    // Once a version has been released from another mark, this label is known to be ordinary.
    const isOrdinary = (key: string) =>
      key === INSTANCE_LABEL && (annotationText(item, RELEASED_FROM) ?? key) !== key;
    const key = keysAlone.find((key) => labels[key] && !isOrdinary(key));
    if (key === undefined) return undefined;
    const isDoubtful = key === INSTANCE_LABEL && labelKey === undefined && !isArgoCds(item);
    return { application: asText(labels[key]) ?? "", key, label: key, isDoubtful };
  };
}

/** Argo CD ignores an id that was copied from another object. */
function applicationInId(item: Resource): string | undefined {
  const [application, kind, place] = annotationText(item, TRACKING_ID)?.split(":") ?? [];
  const isOwn = kind === `${item.group}/${item.kind}` && place?.endsWith(`/${item.name}`);
  return isOwn ? application : undefined;
}

/** Argo CD cuts a long name to fit. */
function asLabelValue(application: string): string {
  return application.slice(0, LABEL_LENGTH).replace(/[^a-z\d]+$/i, "");
}

function isFromChart({ object }: Resource): boolean {
  const labels = getLabels(object);
  return labels["app.kubernetes.io/managed-by"] === "Helm" || labels["helm.sh/chart"] !== undefined;
}

/** Whether Argo CD has written it, or it was rendered with `appliedBy: argocd`. */
function isArgoCds(item: InventoryItem): boolean {
  const isKeptForOthers = annotationText(item, "kustomize.toolkit.fluxcd.io/prune") !== undefined;
  const isKeptForArgoCd = annotationText(item, SYNC_OPTIONS)?.includes("Prune=false") === true;
  return item.managers.some((manager) => manager.startsWith("argocd")) ||
    isKeptForArgoCd && !isKeptForOthers;
}

/** Returns when a version was last released, in milliseconds since 1970, or undefined if never. */
export function releaseTime(version: Resource): number | undefined {
  return Date.parse(annotationText(version, RELEASED_AT) ?? "") || undefined;
}

/** The change of metadata that releases a version. */
export function releasePatch(
  { key, label }: Tracking,
  now: number,
): { annotations: Fields; labels?: Fields } {
  return {
    annotations: {
      [TRACKING_ID]: null,
      [RELEASED_AT]: new Date(now).toISOString(),
      [RELEASED_FROM]: key,
    },
    ...label !== undefined && { labels: { [label]: null } },
  };
}
