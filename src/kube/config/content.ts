// What a ConfigMap or a Secret holds, as far as manifests show it.
import {
  asFields,
  asText,
  type Fields,
  filterFields,
  own,
  presentEntries,
  type Value,
} from "../../data/mod.ts";
import type { Resource } from "../resource.ts";
import { storedSecretData } from "../secret.ts";

/** It can hold secrets, so no value of it may reach a message or the output. */
export interface Content {
  /** For each key, something that changes when its value does. */
  readonly values: Fields;
  /** Whether it can have more keys than those. */
  readonly isOpen?: boolean;
  /** Something that changes when the other keys do. */
  readonly rest?: Value;
  /** Whether it holds a Secret's value unencrypted, so that a digest of it would confirm a guess. */
  readonly isPlain?: boolean;
  /** The ConfigMaps and Secrets that serve it as templates. */
  readonly templates?: readonly Resource[];
}

export function configMapContent({ data, binaryData }: Fields): Content {
  const texts = presentEntries(asFields(data)).map(([key, value]) => [key, value ?? ""]);
  const bytes = presentEntries(storedSecretData({ data: binaryData }))
    .map(([key, base64]) => [key, { base64 }]);
  return { values: Object.fromEntries([...texts, ...bytes]) };
}

/** `secret` is a Secret, or anything else with its `data` and `stringData`. */
export function secretContent(secret: Fields): Content {
  const written = [secret.data, secret.stringData].flatMap((map) => Object.values(asFields(map)));
  return {
    values: storedSecretData(secret),
    isPlain: written.some((value) => (value ?? "") !== "" && !isCiphertext(value)),
  };
}

/** Returns whether SOPS has encrypted a value. */
export function isCiphertext(value: Value | undefined): boolean {
  return asText(value)?.startsWith("ENC[") ?? false;
}

/** Returns what changes when a key's value does, or undefined if nothing shows such a key. */
export function valueAt({ values, rest }: Content, key: string): Value | undefined {
  return own(values, key) ?? rest;
}

/** Returns what several layers hold together. A key that is in more than one follows each. */
export function mergeContents(layers: readonly Content[]): Content {
  const [only] = layers;
  if (only && layers.length === 1) return only;
  const byKey = Map.groupBy(layers.flatMap(({ values }) => presentEntries(values)), ([key]) => key);
  const rests = layers.flatMap(({ rest }) => rest === undefined ? [] : [rest]);
  return {
    values: Object.fromEntries(
      byKey.entries().map(([key, entries]) => {
        const versions = entries.map(([, value]) => value);
        return [key, versions.length === 1 ? versions[0] : versions];
      }),
    ),
    isOpen: layers.some(({ isOpen }) => isOpen),
    rest: rests.length > 1 ? rests : rests[0],
    isPlain: layers.some(({ isPlain }) => isPlain),
    templates: layers.flatMap(({ templates }) => templates ?? []),
  };
}

/** Returns what changes when the result of a Go template does: its text, and the data that it uses. */
export function templateResult(template: Value, data: Content): Value {
  const actions = (asText(template) ?? "").split("{{").slice(1)
    .map((action) => action.split("}}", 1)[0]).join(" ");
  if (actions === "") return template;
  // A dot or a dollar sign by itself is all of the data, unless one key is picked from it.
  const usesAll = /[.$](?![\w.])/.test(actions.replace(/\bindex +[.$] +"/g, '"'));
  const names = new Set(actions.match(/(?<=\.)\w+/g)).union(new Set(actions.split('"')));
  return {
    template,
    values: filterFields(data.values, (key) => usesAll || names.has(key)),
    rest: data.rest,
  };
}

/** Returns the keys that a map of Go templates makes from `data`. */
export function templatedContent(templates: Value | undefined, data: Content): Content {
  const results = presentEntries(asFields(templates))
    .map(([key, template]) => [key, templateResult(template, data)]);
  return { values: Object.fromEntries(results) };
}
