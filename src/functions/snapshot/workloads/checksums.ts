// Checksums on a pod template, by which a workload rolls when a Secret or a ConfigMap changes.
//
// A checksum is made from one digest for each object. The workload records those, so that an object
// which a later render cannot see still counts.
import * as z from "zod/mini";
import {
  type Change,
  type Fields,
  formatPath,
  own,
  sha256,
  unsetIn,
  withChanges,
} from "../../../data/mod.ts";
import {
  checkField,
  type Checksum,
  type Context,
  type JsonRecord,
  readRecord,
} from "../../../engine/mod.ts";
import { compareUtf8, marshal } from "../../../go/mod.ts";
import {
  anyFields,
  CONFIG_MAP,
  deferred,
  getAnnotations,
  isAnyOf,
  isKind,
  isLocalConfig,
  JOB,
  objectId,
  type ObjectIndex,
  objectRef,
  POD,
  podAnnotationPath,
  podTemplatePath,
  type Reference,
  referenceFinder,
  type Resource,
  SECRET,
  SECRET_DATA_FIELDS,
  withAnnotation,
  withoutAnnotation,
} from "../../../kube/mod.ts";
import {
  CHECKSUM_INPUTS,
  CONFIG_MAP_CHECKSUM,
  isChosen,
  isExternal,
  nearMiss,
  REFERRERS,
  SECRET_CHECKSUM,
  type Settings,
  specPath,
  storedData,
} from "../core/mod.ts";
import { indexSecrets, SECRET_SOURCES, type SecretOutline } from "./secrets.ts";

/** An object that a workload uses, which a checksum is to cover if it is in the input. */
export interface ChecksumInput {
  readonly reference: Reference;
  /** The name that the object has now, which kustomize may not have put in the reference yet. */
  readonly name: string;
  readonly digest: Digest | undefined;
}

const digestSchema = deferred(() =>
  z.strictObject({
    digest: z.string(),
    /** The object is local-config, so rendered output lacks it. */
    local: z.optional(z.literal(true)),
  })
);

type Digest = z.output<typeof digestSchema>;

/** By `Kind/name`. */
type Digests = Readonly<Record<string, Digest>>;

/** What workloads had recorded before their checksums were taken off, by `objectId`. */
export type EarlierDigests = ReadonlyMap<string, Digests>;

const CHECKSUMS = [[CONFIG_MAP, CONFIG_MAP_CHECKSUM], [SECRET, SECRET_CHECKSUM]] as const;

export function removeChecksums(context: Context, resources: readonly Resource[]): EarlierDigests {
  const earlier = new Map<string, Digests>();
  for (const workload of resources) {
    if (getAnnotations(workload.object)[CHECKSUM_INPUTS] === undefined) continue;
    earlier.set(objectId(workload), recordedDigests(workload));
    const template = podTemplatePath(workload);
    context.edit(workload, (object) =>
      CHECKSUMS.reduce(
        (rest, [, key]) => template ? unsetIn(rest, podAnnotationPath(template, key)) : rest,
        withoutAnnotation(object, CHECKSUM_INPUTS),
      ));
  }
  return earlier;
}

export const CHECKSUM_INPUTS_RECORD: JsonRecord<Digests> = {
  key: CHECKSUM_INPUTS,
  schema: deferred(() => z.record(z.string(), digestSchema)),
  ifDamaged:
    'cannot read this record of the checksums; set it to "{}", and render the whole package',
};

function recordedDigests(workload: Resource): Digests {
  return readRecord(workload, CHECKSUM_INPUTS_RECORD) ?? {};
}

/** The ConfigMap's part in a checksum. */
export function configMapInput(
  reference: Reference,
  configMap: Resource | undefined,
): ChecksumInput {
  return {
    reference,
    name: configMap?.name ?? reference.name,
    digest: configMap && toDigest([storedData(configMap.object)], [configMap]),
  };
}

const findSecrets = referenceFinder(SECRET_DATA_FIELDS);

/** Returns a function that finds the Secrets that a workload uses, less those that the settings leave out. */
export function secretInputFinder(
  context: Context<Settings>,
): (workload: Resource) => ChecksumInput[] {
  const { secretSelector } = context.settings;
  if (!secretSelector) return () => [];
  const index = indexSecrets(context.visible, context.defaultNamespace);
  const digests = new Map<Resource, Digest>();
  const isSelected = (secret: Resource) => isChosen(secret, secretSelector);

  return (workload) =>
    findSecrets(workload, specPath(workload)).flatMap((reference): ChecksumInput | [] => {
      const found = index.resolveAll(index.renamedWith(workload, reference));
      const [first] = found;
      if (!first) {
        const near = index.possibleTargets(reference).find(isSelected);
        if (near && !isExternal(reference, context.settings)) {
          context.report([nearMiss(reference, near)], workload);
        }
        return { reference, name: reference.name, digest: undefined };
      }
      const chosen = found.filter(isSelected);
      if (chosen.length === 0) return [];
      const digest = digests.getOrInsertComputed(
        first,
        () => toDigest(chosen.map(({ content }) => content), chosen.map(({ source }) => source)),
      );
      return { reference, name: first.name, digest };
    });
}

