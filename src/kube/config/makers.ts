// The kinds that decide what a ConfigMap or a Secret holds: those two, and what controllers make
// Secrets from.
import { asFields, asList, asText, type Fields, getIn } from "../../data/mod.ts";
import {
  CONFIG_MAP,
  type GroupKind,
  groupKind,
  type Kind,
  SECRET,
  SECRET_PROVIDER_CLASS,
} from "../kinds.ts";
import type { Resource } from "../resource.ts";
import {
  configMapContent,
  type Content,
  isCiphertext,
  mergeContents,
  secretContent,
  templatedContent,
} from "./content.ts";
import { externalSecretContent, type FindNeighbour } from "./external-secret.ts";

/** An object that pods can read, as its maker describes it. */
export interface Product {
  readonly kind: Kind;
  /** Set if it does not take the name of its maker. */
  readonly name?: string;
  /** The map with the `labels` and `annotations` that its maker gives it. */
  readonly metadata?: Fields;
  /** Whether it stays in the cluster when its maker is deleted. */
  readonly outlivesMaker?: boolean;
  readContent(find: FindNeighbour): Content;
}

const MAKERS: ReadonlyMap<string, (object: Fields) => Product[]> = new Map([
  ["ConfigMap", (object) => [{ kind: CONFIG_MAP, readContent: () => configMapContent(object) }]],
  ["Secret", (object) => [{ kind: SECRET, readContent: () => secretContent(object) }]],
  ["SealedSecret.bitnami.com", fromSealedSecret],
  ["ExternalSecret.external-secrets.io", fromExternalSecret],
  ["SopsSecret.isindir.github.com", fromSopsSecret],
  ["SecretProviderClass.secrets-store.csi.x-k8s.io", fromProviderClass],
  ["Certificate.cert-manager.io", filledAt("spec.secretName", { outlivesMaker: true })],
  ["VaultStaticSecret.secrets.hashicorp.com", filledAt("spec.destination.name")],
  ["VaultDynamicSecret.secrets.hashicorp.com", filledAt("spec.destination.name")],
  ["VaultPKISecret.secrets.hashicorp.com", filledAt("spec.destination.name")],
  ["OnePasswordItem.onepassword.com", filledAt("metadata.name")],
  ["AzureKeyVaultSecret.spv.no", filledAt("spec.output.secret.name")],
]);

const MAKER_KINDS = new Set(MAKERS.keys().map((key) => key.split(".")[0]));

/** Returns whether objects of a kind are ConfigMaps or Secrets, or become Secrets. */
export function isConfigMaker(object: GroupKind): boolean {
  return MAKER_KINDS.has(object.kind) && MAKERS.has(groupKind(object));
}

export function productsOf(maker: Resource): Product[] {
  return MAKERS.get(groupKind(maker))?.(maker.object) ?? [];
}

function fromSealedSecret({ spec }: Fields): Product[] {
  const { encryptedData, data: wholeSecret, template } = asFields(spec);
  const { metadata, data } = asFields(template);
  const sealed = { values: asFields(encryptedData), isOpen: !!wholeSecret, rest: wholeSecret };
  return [{
    kind: SECRET,
    metadata: asFields(metadata),
    readContent: () => mergeContents([sealed, templatedContent(data, sealed)]),
  }];
}

function fromExternalSecret({ spec }: Fields): Product[] {
  const { name, template, creationPolicy, manifest } = asFields(asFields(spec).target);
  if (creationPolicy === "None" || manifest) return [];
  return [{
    kind: SECRET,
    name: asText(name) || undefined,
    metadata: asFields(asFields(template).metadata),
    outlivesMaker: (creationPolicy ?? "Owner") !== "Owner",
    readContent: (find) => externalSecretContent(asFields(spec), find),
  }];
}

function fromSopsSecret({ spec }: Fields): Product[] {
  return asList(asFields(spec).secretTemplates).map(asFields).map((template) => ({
    kind: SECRET,
    // SOPS is often told to encrypt all of a template. Its name is then most likely the object's.
    name: isCiphertext(template.name) ? undefined : asText(template.name),
    metadata: template,
    readContent: () => secretContent(template),
  }));
}

/** Pods mount the class itself, and its driver also fills the Secrets under `secretObjects`. */
function fromProviderClass({ spec }: Fields): Product[] {
  const { provider, parameters, secretObjects } = asFields(spec);
  const store = { provider, parameters };
  const synced = asList(secretObjects).map(asFields).map((secret): Product => {
    const entries = asList(secret.data).map(asFields)
      .map(({ key, objectName }) => [asText(key) ?? "", { store, objectName }]);
    return {
      kind: SECRET,
      name: asText(secret.secretName) ?? "",
      metadata: secret,
      readContent: () => ({ values: Object.fromEntries(entries) }),
    };
  });
  const mounted = { values: {}, isOpen: true, rest: store };
  return [{ kind: SECRET_PROVIDER_CLASS, readContent: () => mounted }, ...synced];
}

/** For a kind that shows only that a Secret exists, with its name in `field`. A controller fills it. */
function filledAt(
  field: string,
  fate: Pick<Product, "outlivesMaker"> = {},
): (object: Fields) => Product[] {
  return (object) => {
    const name = asText(getIn(object, field.split("."))) ?? "";
    return [{ kind: SECRET, name, ...fate, readContent: () => ({ values: {}, isOpen: true }) }];
  };
}
