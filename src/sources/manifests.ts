// Reads plain manifests, as files hold them and as kustomize and Helm print them.
import {
  asFields,
  asList,
  asText,
  type Fields,
  InputError,
  isFields,
  isList,
  orElse,
  presentKeys,
  type Value,
} from "../data/mod.ts";
import {
  errorResult,
  infoResult,
  isHostKey,
  type Item,
  PRECAST,
  readItem,
  type Result,
  valueSubject,
  warningResult,
} from "../engine/mod.ts";
import { isKind, isLocalConfig, type Resource } from "../kube/mod.ts";
import {
  checkItemCount,
  type DocumentText,
  formatDiagnostic,
  type Fragment,
  isJson,
  parseItems,
  readDocument,
  splitFile,
  YamlError,
} from "../yaml/mod.ts";
import { isKptfile } from "./kpt/mod.ts";

export interface Manifests {
  readonly items: Item[];
  readonly results: Result[];
  /** The length of the text with its aliases expanded. */
  size: number;
}

/** Past this, a file is not what it was taken for. */
const MAX_FAULTS = 100;

/** Reads every document of a file, and unpacks Lists. It stops once `size` passes `sizeLimit`. */
export function readManifests(stream: string, file: string, sizeLimit: number): Manifests {
  const found: Manifests = { items: [], results: [], size: stream.length };
  let faults = 0;
  const attempt = (linesBefore: number, read: () => void) =>
    orElse(read, (fault) => {
      const message = fault instanceof YamlError
        ? formatDiagnostic(fault.diagnostic, linesBefore)
        : fault.message;
      found.results.push(errorResult(message, { file }));
      faults++;
    });
  attempt(0, () => {
    for (const document of splitFile(stream)) {
      if (found.size > sizeLimit || faults >= MAX_FAULTS) break;
      attempt(document.linesBefore, () => addDocument(found, document, file));
    }
  });
  return found;
}

/** Reads an object or a List that has no text. Messages say that it is in `file`. */
export function readValue(value: Value, file: string): Manifests {
  const found: Manifests = { items: [], results: [], size: 0 };
  addFragment(found, { value, text: undefined, hasDash: false }, file);
  return found;
}

function addDocument(found: Manifests, { text, linesBefore }: DocumentText, file: string): void {
  const { value, warnings, growth } = readDocument(text, isHostKey);
  found.size += growth;
  if (value === null) return;
  if (!looksLikeManifest(value)) {
    const line = linesBefore + 1;
    const message = `line ${line}: skipped a document that has neither apiVersion nor kind`;
    found.results.push(infoResult(message, { file }));
    return;
  }
  for (const warning of warnings) {
    found.results.push(
      warningResult("input/doubtful-yaml", formatDiagnostic(warning, linesBefore), { file }),
    );
  }
  // JSON has no comments to keep, and a stream that starts with it is not read as YAML.
  addFragment(found, { value, text: isJson(text) ? undefined : text, hasDash: false }, file);
}

/** Skipping something that was meant to be applied would get it pruned, so near misses count. */
function looksLikeManifest(value: Value): boolean {
  if (isList(value)) {
    return value.some((item) => isFields(item) && "apiVersion" in item && "metadata" in item);
  }
  if (typeof value === "string") return /\bapiVersion\s*[:=]/.test(value);
  return presentKeys(asFields(value)).some((key) => /^\W*(apiVersion|kind)$/i.test(key));
}

function addFragment(found: Manifests, fragment: Fragment, file: string, list?: Fields): void {
  const { value, text } = fragment;
  if (isFields(value) && isListKind(value)) {
    checkItemCount(asList(value.items));
    const items = text === undefined
      ? asList(value.items).map((item) => ({ value: item, text, hasDash: false }))
      : parseItems(text, isHostKey).items;
    for (const item of items) addFragment(found, item, file, value);
    return;
  }
  orElse(
    () => {
      const typed = { ...fragment, value: list ? withListType(value, list) : value };
      const item = { ...readItem(typed, { file, packageDir: undefined }), fragment };
      if (
        item.name === "" && !asText(asFields(item.object.metadata).generateName) && isApplied(item)
      ) {
        throw new InputError("is required", ["metadata", "name"]);
      }
      found.items.push(item);
    },
    ({ message, path }) =>
      found.results.push(errorResult(message, valueSubject(value, file, path))),
  );
}

function isListKind({ kind, items, spec }: Fields): boolean {
  return kind === "List"
    ? isList(items ?? [])
    : (isList(items) || items === null && spec === undefined) &&
      (asText(kind)?.endsWith("List") ?? false);
}

/** As in kubectl, an item of a `SecretList` that has neither kind nor apiVersion is a Secret. */
function withListType(item: Value, { apiVersion, kind }: Fields): Value {
  const itemKind = asText(kind)?.replace(/List$/, "");
  return itemKind && isFields(item) && !item.kind && !item.apiVersion
    ? { ...item, apiVersion, kind: itemKind }
    : item;
}

/** Whether an object is for the cluster, rather than for the tools that render. */
export function isApplied(resource: Resource): boolean {
  return !isLocalConfig(resource.object) && !isKptfile(resource) && !isKind(resource, PRECAST) &&
    resource.group !== "kustomize.config.k8s.io";
}
