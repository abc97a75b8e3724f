// Creates snapshots and copies that are missing. It never changes or adopts one that exists.
import { asFields, equal, type Fields, setIn, withoutNulls } from "../../data/mod.ts";
import { formatSource, GENERATED_BY, SOURCE } from "../../engine/mod.ts";
import type { SharedCopy, Snapshot } from "../../functions/snapshot/argo/mod.ts";
import {
  controllerKey,
  copyManifest,
  isToConfigMap,
  type Settings,
  storedData,
} from "../../functions/snapshot/core/mod.ts";
import { type Api, hasStatus, type Live, STATUS } from "../../io/kubernetes/mod.ts";
import {
  annotationText,
  displayName,
  getAnnotations,
  type ObjectIndex,
  readHeader,
  type Resource,
  withAnnotation,
  withoutHook,
} from "../../kube/mod.ts";

/** An object has the name that is needed, and cannot serve. */
export class NameTakenError extends Error {
  override name = "NameTakenError";
}

/** For one pass. Templates that share a library share the work on it. */
export class Store {
  readonly #inspected = new Map<Fields, Promise<Live | undefined>>();
  readonly #created = new Map<Fields, Promise<Live>>();
  readonly #shared = new Map<Resource, Fields>();

  constructor(
    private readonly api: Api,
    private readonly index: ObjectIndex<Live>,
    private readonly settings: Settings,
  ) {}

  /** Whether nothing is missing. Rejects with NameTakenError if something has other content. */
  async has(snapshots: readonly Snapshot[]): Promise<boolean> {
    let hasAll = true;
    for (const { manifest, copies, sharedCopies } of snapshots) {
      for (const each of [manifest, ...copies, ...sharedCopies.map((copy) => this.#share(copy))]) {
        if (!await this.#inspect(each)) hasAll = false;
      }
    }
    return hasAll;
  }

  /** The snapshots go first, since a snapshot's own copy names its UID as its owner. */
  async complete(snapshots: readonly Snapshot[]): Promise<void> {
    const owners = new Map<Snapshot, Live>();
    for (const snapshot of snapshots) {
      owners.set(snapshot, await this.#ensure(snapshot.manifest, snapshot.source));
    }
    for (const [{ copies, sharedCopies, source }, owner] of owners) {
      for (const copy of copies) await this.#ensure(copy, source, owner);
      for (const copy of sharedCopies) await this.#ensure(this.#share(copy), copy.configMap);
    }
  }

  /** Returns one manifest for all the snapshots that share a copy. */
  #share({ configMap, name }: SharedCopy): Fields {
    const options = { settings: this.settings, visible: this.index.resources };
    return this.#shared.getOrInsertComputed(
      configMap,
      () => withoutHook(copyManifest(configMap, name, options)),
    );
  }

  #inspect(manifest: Fields): Promise<Live | undefined> {
    return this.#inspected.getOrInsertComputed(manifest, async () => {
      const existing = this.index.get(readHeader(manifest));
      return existing && await this.#verified(existing, manifest);
    });
  }

  #ensure(manifest: Fields, source: Resource, owner?: Live): Promise<Live> {
    return this.#created.getOrInsertComputed(manifest, async () => {
      const existing = await this.#inspect(manifest);
      try {
        return existing ?? await this.api.create(marked(manifest, source, owner));
      } catch (error) {
        if (!hasStatus(error, STATUS.conflict)) throw error;
        return this.#verified(await this.api.get(readHeader(manifest)), manifest);
      }
    });
  }

  async #verified(existing: Live, manifest: Fields): Promise<Live> {
    if (existing.isTerminating) {
      throw new NameTakenError(`${displayName(existing)} is being deleted`);
    }
    const isSame = isToConfigMap(existing)
      ? existing.object.immutable === true &&
        equal(storedData(existing.object), storedData(manifest))
      : await this.#isSameSnapshot(existing, manifest);
    if (isSame) return existing;
    throw new NameTakenError(
      `${displayName(existing)} has different content; delete it, if nothing needs it`,
    );
  }

  async #isSameSnapshot(existing: Live, manifest: Fields): Promise<boolean> {
    const key = controllerKey(this.settings, "template");
    if (annotationText(existing, key) !== getAnnotations(manifest)[key]) return false;
    // Client-side apply and some schemas drop nulls.
    const hasSameSpec = ({ spec }: Fields) =>
      equal(withoutNulls(spec), withoutNulls(existing.object.spec));
    if (hasSameSpec(manifest)) return true;
    // Admission may change what is created. Only the server can say what this would have become.
    const metadata = {
      ...asFields(manifest.metadata),
      name: undefined,
      generateName: existing.name,
    };
    const { object } = await this.api.create({ ...manifest, metadata }, { dryRun: true });
    return hasSameSpec(object);
  }
}

/** With the marks that a render puts on what it generates. */
function marked(manifest: Fields, source: Resource, owner: Live | undefined): Fields {
  const generated = withAnnotation(manifest, GENERATED_BY, "snapshot");
  const withSource = withAnnotation(generated, SOURCE, formatSource(source, source.namespace));
  if (!owner) return withSource;
  const { apiVersion, kind, name, uid } = owner;
  return setIn(withSource, ["metadata", "ownerReferences"], [{ apiVersion, kind, name, uid }]);
}
