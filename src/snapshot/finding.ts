// What the pure parts of snapshot have to say. A render and `precast publish` each report it their way.
import type * as z from "zod/mini";
import { getIn, type Path } from "../data/path.ts";
import type { Resource } from "../krm/resource.ts";
import { validate } from "../kube/validate.ts";

export interface Finding {
  readonly severity: "error" | "warning";
  readonly resource: Resource;
  readonly message: string;
  readonly path: Path;
}

export function error(resource: Resource, message: string, path: Path): Finding {
  return { severity: "error", resource, message, path };
}

export function warning(resource: Resource, message: string, path: Path): Finding {
  return { severity: "warning", resource, message, path };
}

/** All that `schema` finds wrong with the field at `path`. */
export function faultsAt(resource: Resource, schema: z.ZodMiniType, path: Path): Finding[] {
  const checked = validate(schema, getIn(resource.object, path), path);
  return checked.ok
    ? []
    : checked.faults.map(({ message, path }) => error(resource, message, path));
}
