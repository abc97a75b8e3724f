// The few verbs of the Kubernetes API that precast needs, and objects as the server holds them.
import * as z from "zod/mini";
import { asFields, asList, asText, type Fields, isList, type StringMap } from "../../data/mod.ts";
import {
  apiGroup,
  displayName,
  isClusterScoped,
  type Kind,
  readHeader,
  type Resource,
} from "../../kube/mod.ts";
import { ApiError, ConnectionError, hasStatus, STATUS } from "./errors.ts";
import { ATTEMPTS } from "./pacing.ts";
import type { Request, Send } from "./transport.ts";

/** An object as the API server holds it. */
export interface Live extends Resource {
  readonly uid: string;
  readonly resourceVersion: string;
  /** In milliseconds since 1970. */
  readonly createdAt: number;
  readonly isTerminating: boolean;
  readonly owners: readonly {
    readonly kind: string;
    readonly name: string;
    readonly uid: string;
  }[];
}

const stored = z.object({
  uid: z.string(),
  // An object from a dry run has none.
  resourceVersion: z._default(z.string(), ""),
  creationTimestamp: z.string(),
  deletionTimestamp: z.optional(z.string()),
  ownerReferences: z._default(
    z.array(z.object({ kind: z.string(), name: z.string(), uid: z.string() })),
    [],
  ),
});

/** Items in a list of a built-in kind do not say what they are, so `kind` must. */
function parseLive({ apiVersion, kind }: Kind, answer: Fields): Live {
  const { data } = stored.safeParse(answer.metadata);
  if (!data) throw new ConnectionError(`the server sent a ${kind} without the usual metadata`);
  const metadata = { ...asFields(answer.metadata), managedFields: undefined };
  const object = { ...answer, apiVersion, kind, metadata };
  return {
    ...readHeader(object),
    object,
    formerNames: [],
    uid: data.uid,
    resourceVersion: data.resourceVersion,
    createdAt: Date.parse(data.creationTimestamp),
    isTerminating: data.deletionTimestamp !== undefined,
    owners: data.ownerReferences,
  };
}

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
    const path = collectionPath(collection, scope);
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
        for (const item of items) kept.push(keep(parseLive(collection, asFields(item))));
        token = asText(asFields(metadata).continue) ?? "";
        if (token === "") return kept;
      } catch (error) {
        if (hasStatus(error, STATUS.notFound) && apiGroup(collection.apiVersion).includes(".")) {
          throw notInstalled(`${resourceName(collection)}.${apiGroup(collection.apiVersion)}`);
        }
        // The server has forgotten the version that the earlier pages were of.
        if (!hasStatus(error, STATUS.gone) || ++restarts === ATTEMPTS) throw error;
        [kept, token] = [[], ""];
      }
    }
  }

  /** Asks the server, since a list that is refused does not tell. */
  async isInstalled({ apiVersion, kind }: Kind): Promise<boolean> {
    if (!apiGroup(apiVersion).includes(".")) return true;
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
      path: objectPath(named),
      purpose: `read ${displayName(named)}`,
    });
  }

  create(manifest: Fields, { dryRun = false } = {}): Promise<Live> {
    const header = readHeader(manifest);
    const path = collectionPath(header, header.namespace) + (dryRun ? "?dryRun=All" : "");
    const purpose = `create ${displayName(header)}`;
    return this.#call(header, { method: "POST", path, body: manifest, purpose });
  }

  /** Fails with a conflict if the object has changed since it was read. */
  annotate(live: Live, annotations: StringMap): Promise<Live> {
    const body = { metadata: { resourceVersion: live.resourceVersion, annotations } };
    const purpose = `update ${displayName(live)}`;
    return this.#call(live, { method: "PATCH", path: objectPath(live), body, purpose });
  }

  /** Fails with a conflict if the object has changed since it was read. */
  async delete(live: Live): Promise<void> {
    const body = { preconditions: { uid: live.uid, resourceVersion: live.resourceVersion } };
    await this.send({
      method: "DELETE",
      path: objectPath(live),
      body,
      purpose: `delete ${displayName(live)}`,
    });
  }

  async #call(kind: Kind, request: Request): Promise<Live> {
    return parseLive(kind, await this.send(request));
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

function resourceName({ kind, resource }: Collection): string {
  return resource ?? `${kind.toLowerCase()}s`;
}

function collectionPath(collection: Collection, scope: Scope): string {
  const { apiVersion, kind } = collection;
  const group = apiGroup(apiVersion);
  const place = scope === undefined || isClusterScoped({ group, kind })
    ? ""
    : `/namespaces/${scope}`;
  return `/${group ? "apis" : "api"}/${apiVersion}${place}/${resourceName(collection)}`;
}

function objectPath(named: Named): string {
  return `${collectionPath(named, named.namespace)}/${encodeURIComponent(named.name)}`;
}
