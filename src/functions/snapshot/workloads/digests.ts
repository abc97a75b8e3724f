// The digests that a checksum is made from: one for each object, of the keys that a workload reads.
//
// The workload records them, so that an object which a later render cannot see still counts.
import * as z from "zod/mini";
import { filterFields, keyedSha256, nonEmpty, own, sha256 } from "../../../data/mod.ts";
import { type JsonRecord, readRecord } from "../../../engine/mod.ts";
import { marshal } from "../../../go/mod.ts";
import {
  type Config,
  CONFIG_MAP,
  type ConfigIndex,
  deferred,
  isKind,
  isLocalConfig,
  type Resource,
} from "../../../kube/mod.ts";
import { CHECKSUM_INPUTS } from "../core/mod.ts";

const digestSchema = deferred(() =>
  z.strictObject({
    digest: z.string(),
    /** The object is local-config, so rendered output lacks it. */
    local: z.optional(z.literal(true)),
  })
);

export type Digest = z.output<typeof digestSchema>;

/** By `Kind/name`. */
export type Digests = Readonly<Record<string, Digest>>;

export const CHECKSUM_INPUTS_RECORD: JsonRecord<Digests> = {
  key: CHECKSUM_INPUTS,
  schema: deferred(() => z.record(z.string(), digestSchema)),
  ifDamaged:
    'cannot read this record of the checksums; set it to "{}", and render the whole package',
};

export function recordedDigests(workload: Resource): Digests {
  return readRecord(workload, CHECKSUM_INPUTS_RECORD) ?? {};
}

export function digestId(kind: string, name: string): string {
  return `${kind}/${name}`;
}

export function parseDigestId(id: string): { kind: string; name: string } {
  const [kind = "", name = ""] = id.split("/");
  return { kind, name };
}

/** Makes each digest once. No name counts, so one is the same after kustomize renames the object. */
export class Digester {
  /** The plain Secrets that were asked for with no salt, and so got no digest. */
  readonly unsalted = new Set<Config>();
  readonly #known = new Map<Config, Map<string | undefined, Digest | undefined>>();
  readonly #salted: ((text: string) => Uint8Array) | undefined;

  constructor(private readonly index: ConfigIndex, salt: string | undefined) {
    this.#salted = salt === undefined ? undefined : keyedSha256(salt);
  }

  /** `configs` add to one object. Returns undefined if that has none of `keys`, by default all. */
  digest(configs: readonly Config[], keys: readonly string[] | undefined): Digest | undefined {
    const [first] = configs;
    if (!first) return undefined;
    return this.#known.getOrInsertComputed(first, () => new Map())
      .getOrInsertComputed(keys?.join("/"), () => this.#make(first, configs, keys));
  }

  #make(first: Config, configs: readonly Config[], keys?: readonly string[]): Digest | undefined {
    const content = this.index.content(configs);
    const values = filterFields(content.values, (key) => keys?.includes(key) ?? true);
    const readsRest = keys?.some((key) => own(values, key) === undefined) ?? true;
    const rest = readsRest ? content.rest : undefined;
    if (!nonEmpty(values) && rest === undefined) return undefined;

    // Clusters hold checksums of these forms, and another form would restart their pods.
    const data = isKind(first, CONFIG_MAP) ? { data: values } : values;
    const text = marshal(rest === undefined ? data : [data, rest]);
    const hash = content.isPlain ? this.#salted?.(text) : sha256(text);
    if (!hash) {
      this.unsalted.add(first);
      return undefined;
    }
    return {
      digest: hash.toHex().slice(0, 16),
      local: configs.every(({ maker }) => isLocalConfig(maker.object)) || undefined,
    };
  }
}
