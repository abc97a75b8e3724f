import { parseQuantity, type Quantity } from "../kube/quantity.ts";
import type { RoleSpec } from "./schema/cluster.ts";

/** A role's request and limit for one resource. A zero counts as none. */
export function boundsOf(
  { resources }: RoleSpec,
  name: "cpu" | "memory",
): { request?: Quantity; limit?: Quantity } {
  const read = (text = "0") => text === "0" ? undefined : parseQuantity(text);
  return { request: read(resources?.requests?.[name]), limit: read(resources?.limits?.[name]) };
}
