// Plain manifests, as files hold them and as kubectl takes them: text to items and back.
import { InputError } from "../data/error.ts";
import {
  asFields,
  asList,
  asText,
  type Fields,
  isFields,
  isList,
  keysOf,
  type Value,
} from "../data/value.ts";
import { isLocalConfig } from "../kube/object.ts";
import { formatRemark, YamlError } from "../yaml/error.ts";
import { type Fragment, parseItems } from "../yaml/items.ts";
import {
  type DocumentText,
  isJson,
  normalize,
  readDocument,
  splitDocuments,
} from "../yaml/read.ts";
import { writeJson, writeYaml } from "../yaml/write.ts";
import { PRECAST } from "./config.ts";
import { isHostKey } from "./host.ts";
import { type Item, readItem, subjectOf, subjectOfValue } from "./item.ts";
import { isKptfile } from "./kptfile.ts";
import { identityOf, isKind, type Resource } from "./resource.ts";
import type { Answer } from "./respond.ts";
import { type Result, resultOf } from "./result.ts";
import { textForCluster, writeItems } from "./text.ts";

export interface Manifests {
  readonly items: Item[];
  readonly results: Result[];
  /** The length of the text with its aliases expanded. */
  size: number;
}

/** Past this, a file is not what it was taken for. */
const MAX_FAULTS = 100;

/** Reads every document of a file, and unpacks Lists. It stops once `size` passes `sizeLimit`. */
export function readManifests(source: string, file: string, sizeLimit: number): Manifests {
  const found: Manifests = { items: [], results: [], size: source.length };
  let faults = 0;
  const attempt = (linesBefore: number, read: () => void) => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const message = error instanceof YamlError
        ? formatRemark(error.remark, linesBefore)
        : error.message;
      found.results.push(resultOf("error", message, { file }));
      faults++;
    }
  };
  attempt(0, () => {
    for (const document of splitDocuments(normalize(source))) {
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
    found.results.push(resultOf("info", message, { file }));
    return;
  }
  for (const warning of warnings) {
    found.results.push(resultOf("warning", formatRemark(warning, linesBefore), { file }));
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
  return keysOf(asFields(value)).some((key) => /^\W*(apiVersion|kind)$/i.test(key));
}

function addFragment(found: Manifests, fragment: Fragment, file: string): void {
  const { value, text } = fragment;
  if (isFields(value) && isListKind(value)) {
    const items = text === undefined
      ? asList(value.items).map((item) => ({ value: item, text, hasDash: false }))
      : parseItems(text, isHostKey).items;
    for (const item of items) addFragment(found, item, file);
    return;
  }
  try {
    const item = readItem(fragment, { file, packageDir: undefined });
    if (
      item.name === "" && !asText(asFields(item.object.metadata).generateName) && isApplied(item)
    ) {
      throw new InputError("is required", ["metadata", "name"]);
    }
    found.items.push(item);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    found.results.push(resultOf("error", error.message, subjectOfValue(value, file, error.path)));
  }
}

function isListKind({ kind, items }: Fields): boolean {
  return kind === "List"
    ? isList(items ?? [])
    : isList(items) && (asText(kind)?.endsWith("List") ?? false);
}

/** Whether an object is for the cluster, rather than for the tools that render. */
export function isApplied(resource: Resource): boolean {
  return !isLocalConfig(resource.object) && !isKptfile(resource) && !isKind(resource, PRECAST) &&
    resource.group !== "kustomize.config.k8s.io";
}

/** Warns of each object that stands twice, since only the last one would take effect. */
export function repeatedObjects(items: readonly Item[]): Result[] {
  const named = items.filter((item) => item.name !== "" && isApplied(item));
  return [...Map.groupBy(named, (item) => identityOf(item)).values()].flatMap((
    [first, ...others],
  ) =>
    others.map((item) =>
      resultOf("warning", `is also in ${first?.file}; the last one applied counts`, subjectOf(item))
    )
  );
}

/** The objects to apply, as a YAML stream or as a JSON `List`. */
export function writeManifests(items: readonly Item[], format: "yaml" | "json"): Answer {
  const applied = items.filter(isApplied);
  if (format === "json") {
    const { texts, results } = writeItems(applied, ({ object }) => writeJson(object, "    "));
    const members = texts.map((text, i) => `${i === 0 ? "" : ","}\n    ${text}`);
    return {
      output: [
        '{\n  "apiVersion": "v1",\n  "kind": "List",\n  "items": [',
        ...members,
        "\n  ]\n}\n",
      ],
      results,
    };
  }
  const { texts, results } = writeItems(
    applied,
    (item) => textForCluster(item) ?? writeYaml(item.object),
  );
  // kubectl takes a stream that starts with a brace for JSON.
  return {
    output: texts.map((text, i) => i > 0 || /^\s*\{/.test(text) ? `---\n${text}` : text),
    results,
  };
}
