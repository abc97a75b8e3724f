// The host for Helm, which pipes a chart's manifests through its post-renderer.
import { asText } from "../data/mod.ts";
import { firstSource, HELM_TEMPLATE, type Item, type Outcome } from "../engine/mod.ts";
import { DISK } from "../io/mod.ts";
import { withAnnotation } from "../kube/mod.ts";
import { filesSource, findFiles, type RenderOptions } from "../sources/mod.ts";

export async function postRender(options: RenderOptions): Promise<Outcome> {
  const outcome = await filesSource(DISK, ["-"], findFiles(DISK, ["-"])).render({
    ...options,
    appliedBy: "helm",
    isUnattended: true,
  });
  return { ...outcome, items: outcome.items.map(withTemplate) };
}

/** Helm 4 files each object under its template, as for `--show-only`. New ones go with their source. */
function withTemplate(item: Item): Item {
  const template = asText(firstSource(item).host[HELM_TEMPLATE]);
  return template
    ? { ...item, object: withAnnotation(item.object, HELM_TEMPLATE, template) }
    : item;
}
