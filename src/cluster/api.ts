// The few Kubernetes verbs that publish and prune need.
import { asFields, asList, asText, type Fields, isList, type StringMap } from "../data/value.ts";
import { headerOf } from "../krm/item.ts";
import { type Kind, titleOf } from "../krm/resource.ts";
import { groupOf } from "../kube/object.ts";
import { CLUSTER_TEMPLATE } from "../snapshot/kinds.ts";
import { ATTEMPTS } from "./backoff.ts";
import { ApiError, ConnectionError, hasStatus, STATUS } from "./errors.ts";
import { type Live, liveOf } from "./live.ts";
import type { Request, Send } from "./transport.ts";

/** A kind, with its name in URLs if that is not the kind in lower case and an "s". */
export interface Collection extends Kind {
  readonly resource?: string;
}

/** One namespace, or undefined for all of them. */
export type Scope = string | undefined;

type Named = Kind & Pick<Live, "namespace" | "name">;

const PAGE_SIZE = 500;

export class Api {
  readonly #served = new Map<string, Promise<Collection[]>>();

  constructor(private readonly send: Send) {}

  /** Every object, through `keep`, which lets the bulk of each page go before the next is read. */
  async list<T>(collection: Collection, scope: Scope, keep: (live: Live) => T): Promise<T[]> {
    const path = pathOf(collection, scope);
    const place = path.includes("/namespaces/") ? `namespace ${scope}` : "the whole cluster";
    const purpose = `list ${collection.kind}s in ${place}`;
    let kept: T[] = [];
    for (let token = "", restarts = 0;;) {
      const query = new URLSearchParams({ limit: `${PAGE_SIZE}`, ...token && { continue: token } });
      try {
        const { items, metadata } = await this.send({
          method: "GET",
          path: `${path}?${query}`,
          purpose,
        });
        // Anything else must not pass for an empty list, or all would look unused.
        if (!isList(items)) throw new ConnectionError(`cannot ${purpose}: the answer is no list`);
        for (const item of items) kept.push(keep(liveOf(collection, asFields(item))));
        token = asText(asFields(metadata).continue) ?? "";
        if (token === "") return kept;
      } catch (error) {
        if (hasStatus(error, STATUS.notFound) && groupOf(collection.apiVersion).includes(".")) {
          throw notInstalled(`${resourceOf(collection)}.${groupOf(collection.apiVersion)}`);
        }
        // The server has forgotten the version that the earlier pages were of.
        if (!hasStatus(error, STATUS.gone) || ++restarts === ATTEMPTS) throw error;
        [kept, token] = [[], ""];
      }
    }
  }

  /** Asks the server, since a list that is refused does not tell. */
  async isInstalled({ apiVersion, kind }: Kind): Promise<boolean> {
    if (!groupOf(apiVersion).includes(".")) return true;
    return (await this.#servedIn(apiVersion)).some((served) => served.kind === kind);
  }

  /** The collection that kubectl calls `resource.group`, in the first version that has it. */
  async collectionNamed(resource: string, group: string): Promise<Collection> {
    const { versions } = await this.#discover(group);
    for (const version of asList(versions)) {
      const served = await this.#servedIn(asText(asFields(version).groupVersion) ?? "");
      const found = served.find((collection) => collection.resource === resource);
      if (found) return found;
    }
    throw notInstalled(`${resource}.${group}`);
  }

  get(named: Named): Promise<Live> {
    return this.#call(named, {
      method: "GET",
      path: pathTo(named),
      purpose: `read ${titleOf(named)}`,
    });
  }

  create(manifest: Fields, { dryRun = false } = {}): Promise<Live> {
    const header = headerOf(manifest);
    const path = pathOf(header, header.namespace) + (dryRun ? "?dryRun=All" : "");
    const purpose = `create ${titleOf(header)}`;
    return this.#call(header, { method: "POST", path, body: manifest, purpose });
  }

  /** Fails with a conflict if the object has changed since it was read. */
  annotate(live: Live, annotations: StringMap): Promise<Live> {
    const body = { metadata: { resourceVersion: live.resourceVersion, annotations } };
    const purpose = `update ${titleOf(live)}`;
    return this.#call(live, { method: "PATCH", path: pathTo(live), body, purpose });
  }

  /** Fails with a conflict if the object has changed since it was read. */
  async delete(live: Live): Promise<void> {
    const body = { preconditions: { uid: live.uid, resourceVersion: live.resourceVersion } };
    await this.send({
      method: "DELETE",
      path: pathTo(live),
      body,
      purpose: `delete ${titleOf(live)}`,
    });
  }

  async #call(kind: Kind, request: Request): Promise<Live> {
    return liveOf(kind, await this.send(request));
  }

  #servedIn(apiVersion: string): Promise<Collection[]> {
    return this.#served.getOrInsertComputed(apiVersion, async () => {
      const { resources } = await this.#discover(apiVersion);
      return asList(resources).map(asFields).map(({ kind, name }) => ({
        apiVersion,
        kind: asText(kind) ?? "",
        resource: asText(name),
      }));
    });
  }

  async #discover(path: string): Promise<Fields> {
    try {
      return await this.send({ method: "GET", path: `/apis/${path}`, purpose: `look up ${path}` });
    } catch (error) {
      if (hasStatus(error, STATUS.notFound)) return {};
      throw error;
    }
  }
}

function notInstalled(resource: string): ApiError {
  return new ApiError(STATUS.notFound, `the cluster has no ${resource}; install that CRD`);
}

function resourceOf({ kind, resource }: Collection): string {
  return resource ?? `${kind.toLowerCase()}s`;
}

function pathOf(collection: Collection, scope: Scope): string {
  const { apiVersion, kind } = collection;
  const place = scope === undefined || kind === CLUSTER_TEMPLATE.kind ? "" : `/namespaces/${scope}`;
  return `/${groupOf(apiVersion) ? "apis" : "api"}/${apiVersion}${place}/${resourceOf(collection)}`;
}

function pathTo(named: Named): string {
  return `${pathOf(named, named.namespace)}/${encodeURIComponent(named.name)}`;
}
