// Plays Argo CD's part: it marks and applies a render, and writes an Application's status as 3.5 does.
import { isLocalConfig } from "../../src/kube/metadata.ts";
import { argo, note, renderByDefault } from "../snapshot/fixtures.ts";

const TRACKING_ID = "argocd.argoproj.io/tracking-id";
export const INSTANCE = "app.kubernetes.io/instance";

const groupOf = ({ apiVersion }) => apiVersion.split("/").at(-2) ?? "";
export const nameOf = ({ metadata }) => metadata.name;
export const isVersion = (item) => note(item, "snapshot-of") !== undefined;

/** The objects that the plugin would print. */
export async function manifests(items, settings = {}, appliedBy = "argocd") {
  const rendered = await renderByDefault(items, {
    settings: { naming: "source", ...settings },
    spec: { appliedBy },
  });
  return rendered.items.filter((item) => !isLocalConfig(item));
}

export function application(
  world,
  { name = "shop", method = "annotation", labelKey = INSTANCE, manager = "argocd-controller" } = {},
) {
  const { namespace } = world;
  const marked = (item) => {
    const { annotations, labels } = item.metadata;
    const id = `${name}:${groupOf(item)}/${item.kind}:${namespace}/${nameOf(item)}`;
    const metadata = {
      ...item.metadata,
      annotations: { ...annotations, ...method.includes("annotation") && { [TRACKING_ID]: id } },
      labels: { ...labels, ...method.includes("label") && { [labelKey]: name } },
    };
    return { ...item, metadata };
  };
  const isTracked = ({ metadata }) =>
    method === "label" ? metadata.labels?.[labelKey] : metadata.annotations[TRACKING_ID];
  const entry = (item, more) => ({
    group: groupOf(item) || undefined,
    kind: item.kind,
    namespace,
    name: nameOf(item),
    ...more,
  });

  const app = {
    sync: (items) => world.apply(items.map(marked), manager),
    /** The first wave of a sync. */
    syncVersions: (items) => app.sync(items.filter(isVersion)),
    /** The sorted names of the versions that Argo CD would see as its own. */
    tracked: async () => (await world.frozen()).filter(isTracked).map(nameOf).sort(),
    /** Compares the cluster with `wanted`. With none, the render has failed. */
    async report(wanted, { sync = wanted ? "Synced" : "Unknown", applying, applied = [] } = {}) {
      const names = new Set(wanted?.map(nameOf));
      const extra = (await world.frozen()).filter((item) =>
        isTracked(item) && !names.has(nameOf(item))
      );
      const status = {
        controllerNamespace: namespace,
        sync: { status: sync, revision: "head" },
        operationState: {
          phase: applying ? "Running" : "Succeeded",
          startedAt: new Date().toISOString(),
          syncResult: {
            revision: applying ?? "head",
            resources: applied.map((item) => entry(item, { status: "Synced" })),
          },
        },
        resources: [
          ...(wanted ?? []).map((item) => entry(item, { status: sync })),
          ...extra.map((item) =>
            entry(item, { status: wanted ? "OutOfSync" : "Unknown", requiresPruning: true })
          ),
        ],
      };
      await world.sync([{ ...argo("Application", name, {}), status }]);
    },
  };
  return app;
}
