// The objects that decide what a Secret holds: the Secret itself, or what a controller makes it from.
import { asFields, asText, type Fields, filterFields, nonEmpty } from "../../../data/mod.ts";
import {
  getAnnotations,
  getLabels,
  isAnyOf,
  isKind,
  type Kind,
  ObjectIndex,
  objectRef,
  type Resource,
  SECRET,
  storedSecretData,
} from "../../../kube/mod.ts";

const SEALED_SECRET: Kind = { apiVersion: "bitnami.com/v1alpha1", kind: "SealedSecret" };
const EXTERNAL_SECRET: Kind = { apiVersion: "external-secrets.io/v1", kind: "ExternalSecret" };

export const SECRET_SOURCES: readonly Kind[] = [SECRET, SEALED_SECRET, EXTERNAL_SECRET];

/** A Secret as far as one object shows it. Its `object` has only labels and annotations. */
export interface SecretOutline extends Resource {
  readonly source: Resource;
  /** What changes when the Secret's data does. It must never reach a message or the output. */
  readonly content: Fields;
}

/** The Secrets that `resources` hold or make. Several objects can add to one Secret. */
export function indexSecrets(
  resources: readonly Resource[],
  defaultNamespace?: string,
): ObjectIndex<SecretOutline> {
  const sources = resources.filter((resource) => isAnyOf(resource, SECRET_SOURCES));
  return new ObjectIndex(sources.map(outline), defaultNamespace);
}

function outline(source: Resource): SecretOutline {
  const { name, template = {}, content } = readSource(source);
  return {
    ...objectRef(SECRET, source.namespace, name ?? source.name),
    apiVersion: SECRET.apiVersion,
    formerNames: name === undefined ? source.formerNames : [],
    object: {
      metadata: {
        labels: { ...getLabels(source.object), ...getLabels(template) },
        annotations: { ...getAnnotations(template), ...getAnnotations(source.object) },
      },
    },
    source,
    content,
  };
}

/** `template` is the Secret's, and `name` is set if the Secret's is not the source's own. */
function readSource(source: Resource): { name?: string; template?: Fields; content: Fields } {
  if (isKind(source, SECRET)) return { content: storedSecretData(source.object) };
  const spec = asFields(source.object.spec);
  if (isKind(source, SEALED_SECRET)) {
    const template = asFields(spec.template);
    const content = { encryptedData: spec.encryptedData, data: spec.data, template: template.data };
    return { template, content };
  }
  const target = asFields(spec.target);
  const template = asFields(target.template);
  return {
    name: asText(target.name) || undefined,
    template,
    content: {
      secretStoreRef: spec.secretStoreRef,
      data: spec.data,
      dataFrom: spec.dataFrom,
      template: nonEmpty(filterFields(template, (key) => key !== "metadata")),
    },
  };
}
