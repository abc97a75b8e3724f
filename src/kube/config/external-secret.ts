// What the External Secrets Operator puts into the Secret that it makes from an ExternalSecret.
import { asFields, asList, asText, type Fields, getIn, nonEmpty, own } from "../../data/mod.ts";
import { CONFIG_MAP, type Kind, SECRET } from "../kinds.ts";
import type { Resource } from "../resource.ts";
import {
  configMapContent,
  type Content,
  mergeContents,
  secretContent,
  templatedContent,
  templateResult,
} from "./content.ts";

/** Finds a ConfigMap or a Secret in the namespace of the ExternalSecret. */
export type FindNeighbour = (kind: Kind, name: string) => Resource | undefined;

export function externalSecretContent(spec: Fields, find: FindNeighbour): Content {
  const fetched = fetchedContent(spec);
  const { creationPolicy, template } = asFields(spec.target);
  const { data, templateFrom, mergePolicy } = asFields(template);
  const hasTemplate = nonEmpty(asFields(data)) ?? nonEmpty(asList(templateFrom));
  const forData = asList(templateFrom).map(asFields)
    .filter(({ target }) => (asText(target) ?? "Data").toLowerCase() === "data");
  return mergeContents([
    { values: {}, isOpen: asText(creationPolicy)?.endsWith("Merge") },
    ...!hasTemplate || mergePolicy === "Merge" ? [fetched] : [],
    ...forData.flatMap((from) => templateFromLayers(from, fetched, find)),
    templatedContent(data, fetched),
  ]);
}

/** The values are in a store, so the way to each stands for it. */
function fetchedContent({ secretStoreRef: store, data, dataFrom }: Fields): Content {
  const entries = asList(data).map(asFields)
    .map((entry) => [asText(entry.secretKey) ?? "", { store, entry }]);
  const isOpen = asList(dataFrom).length > 0;
  return {
    values: Object.fromEntries(entries),
    isOpen,
    rest: isOpen ? { store, dataFrom } : undefined,
  };
}

function templateFromLayers(from: Fields, fetched: Content, find: FindNeighbour): Content[] {
  const literal = asText(from.literal);
  const holders = [[CONFIG_MAP, from.configMap], [SECRET, from.secret]] as const;
  return [
    ...literal ? [{ values: {}, isOpen: true, rest: templateResult(literal, fetched) }] : [],
    ...holders.flatMap(([kind, selector]) => {
      const holder = find(kind, asText(getIn(selector, ["name"])) ?? "");
      return asList(getIn(selector, ["items"]))
        .map((item) => itemLayer(asFields(item), holder, fetched));
    }),
  ];
}

/** `holder` is the ConfigMap or the Secret that has the template, if it is among the manifests. */
function itemLayer(item: Fields, holder: Resource | undefined, fetched: Content): Content {
  const key = asText(item.key) ?? "";
  const isSecret = holder?.kind === SECRET.kind;
  const held = holder && (isSecret ? secretContent : configMapContent)(holder.object);
  const template = own(held?.values ?? {}, key);
  // A template that is encoded, encrypted or absent may use any of the data.
  const result = typeof template === "string" && !isSecret
    ? templateResult(template, fetched)
    : { template, values: fetched.values, rest: fetched.rest };
  return {
    ...item.templateAs === "KeysAndValues"
      ? { values: {}, isOpen: true, rest: result }
      : { values: { [key]: result } },
    isPlain: held?.isPlain,
    templates: holder ? [holder] : [],
  };
}
