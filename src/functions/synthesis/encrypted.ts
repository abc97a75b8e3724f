// What SOPS has encrypted cannot be read here, and would not decrypt if it were marked or copied.
import type { Context } from "../../engine/mod.ts";
import { displayName, isEncrypted, type Resource } from "../../kube/mod.ts";
import type { Settings } from "./settings.ts";

/** Returns false, having said why, if `source` cannot be synthesized because `needed` is encrypted. */
export function checkReadable(
  context: Context<Settings>,
  source: Resource,
  needed = source,
): boolean {
  if (!isEncrypted(needed)) return true;
  const cause = `SOPS has encrypted ${needed === source ? "it" : displayName(needed)}`;
  // Eno gets the decrypted objects, so all that is missing then is the Pod to review.
  if (context.settings.run === "pod") {
    context.warn(source, "synthesis/not-synthesized", `${cause}, so it gives no Pod`);
  } else context.error(source, `${cause}, and a local run cannot decrypt that`);
  return false;
}