/** No name counts, so the digest is the same before and after kustomize renames the objects. */
function toDigest(contents: readonly Fields[], sources: readonly Resource[]): Digest {
  const texts = contents.map((content) => marshal(content)).sort();
  return {
    digest: sha256(texts.join()).toHex().slice(0, 16),
    local: sources.every(({ object }) => isLocalConfig(object)) || undefined,
  };
}

/** A Pod would not restart, a Job cannot be changed, and the others have no pods that live on. */
export function takesChecksums(workload: Resource): boolean {
  return ![[POD, JOB], REFERRERS, SECRET_SOURCES].some((kinds) => isAnyOf(workload, kinds));
}

export function addChecksums(
  context: Context,
  workload: Resource,
  inputs: readonly ChecksumInput[],
  earlier: EarlierDigests | undefined,
): void {
  if (inputs.length === 0) return;
  const digests = collectDigests(inputs, earlier?.get(objectId(workload)) ?? {}, context);
  const [first] = digests.keys();
  if (first === undefined) return;

  const template = podTemplatePath(workload);
  if (!template) {
    const message = `has no pod template for a checksum, so nothing rolls when ${first} changes`;
    return context.warn(workload, "snapshot/no-pod-template", message);
  }
  context.report(checkField(workload, podMetadata, [...template, "metadata"]));

  const checksums = CHECKSUMS.flatMap(([{ kind }, key]): Change[] => {
    const parts = [...digests].filter(([id]) => id.startsWith(`${kind}/`));
    const text = parts.map(([, { digest }]) => digest).join();
    return text ? [[podAnnotationPath(template, key), sha256(text).toHex()]] : [];
  });
  const record = marshal(Object.fromEntries(digests));
  context.edit(
    workload,
    (object) => withAnnotation(withChanges(object, checksums), CHECKSUM_INPUTS, record),
  );
}

const podMetadata = z.optional(deferred(() => z.object({ annotations: z.optional(anyFields) })));

/**
 * Sorted by the references' paths, which no host changes. Sorting by digest would hide that two
 * Secrets have swapped their contents.
 */
function collectDigests(
  inputs: readonly ChecksumInput[],
  earlier: Digests,
  { mayLack }: Context,
): Map<string, Digest> {
  const place = ({ reference }: ChecksumInput) => formatPath(reference.path);
  const digests = new Map<string, Digest>();
  for (const input of inputs.toSorted((a, b) => compareUtf8(place(a), place(b)))) {
    const id = `${input.reference.kind}/${input.name}`;
    const last = own(earlier, id);
    const isHidden = mayLack(last?.local ? "local-config" : "applied");
    const digest = input.digest ?? (isHidden ? last : undefined);
    if (digest) digests.set(id, digest);
  }
  return digests;
}

const secretsByIndex = new WeakMap<ObjectIndex, ObjectIndex<SecretOutline>>();

/** The objects that went into a rendered workload's checksums. */
export function findChecksumInputs(workload: Resource, index: ObjectIndex): Resource[] {
  return Object.keys(recordedDigests(workload)).flatMap((id) => {
    const [kind, name = ""] = id.split("/");
    if (kind === CONFIG_MAP.kind) {
      return index.resolve(objectRef(CONFIG_MAP, workload.namespace, name)) ?? [];
    }
    return secretsByIndex
      .getOrInsertComputed(index, () => indexSecrets(index.resources, index.defaultNamespace))
      .resolveAll(objectRef(SECRET, workload.namespace, name)).map(({ source }) => source);
  });
}

/** The checksums of a rendered workload, each with the objects that went into it. */
export function listChecksums(workload: Resource, index: ObjectIndex): Checksum[] {
  const inputs = findChecksumInputs(workload, index);
  const template = podTemplatePath(workload);
  return CHECKSUMS.flatMap(([kind, key]) =>
    template
      ? {
        path: podAnnotationPath(template, key),
        inputs: inputs.filter((input) => isKind(input, CONFIG_MAP) === (kind === CONFIG_MAP)),
      }
      : []
  );
}
