import assert from "node:assert/strict";
import { runProgram } from "../../src/io/programs.ts";
import { run } from "../support/run.ts";

export const LOCAL_CONFIG = "config.kubernetes.io/local-config";

const eno = (kind, metadata, spec) => ({ apiVersion: "eno.azure.io/v1", kind, metadata, spec });

export const synthesizer = (spec = {}, metadata = {}) =>
  eno("Synthesizer", { name: "postgres", ...metadata }, { image: "postgres-synth:1", ...spec });

export const composition = (spec = {}, metadata = {}) =>
  eno("Composition", { name: "orders", namespace: "shop", ...metadata }, {
    synthesizer: { name: "postgres" },
    ...spec,
  });

export const symphony = (spec = {}, metadata = {}) =>
  eno("Symphony", { name: "store", namespace: "shop", ...metadata }, {
    variations: [variation("postgres")],
    ...spec,
  });

export const variation = (name, rest = {}) => ({ synthesizer: { name }, ...rest });

export const configMap = (name, data = { size: "1" }, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace: "shop", ...metadata },
  data,
});

export const ref = (key, resource = {}, rest = {}) => ({
  key,
  resource: { version: "v1", kind: "ConfigMap", ...resource },
  ...rest,
});

export const binding = (key, name = key) => ({ key, resource: { name, namespace: "shop" } });

/** A Synthesizer and a Composition, with a ref and a binding for each of `objects` by its name. */
export const boundTo = (objects, spec = {}) => [
  synthesizer({ refs: objects.map(({ kind, metadata }) => ref(metadata.name, { kind })), ...spec }),
  composition({ bindings: objects.map(({ metadata }) => binding(metadata.name)) }),
  ...objects,
];

export const render = (items, settings = {}, options = {}) =>
  run("synthesis", items, { settings: { executorImage: "eno:1", ...settings }, ...options });

export const renderLocally = (items, options = {}) =>
  run("synthesis", items, { settings: { run: "local" }, exec: runProgram, ...options });

/** The one Pod of a render that has nothing to say. */
export async function podOf(items, settings = {}, options = {}) {
  const { errors, warnings, one } = await render(items, settings, options);
  assert.deepEqual([...errors, ...warnings], []);
  return one("Pod");
}

export const isLocal = ({ metadata }) => metadata.annotations?.[LOCAL_CONFIG] === "true";

/** What `precast render` or kustomize would print of these items. */
export const applied = (items) => items.filter((item) => !isLocal(item));

export const names = (items) => items.map(({ metadata }) => metadata.name);
