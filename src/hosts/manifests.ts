// Plain manifests, as files hold them and as kubectl takes them: text to items and back.
import {
  asFields,
  asList,
  asText,
  type Fields,
  InputError,
  isFields,
  isList,
  presentKeys,
  type Value,
} from "../data/mod.ts";
import {
  errorResult,
  infoResult,
  type Input,
  isHostKey,
  type Item,
  itemSubject,
  type Outcome,
  PRECAST,
  readItem,
  renderInput,
  type Result,
  valueSubject,
  warningResult,
  withResults,
} from "../engine/mod.ts";
import { FUNCTIONS } from "../functions/mod.ts";
import { isKind, isLocalConfig, objectId, type Resource } from "../kube/mod.ts";
import {
  checkItemCount,
  type DocumentText,
  formatDiagnostic,
  type Fragment,
  isJson,
  normalize,
  parseItems,
  readDocument,
  splitDocuments,
  writeJson,
  writeYaml,
  YamlError,
} from "../yaml/mod.ts";
import { inApplyOrder } from "./apply-order.ts";
import { isKptfile } from "./kpt/kptfile.ts";
import { type Answer, textForCluster, writeItems } from "./text.ts";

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
        ? formatDiagnostic(error.diagnostic, linesBefore)
        : error.message;
      found.results.push(errorResult(message, { file }));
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
  try {
    const typed = { ...fragment, value: list ? withListType(value, list) : value };
    const item = { ...readItem(typed, { file, packageDir: undefined }), fragment };
    if (
      item.name === "" && !asText(asFields(item.object.metadata).generateName) && isApplied(item)
    ) {
      throw new InputError("is required", ["metadata", "name"]);
    }
    found.items.push(item);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    found.results.push(errorResult(error.message, valueSubject(value, file, error.path)));
  }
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

/** Renders objects that are on their way to a cluster, rather than back to kpt or kustomize. */
export async function renderManifests(input: Input): Promise<Outcome> {
  const outcome = await renderInput(FUNCTIONS, input);
  return withResults(outcome, repeatedObjects(outcome.items));
}

/** Warns of each object that stands twice, since only the last one would take effect. */
export function repeatedObjects(items: readonly Item[]): Result[] {
  const named = items.filter((item) => item.name !== "" && isApplied(item));
  return [...Map.groupBy(named, (item) => objectId(item)).values()].flatMap((
    [first, ...others],
  ) =>
    others.map((item) =>
      warningResult(
        "input/repeated-object",
        `is also in ${first?.file}; the last one applied counts`,
        itemSubject(item),
      )
    )
  );
}

/** The objects to apply, in the order in which to apply them. */
export function objectsToApply(items: readonly Item[]): readonly Item[] {
  return inApplyOrder(items.filter(isApplied));
}

/** The objects to apply, as a YAML stream or as a JSON `List`. */
export function writeManifests(items: readonly Item[], format: "yaml" | "json"): Answer {
  const applied = objectsToApply(items);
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
