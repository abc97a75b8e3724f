import * as z from "zod/mini";
import { asFields, type Fields } from "../data/value.ts";
import { headerOf } from "../krm/item.ts";
import type { Kind, Resource } from "../krm/resource.ts";
import { ConnectionError } from "./errors.ts";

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
export function liveOf({ apiVersion, kind }: Kind, answer: Fields): Live {
  const { data } = stored.safeParse(answer.metadata);
  if (!data) throw new ConnectionError(`the server sent a ${kind} without the usual metadata`);
  const metadata = { ...asFields(answer.metadata), managedFields: undefined };
  const object = { ...answer, apiVersion, kind, metadata };
  return {
    ...headerOf(object),
    object,
    formerNames: [],
    uid: data.uid,
    resourceVersion: data.resourceVersion,
    createdAt: Date.parse(data.creationTimestamp),
    isTerminating: data.deletionTimestamp !== undefined,
    owners: data.ownerReferences,
  };
}
