// A ResourceList as text, and as items.
import {
  asFields,
  asText,
  type Fields,
  InputError,
  isList,
  LIMITS,
  orElse,
  TOO_MUCH_INPUT,
  type Value,
} from "../../data/mod.ts";
import {
  errorResult,
  isHostKey,
  type Item,
  NOWHERE,
  readItem,
  type Result,
  valueSubject,
  warningResult,
} from "../../engine/mod.ts";
import { getAnnotations } from "../../kube/mod.ts";
import {
  asListItem,
  formatDiagnostic,
  type Fragment,
  isJson,
  type Listing,
  normalize,
  parseItems,
  sliceItems,
  splitDocuments,
  writeBlock,
  writeJson,
  writeYaml,
} from "../../yaml/mod.ts";
import { getFilePath, withHost } from "./annotations.ts";
import { locator } from "./files.ts";
import { textForHost } from "./text.ts";

const API_VERSIONS = ["config.kubernetes.io/v1", "config.kubernetes.io/v1alpha1"];

/** The form that a list came in, and that its answer takes. */
export interface Envelope {
  readonly apiVersion: string;
  readonly isJson: boolean;
  /** What stands before the dash of each item. */
  readonly indent: string;
  readonly functionConfig?: Value;
  /** The text around the items, if it can be given back as it is. */
  readonly frame?: Listing["frame"];
}

export const PLAIN_ENVELOPE: Envelope = {
  apiVersion: "config.kubernetes.io/v1",
  isJson: false,
  indent: "",
};

export interface ResourceList {
  readonly envelope: Envelope;
  readonly items: readonly Item[];
  readonly config: Item | undefined;
  readonly results: readonly Result[];
}

/** Throws an InputError if `stream` is no ResourceList at all. Faults of its items are results. */
export function readResourceList(stream: string): ResourceList {
  const text = onlyDocument(normalize(stream));
  const listing = sliceItems(text, isHostKey) ?? parseItems(text, isHostKey);
  if (text.length + listing.growth > LIMITS.inputBytes) throw new InputError(TOO_MUCH_INPUT);
  const list = asFields(listing.value);
  const envelope = {
    apiVersion: checkedVersion(list),
    isJson: isJson(text),
    indent: /^( *)-/m.exec(listing.items.find(({ hasDash }) => hasDash)?.text ?? "")?.[1] ?? "",
    functionConfig: list.functionConfig ?? undefined,
    frame: list.results === undefined ? listing.frame : undefined,
  };

  const results = listing.warnings.map((diagnostic) =>
    warningResult("input/doubtful-yaml", `stdin: ${formatDiagnostic(diagnostic)}`)
  );
  const read = (fragment: Fragment): Item[] =>
    orElse(() => [readItem(fragment, NOWHERE)], ({ message, path }) => {
      const file = getFilePath(getAnnotations(asFields(fragment.value)));
      results.push(errorResult(message, valueSubject(fragment.value, file, path)));
      return [];
    });
  const items = listing.items.flatMap(read);
  const value = envelope.functionConfig ?? {};
  const isConfigured = typeof value !== "object" || Object.keys(value).length > 0;
  const [config] = isConfigured ? read({ value, text: undefined, hasDash: false }) : [];
  const locate = locator(items, config);
  return { envelope, items: items.map(locate), config: config && locate(config), results };
}

const TRY_RENDER = 'for plain manifests, use "precast render"';

function onlyDocument(stream: string): string {
  const [only, second] = splitDocuments(stream).filter(({ text }) => /^[ \t]*[^\s#]/m.test(text));
  if (!only) throw new InputError(`expected a ResourceList, but the input is empty; ${TRY_RENDER}`);
  if (second) {
    throw new InputError(`expected one ResourceList, not several documents; ${TRY_RENDER}`);
  }
  return "\n".repeat(only.linesBefore) + only.text;
}

function checkedVersion({ apiVersion, kind, items }: Fields): string {
  if (kind !== "ResourceList") throw new InputError(`expected kind: ResourceList; ${TRY_RENDER}`);
  const version = API_VERSIONS.find((known) => known === asText(apiVersion));
  if (!version) {
    throw new InputError(`the ResourceList's apiVersion must be ${API_VERSIONS.join(" or ")}`);
  }
  if (!isList(items ?? [])) throw new InputError("the ResourceList's items must be a list");
  return version;
}

/** One item as it stands in the list. */
export function writeListItem(item: Item, { isJson, indent }: Envelope): string {
  const text = textForHost(item);
  if (isJson) return text?.trimEnd() ?? writeJson(withHost(item));
  if (text === undefined) return writeBlock([withHost(item)], indent, "literal");
  return item.fragment?.hasDash ? text : asListItem(text, indent);
}

/** The whole list, in pieces, from the texts that `writeListItem` gave. */
export function writeResourceList(
  envelope: Envelope,
  items: readonly string[],
  results: readonly Result[],
): string[] {
  const { apiVersion, functionConfig, frame } = envelope;
  const head = { apiVersion, kind: "ResourceList" };
  const tail = { functionConfig, results: results.length > 0 ? results : undefined };
  if (envelope.isJson) {
    const [before, after] = writeJson({ ...head, items: [], ...tail }).split(
      /(?<="items": \[)(.*)/s,
    );
    return [before ?? "", ...items.map((item, i) => i === 0 ? item : `,\n${item}`), `${after}\n`];
  }
  if (items.length === 0) return [writeYaml({ ...head, items: [], ...tail })];
  if (frame) {
    const [before, after] = frame;
    return [
      before.replace(/^\n+/, ""),
      ...items,
      after,
      writeBlock({ results: tail.results }, "", "literal"),
    ];
  }
  return [`${writeYaml(head)}items:\n`, ...items, writeBlock(tail, "", "literal")];
}
