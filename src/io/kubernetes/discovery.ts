// Which kinds a cluster serves. A kind is absent only if a well-formed list leaves it out. A 404
// proves nothing, since a proxy in trouble gives the same one as a server that lacks the group.
import * as z from "zod/mini";
import { apiGroup, type GroupKind, type Kind } from "../../kube/mod.ts";
import { ApiError, notInstalled, STATUS } from "./errors.ts";
import type { Send } from "./transport.ts";

/** A kind, with what discovery says of it. */
export interface Collection extends Kind {
  /** Its name in URLs; by default, the kind in lower case and an "s". */
  readonly resource?: string;
  readonly namespaced?: boolean;
  readonly verbs?: readonly string[] | null;
}

const groupList = z.object({
  kind: z.literal("APIGroupList"),
  groups: z.array(z.object({
    name: z.string(),
    versions: z.array(z.object({ groupVersion: z.string() })).check(z.minLength(1)),
  })).check(z.minLength(1)),
});

const resourceList = (apiVersion: string) =>
  z.object({
    kind: z.literal("APIResourceList"),
    groupVersion: z.literal(apiVersion),
    resources: z.array(z.object({
      name: z.string(),
      kind: z.string(),
      namespaced: z.boolean(),
      verbs: z.nullable(z.array(z.string())),
    })),
  });

/** The group of a CRD must have a dot in its name. */
export function mayBeCustom(group: string): boolean {
  return group.includes(".");
}

export function versionPath(apiVersion: string): string {
  return `/${apiGroup(apiVersion) ? "apis" : "api"}/${apiVersion}`;
}

/** Asks each question once. */
export class Discovery {
  #groups: Promise<z.output<typeof groupList>> | undefined;
  readonly #served = new Map<string, Promise<Collection[]>>();

  constructor(private readonly send: Send) {}

  /** The names of the API groups, without the core group. */
  async groups(): Promise<string[]> {
    return (await this.#readGroups()).map(({ name }) => name);
  }

  /** The kinds of a group that can be listed, each in the most preferred version that has it. */
  async collections(group: string): Promise<Collection[]> {
    const { versions = [] } = group === ""
      ? { versions: [{ groupVersion: "v1" }] }
      : (await this.#readGroups()).find(({ name }) => name === group) ?? {};
    const byKind = new Map<string, Collection>();
    for (const { groupVersion } of versions) {
      for (const served of await this.#servedIn(groupVersion)) {
        byKind.getOrInsert(served.kind, served);
      }
    }
    return [...byKind.values()];
  }

  /** Undefined if the kind is not installed. */
  async find({ group, kind }: GroupKind): Promise<Collection | undefined> {
    return (await this.collections(group)).find((served) => served.kind === kind);
  }

  /** The collection that kubectl calls `resource.group`. */
  async named(resource: string, group: string): Promise<Collection> {
    const found = (await this.collections(group)).find((served) => served.resource === resource);
    if (!found) throw notInstalled(`${resource}.${group}`);
    return found;
  }

  async #readGroups(): Promise<z.output<typeof groupList>["groups"]> {
    this.#groups ??= this.#read("/apis", "the API groups", groupList);
    return (await this.#groups).groups;
  }

  #servedIn(apiVersion: string): Promise<Collection[]> {
    return this.#served.getOrInsertComputed(apiVersion, async () => {
      const { resources } = await this.#read(
        versionPath(apiVersion),
        `the kinds of ${apiVersion}`,
        resourceList(apiVersion),
      );
      return resources.filter(({ verbs }) => verbs?.includes("list"))
        .map(({ name, ...served }) => ({ ...served, apiVersion, resource: name }));
    });
  }

  async #read<T>(path: string, what: string, schema: z.ZodMiniType<T>): Promise<T> {
    const purpose = `look up ${what}`;
    const { data } = schema.safeParse(await this.send({ method: "GET", path, purpose }));
    if (!data) {
      throw new ApiError(STATUS.ok, `cannot ${purpose}: the answer is not an API server's`);
    }
    return data;
  }
}
