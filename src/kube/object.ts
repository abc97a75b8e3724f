import { getIn, setIn, unsetIn } from "../data/path.ts";
import { asFields, type Fields, type Value } from "../data/value.ts";

/** The API group of an apiVersion: `apps` for `apps/v1`, and `""` for `v1`. */
export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

export function labelsOf(object: Fields): Fields {
  return asFields(asFields(object.metadata).labels);
}

export function annotationsOf(object: Fields): Fields {
  return asFields(asFields(object.metadata).annotations);
}

export function annotationOf(object: Fields, key: string): Value | undefined {
  return getIn(object, ["metadata", "annotations", key]);
}

export function withAnnotation(object: Fields, key: string, value: string): Fields {
  return setIn(object, ["metadata", "annotations", key], value);
}

/** Also takes out the map of annotations, if this was its last. */
export function withoutAnnotation(object: Fields, key: string): Fields {
  return unsetIn(object, ["metadata", "annotations", key]);
}

export const LOCAL_CONFIG = "config.kubernetes.io/local-config";

/** Whether kpt and kustomize keep the object from the cluster: any value but "false" does. */
export function isLocalConfig(object: Fields): boolean {
  const mark = annotationsOf(object)[LOCAL_CONFIG];
  return mark !== undefined && String(mark) !== "false";
}
