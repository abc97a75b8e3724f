// The host for Helm, which pipes a chart's manifests through its post-renderer.
import { asText, memoized } from "../data/mod.ts";
import {
  errorResult,
  firstSource,
  hasErrors,
  HELM_TEMPLATE,
  type Item,
  type Outcome,
} from "../engine/mod.ts";
import { DISK } from "../io/mod.ts";
import { withAnnotation } from "../kube/mod.ts";
import { filesSource, findFiles, loadFile, type RenderOptions } from "../sources/mod.ts";

/** Each costs a render, and the release's own is the one that a chart names most. */
const NAMESPACES_TO_TRY = 3;

export async function postRender(options: RenderOptions): Promise<Outcome> {
  const readOnce = memoized((path: string) => loadFile(DISK, path));
  const source = filesSource(DISK, ["-"], findFiles(DISK, ["-"]), readOnce);
  const render = (namespace: string | undefined) =>
    source.render({ ...options, namespace, appliedBy: "helm", isUnattended: true });
  const outcome = await render(options.namespace);

  // Helm hides warnings, so one that comes only of not knowing the namespace must be an error.
  const isInDoubt = !options.namespace && !hasErrors(outcome.results) && countFaults(outcome) > 0;
  for (const namespace of isInDoubt ? commonestNamespaces(outcome.inputs) : []) {
    if (countFaults(await render(namespace)) >= countFaults(outcome)) continue;
    const message = "the result depends on the release's namespace, which Helm does not tell a " +
      `post-renderer; give it as defaultNamespace in the settings, or as --namespace=${namespace}`;
    return { items: [], results: [...outcome.results, errorResult(message)] };
  }
  return { ...outcome, items: outcome.items.map(withTemplate) };
}

function countFaults({ results }: Outcome): number {
  return hasErrors(results)
    ? Infinity
    : results.filter(({ severity }) => severity === "warning").length;
}

function commonestNamespaces(items: readonly Item[]): string[] {
  const named = items.flatMap(({ namespace }) => namespace ?? []);
  return [...Map.groupBy(named, (namespace) => namespace)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, NAMESPACES_TO_TRY).map(([namespace]) => namespace);
}

/** Helm 4 files each object under its template, as for `--show-only`. New ones go with their source. */
function withTemplate(item: Item): Item {
  const template = asText(firstSource(item).host[HELM_TEMPLATE]);
  return template
    ? { ...item, object: withAnnotation(item.object, HELM_TEMPLATE, template) }
    : item;
}
