// Labels and annotations.
import { asFields, asText, type Fields, getIn, setIn, unsetIn, type Value } from "../data/mod.ts";

export function getLabels(object: Fields): Fields {
  return asFields(asFields(object.metadata).labels);
}

export function getAnnotations(object: Fields): Fields {
  return asFields(asFields(object.metadata).annotations);
}

export function getAnnotation(object: Fields, key: string): Value | undefined {
  return getIn(object, ["metadata", "annotations", key]);
}

/** An annotation's value, if it is a string. */
export function annotationText({ object }: { object: Fields }, key: string): string | undefined {
  return asText(getAnnotations(object)[key]);
}

/** For the marks that a tool accepts in either place. */
export function labelOrAnnotation(resource: { object: Fields }, key: string): string | undefined {
  return asText(getLabels(resource.object)[key]) ?? annotationText(resource, key);
}

/** An annotation's value, if it is the text of a whole number. */
export function integerAnnotation(resource: { object: Fields }, key: string): number | undefined {
  const text = annotationText(resource, key) ?? "";
  return /^[-+]?\d+$/.test(text) ? Number(text) : undefined;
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
  const mark = getAnnotations(object)[LOCAL_CONFIG];
  return mark !== undefined && String(mark) !== "false";
}
