// The few verbs of the Kubernetes API that precast needs, and objects as the server holds them.
import * as z from "zod/mini";
import { asFields, asList, asText, type Fields, isList } from "../../data/mod.ts";
import {
  apiGroup,
  displayName,
  isClusterScoped,
  type Kind,
  readHeader,
  type Resource,
  toGroupKind,
} from "../../kube/mod.ts";
import { type Collection, Discovery, mayBeCustom, versionPath } from "./discovery.ts";
import { ConnectionError, hasStatus, notInstalled, STATUS } from "./errors.ts";
import { ATTEMPTS } from "./pacing.ts";
import type { Request, Send } from "./transport.ts";

/** An object as the API server holds it. */
export interface Live extends Resource {
  readonly uid: string;
  readonly resourceVersion: string;
  /** In milliseconds since 1970. */
  readonly createdAt: number;
  /** The last write that `managedFields` records, or else the creation. */
  readonly writtenAt: number;
  /** The programs that have written it, as `managedFields` names them. */
  readonly managers: readonly string[];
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
  managedFields: z._default(
    z.array(z.object({ manager: z._default(z.string(), ""), time: z.optional(z.string()) })),
    [],
  ),
});

/** Items in a list of a built-in kind do not say what they are, so `kind` must. */
function parseLive({ apiVersion, kind }: Kind, answer: Fields): Live {
  const { data } = stored.safeParse(answer.metadata);
  if (!data) throw new ConnectionError(`the server sent a ${kind} without the usual metadata`);
  const metadata = { ...asFields(answer.metadata), managedFields: undefined };
  const object = { ...answer, apiVersion, kind, metadata };
  const createdAt = Date.parse(data.creationTimestamp);
  const writes = data.managedFields.flatMap(({ time }) => time ? Date.parse(time) : []);
  return {
    ...readHeader(object),
    object,
    formerNames: [],
    uid: data.uid,
    resourceVersion: data.resourceVersion,
    createdAt,
    writtenAt: Math.max(createdAt, ...writes),
    managers: data.managedFields.map(({ manager }) => manager),
    isTerminating: data.deletionTimestamp !== undefined,
    owners: data.ownerReferences,
  };
}

/** One namespace, or undefined for all of them. */
export type NamespaceScope = string | undefined;

/** Where a command looked, for messages. */
export function describeScope(scope: NamespaceScope): string {
  return scope ? `namespace ${scope}` : "any namespace";
}

type Named = Kind & Pick<Live, "namespace" | "name">;

const PAGE_SIZE = 500;
const METADATA_LIST =
  "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

export class Api {
  readonly discovery: Discovery;

  constructor(private readonly send: Send) {
    this.discovery = new Discovery(send);
  }

  /** Every object, through `keep`, which lets the bulk of each page go before the next is read. */
  async list<T>(
    collection: Collection,
    scope: NamespaceScope,
    keep: (live: Live) => T,
    { metadataOnly = false, fieldSelector = "" } = {},
  ): Promise<T[]> {
    const path = collectionPath(collection, scope);
    const place = path.includes("/namespaces/") ? `namespace ${scope}` : "the whole cluster";
    const purpose = `list ${collection.kind}s in ${place}`;
    let kept: T[] = [];
    for (let token = "", restarts = 0;;) {
      const query = new URLSearchParams({
        limit: `${PAGE_SIZE}`,
        ...fieldSelector && { fieldSelector },
        ...token && { continue: token },
      });
      try {
        const { kind, items, metadata } = await this.send({
          method: "GET",
          path: `${path}?${query}`,
          accept: metadataOnly ? METADATA_LIST : undefined,
          purpose,
        });
        // Anything else must not pass for an empty list, or all would look unused.
        const isWellFormed = isList(items) ||
          items === null && kind === "PartialObjectMetadataList";
        if (!isWellFormed) throw new ConnectionError(`cannot ${purpose}: the answer is no list`);
        for (const item of asList(items)) kept.push(keep(parseLive(collection, asFields(item))));
        const next = asText(asFields(metadata).continue);
        if (!next) return kept;
        if (next === token) throw new ConnectionError(`cannot ${purpose}: a page came twice`);
        token = next;
      } catch (error) {
        if (hasStatus(error, STATUS.notFound) && mayBeCustom(apiGroup(collection.apiVersion))) {
          throw notInstalled(`${resourceName(collection)}.${apiGroup(collection.apiVersion)}`);
        }
        // The server has forgotten the version that the earlier pages were of.
        if (!hasStatus(error, STATUS.gone) || ++restarts === ATTEMPTS) throw error;
        [kept, token] = [[], ""];
      }
    }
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

  /** A null removes its key. Fails with a conflict if the object has changed since it was read. */
  patchMetadata(live: Live, patch: { annotations?: Fields; labels?: Fields }): Promise<Live> {
    const body = { metadata: { resourceVersion: live.resourceVersion, ...patch } };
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
}

function resourceName({ kind, resource }: Collection): string {
  return resource ?? `${kind.toLowerCase()}s`;
}

function collectionPath(collection: Collection, scope: NamespaceScope): string {
  const { namespaced = !isClusterScoped(toGroupKind(collection)) } = collection;
  const place = namespaced && scope !== undefined ? `/namespaces/${scope}` : "";
  return `${versionPath(collection.apiVersion)}${place}/${resourceName(collection)}`;
}

function objectPath(named: Named): string {
  return `${collectionPath(named, named.namespace)}/${encodeURIComponent(named.name)}`;
}
