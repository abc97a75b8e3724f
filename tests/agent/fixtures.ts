import assert from "node:assert/strict";
import { getIn, setIn } from "../../src/data/path.ts";
import { WORKLOADS } from "../../src/kube/kinds.ts";
import { assertMentions, run } from "../support/run.ts";

export const RECORD = "precast.dev/agent-injected";
export const CHECKSUM = "precast.dev/agent-config-checksum";
export const INJECTION = "sidecar.fluxninja.com/injection";
export const GROUP = "sidecar.fluxninja.com/agent-group";
export const LOCAL_CONFIG = "config.kubernetes.io/local-config";

export const APP = { name: "app", image: "example.com/app:1" };
export const STUB = { name: "aperture-agent" };

export function agent(spec = {}, metadata = {}) {
  return {
    apiVersion: "fluxninja.com/v1alpha1",
    kind: "Agent",
    metadata: { name: "edge", namespace: "aperture", ...metadata },
    spec: { sidecar: { enabled: true }, ...spec },
  };
}

export function listing(...namespaces) {
  return agent({ sidecar: { enabled: true, enableNamespacesByDefault: namespaces } });
}

export function namespace(name, label?) {
  const labels = label && { "aperture-injection": label };
  return { apiVersion: "v1", kind: "Namespace", metadata: { name, labels } };
}

/** A Deployment shop/web, unless told otherwise. `spec` and `annotations` are the pod's. */
export function workload({ kind = "Deployment", metadata = {}, annotations, ...spec } = {}) {
  const { apiVersion, pod } = WORKLOADS.find((known) => known.kind === kind);
  const head = { apiVersion, kind, metadata: { name: "web", namespace: "shop", ...metadata } };
  const object = setIn(head, [...pod, "spec"], { containers: [APP], ...spec });
  return annotations ? setIn(object, [...pod, "metadata", "annotations"], annotations) : object;
}

export function podOf(object) {
  return getIn(object, WORKLOADS.find(({ kind }) => kind === object.kind).pod);
}

export function sidecarOf(object) {
  const { containers, initContainers = [] } = podOf(object).spec;
  return [...containers, ...initContainers].find(({ name }) => name === STUB.name);
}

export function names(list) {
  return list?.map(({ name }) => name);
}

export function render(items, settings = {}, view = "list") {
  return run("agent", items, { settings, view });
}

/** Renders with the errors and warnings of one code acknowledged in the settings. */
export function renderIgnoring(code, items, settings = {}) {
  return run("agent", items, { settings, spec: { ignore: [code] } });
}

/** Asserts an error with this code and these words, which the settings can overrule. */
export async function assertRefused(items, code, ...words) {
  assertMentions((await render(items)).errors, `[${code}]`, ...words);
  assert.deepEqual((await renderIgnoring(code, items)).errors, []);
}

export async function assertAccepted(items, settings = {}) {
  const { errors, warnings } = await render(items, settings);
  assert.deepEqual([...errors, ...warnings], []);
}

/** Renders one workload, which must succeed, and gives it. */
export async function injected(source, object = workload(), settings = {}) {
  const { errors, one } = await render([source, object], settings);
  assert.deepEqual(errors, []);
  return one(object.kind);
}
