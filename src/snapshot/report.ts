import type { Context } from "../krm/function.ts";
import { type Resource, titleOf } from "../krm/resource.ts";
import type { Finding } from "./finding.ts";
import type { Reference } from "./references.ts";
import type { Settings } from "./settings.ts";

export function report(context: Context, findings: readonly Finding[]): void {
  for (const { severity, resource, message, path } of findings) {
    context[severity === "error" ? "error" : "warn"](resource, message, path);
  }
}

/** Names each absent target once, where `user` first refers to it. */
export function reportMissing(
  context: Context<Settings>,
  user: Resource,
  missing: readonly Reference[],
): void {
  for (const [title, [first]] of Map.groupBy(missing, titleOf)) {
    const absent = `${title} is not in the input`;
    if (context.settings.onMissing === "error") {
      context.error(user, `${absent}; add it, or set onMissing to warn`, first?.path);
    } else {
      context.warn(user, `${absent}, so the reference stays live`, first?.path);
    }
  }
}
