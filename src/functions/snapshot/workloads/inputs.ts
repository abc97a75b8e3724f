// Which of the objects that a workload reads go into its checksums.
import { equal, formatPath, listed, own } from "../../../data/mod.ts";
import type { Context } from "../../../engine/mod.ts";
import { compareUtf8 } from "../../../go/mod.ts";
import {
  type Config,
  CONFIG_MAP,
  ConfigIndex,
  type ConfigRead,
  displayName,
  findConfigReads,
  hashedName,
  isKind,
  isLocalConfig,
  isSkippedByApplier,
  type Reference,
  type Resource,
  wholeRead,
} from "../../../kube/mod.ts";
import {
  findByFieldSpecs,
  isChosen,
  isExternal,
  mayChange,
  nearMiss,
  type Settings,
  type Use,
  type WhyLive,
} from "../core/mod.ts";
import { type Digest, Digester, digestId, type Digests, parseDigestId } from "./digests.ts";
import { isOptedOut } from "./exemptions.ts";

/** An object that a workload reads. */
export interface ChecksumInput {
  readonly kind: string;
  /** The name that it has now, which kustomize may not have put in the reference yet. */
  readonly name: string;
  /** Undefined if it does not count. */
  readonly digest: Digest | undefined;
}

export class InputFinder {
  readonly #index: ConfigIndex;
  readonly #digester: Digester;

  constructor(private readonly context: Context<Settings>, private readonly whyLive: WhyLive) {
    this.#index = new ConfigIndex(context.visible, context.defaultNamespace);
    this.#digester = new Digester(this.#index, context.settings.secretSalt);
  }

  /**
   * Returns the inputs in the order of their places in the workload, which no host changes.
   * `earlier` is its last record, and `copied` are the references that are to name copies.
   */
  find(workload: Resource, earlier: Digests, copied: readonly Required<Use>[]): ChecksumInput[] {
    const byObject = Map.groupBy(
      this.#findReads(workload, earlier),
      ({ kind, name }) => digestId(kind, name),
    );
    return [...byObject.values()].flatMap((all): ChecksumInput | [] => {
      const [first] = all;
      if (!first) return [];
      // An annotation that lists a copied ConfigMap asks for no more than the copy gives.
      const isCopied = all.some(({ path }) =>
        copied.some(({ reference }) => equal(reference.path, path))
      );
      const input = isCopied
        ? { kind: first.kind, name: first.name, digest: undefined }
        : this.#toInput(workload, first, keysRead(all), earlier);
      // What a pattern matches comes and goes, so it must not hold a place.
      return first.access === "api" && !input.digest ? [] : input;
    });
  }

  /** Returns whether a ConfigMap is taken to be there, although only one side has a namespace. */
  findsNamesake(workload: Resource, reference: Reference): boolean {
    return this.context.settings.workloadMode === "checksum" &&
      this.#index.find(workload, reference).some((config) => !isLocalConfig(config.object));
  }

  /** To be called when all inputs have been found. */
  reportMissingSalt(): void {
    const secrets = [...this.#digester.unsalted].map(displayName);
    if (secrets.length === 0) return;
    const message = `is required, since a checksum of ${listed(secrets)} would let whoever can ` +
      "read a pod test guesses at the values; set it to random text, as from: openssl rand -hex 16";
    this.context.error(undefined, message, ["secretSalt"]);
  }

  #findReads(workload: Resource, earlier: Digests): ConfigRead[] {
    const recorded = Object.keys(earlier).map(parseDigestId);
    const namesOf = (kind: string) => [
      ...this.#index.names(kind, workload.namespace),
      ...recorded.filter((each) => each.kind === kind).map(({ name }) => name),
    ];
    const custom = findByFieldSpecs(workload, this.context.settings.references);
    const reads = [
      ...findConfigReads(workload, namesOf),
      ...custom.map((reference) => wholeRead(reference, "file")),
    ].filter(({ namespace }) => namespace === workload.namespace);
    // The pods' own references come first, and the lists in annotations after them.
    const byPlace = Map.groupBy(
      reads,
      ({ access, path }) => `${access === "api"} ${formatPath(path)}`,
    );
    return [...byPlace].sort(([a], [b]) => compareUtf8(a, b)).flatMap(([, reads]) => reads);
  }

  #toInput(
    workload: Resource,
    read: ConfigRead,
    keys: readonly string[] | undefined,
    earlier: Digests,
  ): ChecksumInput {
    const { kind } = read;
    const { settings, mayLack } = this.context;
    if (!isKind(read, CONFIG_MAP) && !settings.secretSelector) {
      return { kind, name: read.name, digest: undefined };
    }

    const found = this.#index.find(workload, read);
    const [first] = found;
    if (first) {
      const counted = found.filter((config) => this.#counts(workload, config));
      return { kind, name: first.name, digest: this.#digester.digest(counted, keys) };
    }
    const near = this.#index.namesakes(read).find((config) => this.#counts(workload, config));
    if (near && !isKind(read, CONFIG_MAP) && !isExternal(read, settings)) {
      this.context.report([nearMiss(read, near)], workload);
    }
    const last = own(earlier, digestId(kind, read.name));
    const isHidden = mayLack(last?.local ? "local-config" : "applied");
    return { kind, name: read.name, digest: isHidden ? last : undefined };
  }

  #counts(workload: Resource, config: Config): boolean {
    if (hashedName(config.maker) || isOptedOut(workload, config)) return false;
    if (isSkippedByApplier(config.maker)) return false;
    if (!isKind(config, CONFIG_MAP)) return isChosen(config, this.context.settings.secretSelector);
    const { maker } = config;
    return mayChange(maker) && !isLocalConfig(maker.object) && this.whyLive(maker) !== "filled";
  }
}

/** Returns undefined for all keys. */
function keysRead(reads: readonly ConfigRead[]): string[] | undefined {
  if (reads.some(({ keys }) => keys === undefined)) return undefined;
  return reads.flatMap(({ keys }) => keys ?? []);
}
