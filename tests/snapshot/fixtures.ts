// Small objects, and the render that the tests of snapshot and of the cluster commands share.
import assert from "node:assert/strict";
import { run } from "../support/run.ts";

export const ARGO = "argoproj.io/v1alpha1";
export const LOCAL = { "config.kubernetes.io/local-config": "true" };
export const CHOSEN = { "precast.dev/snapshot": "true" };
export const OPTED_OUT = { "precast.dev/snapshot": "false" };

export function object(apiVersion, kind, name, body, metadata = {}) {
  return { apiVersion, kind, metadata: { name, namespace: "ci", ...metadata }, ...body };
}

export const argo = (kind, name, spec, metadata?) => object(ARGO, kind, name, { spec }, metadata);

export const template = (name, spec = {}, metadata?) =>
  argo("WorkflowTemplate", name, spec, metadata);

export const configMap = (name, data = { k: "v" }, metadata?) =>
  object("v1", "ConfigMap", name, { data }, metadata);

export const mounting = (...names) => ({
  volumes: names.map((name, i) => ({ name: `v${i}`, configMap: { name } })),
});

export const calling = (...names) => ({
  templates: [{ name: "main", steps: names.map((name) => [{ templateRef: { name } }]) }],
});

export const cron = (name, target, metadata?) =>
  argo("CronWorkflow", name, { workflowSpec: { workflowTemplateRef: { name: target } } }, metadata);

export const deployment = (name, configMaps, metadata = { annotations: CHOSEN }) =>
  object("apps/v1", "Deployment", name, {
    spec: {
      selector: { matchLabels: { app: name } },
      template: {
        metadata: { labels: { app: name } },
        spec: { containers: [{ name: "app", image: "app" }], ...mounting(...configMaps) },
      },
    },
  }, metadata);

export const note = (item, key) => item.metadata.annotations?.[`precast.dev/${key}`];

/** The settings under which what starts a template is pinned, and the template is not. */
export const PIN_REFERRERS = { pin: true, pinSources: false };

/** Runs snapshot with `PIN_REFERRERS` and in copy mode, unless `settings` says otherwise. */
export async function render(items, { settings = {}, ...options } = {}) {
  const result = await run("snapshot", items, {
    settings: { ...PIN_REFERRERS, workloadMode: "copy", ...settings },
    ...options,
  });
  const outputsOf = (source) => result.items.filter((item) => note(item, "snapshot-of") === source);
  return {
    ...result,
    outputsOf,
    /** The only snapshot or copy of the source with this name. */
    of(source) {
      assert.equal(outputsOf(source).length, 1, `outputs of ${source}: ${result.errors}`);
      return outputsOf(source)[0];
    },
  };
}

/** Runs snapshot with no settings but these. */
export const renderByDefault = (items, { settings, ...options } = {}) =>
  render(items, {
    settings: { pin: undefined, pinSources: undefined, workloadMode: undefined, ...settings },
    ...options,
  });

/** `items` with the one of that kind and name replaced. */
export function replacing(items, changed) {
  const isIt = ({ kind, metadata }) =>
    kind === changed.kind && metadata.name === changed.metadata.name &&
    metadata.namespace === changed.metadata.namespace;
  return items.map((item) => isIt(item) ? { ...changed, metadata: item.metadata } : item);
}

export const without = (items, name) => items.filter(({ metadata }) => metadata.name !== name);
