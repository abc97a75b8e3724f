// Workloads that read configuration in each of the ways, and what diff makes of a change.
import { newItem, NOWHERE } from "../../src/engine/mod.ts";
import { findReaders } from "../../src/review/effects/readers/mod.ts";
import { object } from "./fixtures.ts";

export const conf = (data, name = "conf") => object("v1", "ConfigMap", name, data && { data });

export const container = (fields) => ({ name: "main", image: "app:1", ...fields });

/** `source` is a ConfigMap's name, or `{ secret: name }`. So it is below. */
export const variable = (key, source = "conf", rest = {}) => ({
  name: "VALUE",
  valueFrom: source.secret
    ? { secretKeyRef: { name: source.secret, key, ...rest } }
    : { configMapKeyRef: { name: source, key, ...rest } },
});

export const volume = (source = "conf", rest = {}) => ({
  name: "files",
  ...source.secret
    ? { secret: { secretName: source.secret, ...rest } }
    : { configMap: { name: source, ...rest } },
});

export const mount = (rest = {}) => ({ name: "files", mountPath: "/etc/app", ...rest });

export const items = (...keys) => ({ items: keys.map((key) => ({ key, path: `in/${key}.txt` })) });

/** Pod specs. */
export const byVariable = (...args) => ({ containers: [container({ env: [variable(...args)] })] });

export const byEnvFrom = (source = "conf", rest = {}) => ({
  containers: [container({
    envFrom: [
      source.secret
        ? { secretRef: { name: source.secret, ...rest } }
        : { configMapRef: { name: source, ...rest } },
    ],
  })],
});

export const byMount = (ofVolume = volume(), ofMount = {}) => ({
  containers: [container({ volumeMounts: [mount(ofMount)] })],
  volumes: [ofVolume],
});

export const template = (pod, app = "web") => ({ metadata: { labels: { app } }, spec: pod });

export const workload = (
  pod,
  { apiVersion = "apps/v1", kind = "Deployment", name = "web", annotations, ...spec } = {},
) =>
  object(apiVersion, kind, name, {
    metadata: annotations && { annotations },
    spec: { selector: { matchLabels: { app: name } }, template: template(pod, name), ...spec },
  });

export const toItems = (objects) => objects.map((each) => newItem(each, NOWHERE));

export const readers = (before, after) => findReaders(toItems(before), toItems(after));

/** Each reader as `effect key,key`. */
export const effects = (before, after) =>
  readers(before, after).map(({ effect, keys }) => `${effect} ${keys}`.trim());
