// What kustomize, helm or git says on failing may quote anything that it has read.
import { asText, isFields, isList, presentEntries, type Value } from "../data/mod.ts";
import {
  collectCredentials,
  collectFromText,
  collectFromValue,
  type Collector,
  readSetting,
} from "./collect.ts";
import { readDocuments } from "./documents.ts";
import { decodeBase64 } from "./encodings.ts";
import { readGenerated, type ToolInput } from "./files.ts";
import { findManifestData } from "./manifests.ts";
import { looksRandom, namesAddress, namesCredential, URL_PASSWORD } from "./signs.ts";
import { replaceSpans, spanOf } from "./spans.ts";
import { HIDDEN, SecretValues } from "./values.ts";

/** The first group of each is hidden, whether or not the files show it to be a secret. */
const ALWAYS_HIDDEN = [
  URL_PASSWORD,
  // A token may stand in the place of the user, or in the query.
  /\bhttps?:\/\/([^\s/]+)@/dg,
  /[?&][\w-]*(?:token|key|password|secret|sig(?:nature)?)=([^\s&"']+)/dgi,
  // Go prints bytes as numbers.
  /\[(\d{1,3}(?: \d{1,3}){3,})\]/dg,
];

/** Go's YAML reader cuts what it quotes to seven characters, and adds dots. */
const QUOTED = /(?<=(["'`]))[^\s"'`]{3,}?(?=(?:\.\.\.)?\\*\1)|(?<=`)[^`\n]{7}(?=\.\.\.`)/g;

/** These are full of ordinary words, which a message must still be able to quote. */
const FILE_OR_TEMPLATE = /\n|\{\{-? .* -?\}\}/;

/** Returns a tool's message with "hidden" for each secret. Hand it over as the tool wrote it. */
export function hideInFailure(message: string, files: Iterable<ToolInput>): string {
  const secrets = new SecretValues();
  const lines: string[] = [];
  collectFromFiles([...files], (value, key) => {
    secrets.add(value, key);
    lines.push(
      ...[value, decodeBase64(value)].filter((text) => !FILE_OR_TEMPLATE.test(text.trim())),
    );
  });

  const patterned = ALWAYS_HIDDEN.flatMap((pattern) => [...message.matchAll(pattern)].map(spanOf));
  // A parser quotes only the piece that it has stumbled on, such as an alias without its star.
  const all = lines.join("\n");
  const pieces = [...message.matchAll(QUOTED)].filter(([piece]) => all.includes(piece))
    .map(spanOf);
  const spans = [
    ...secrets.find(message, true),
    ...findManifestData(message),
    ...patterned,
    ...pieces,
  ];
  return replaceSpans(message, spans, () => HIDDEN);
}

function collectFromFiles(files: readonly ToolInput[], collect: Collector): void {
  const documents = files.map(({ text }) => readDocuments(text));
  const values = documents.flatMap(({ values }) => values);
  collectFromValue([...values, ...readGenerated(values, files)], collect);
  collectByName(values, collect);
  for (const text of documents.flatMap(({ broken }) => broken)) {
    collectFromText(text, collect);
    for (const line of text.split("\n")) {
      const setting = readSetting(line);
      if (!setting) continue;
      // Helm's `--set` writes a path with dots.
      const nested = setting.key.split(".").reduceRight<Value>(
        (inner, key) => ({ [key]: inner }),
        setting.value,
      );
      collectByName(nested, collect);
    }
  }
}

/** In a chart's values or a file of patches, only the names show what is bound for a Secret. */
function collectByName(value: Value, collect: Collector, key = "", isInSecrets = false): void {
  if (isList(value)) {
    for (const item of value) collectByName(item, collect, key, isInSecrets);
  } else if (isFields(value)) {
    const isDataPatch = value.op !== undefined && /^\/?data\b/.test(asText(value.path) ?? "");
    const isGroup = /secret|credential|password|token/i.test(key) && !/(ref|generator)$/i.test(key);
    for (const [field, child] of presentEntries(value)) {
      // A variable has its name beside its value.
      const name = field === "value" ? asText(value.name) ?? field : field;
      const isData = isDataPatch && field === "value";
      collectByName(child, collect, name, isInSecrets || isGroup || isData);
    }
  } else if (value !== null) {
    const text = String(value);
    const isSecret = namesCredential(key) || /password|secret.?key/i.test(key) ||
      (isInSecrets && !namesAddress(key)) || looksRandom(text);
    if (isSecret) collect(text, key);
    else collectCredentials(text, collect);
  }
}
