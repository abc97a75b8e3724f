// The two kinds of text that are Go templates, and the data that each may read.
import { InputError, LimitError, type Path, type StringMap } from "../../data/mod.ts";
import { error } from "../../engine/mod.ts";
import { renderTemplate, type TemplateData } from "../../go/mod.ts";
import type { Report } from "./origins.ts";
import type { Container } from "./schema/cluster.ts";
import { uriScheme } from "./values.ts";

/** An empty namespace would give two environments the same state path. */
const NO_NAMESPACE = {
  error: ".Namespace is unknown; give the job a namespace, or set defaultNamespace",
};

export function renderProperties(
  properties: StringMap,
  { name, namespace, labels = {} }: { name: string; namespace?: string; labels?: StringMap },
  path: Path,
  report: Report,
): StringMap {
  const data: TemplateData = {
    Namespace: namespace ?? NO_NAMESPACE,
    ClusterName: name,
    Labels: { strings: labels },
  };
  return Object.fromEntries(
    Object.entries(properties).map(([key, text]) => [
      key,
      render(text, data, [...path, key], report),
    ]),
  );
}

/** Renders the args of the job's init containers. */
export function renderInitContainers(
  containers: readonly Container[],
  artifacts: readonly string[],
  report: Report,
): Container[] {
  const data: TemplateData = {
    ArtifactsByScheme: { lists: Object.fromEntries(Map.groupBy(artifacts, uriScheme)) },
    Artifacts: artifacts,
  };
  return containers.map((container, i) => {
    const args = container.args?.map((text, j) =>
      render(text, data, ["spec", "job", "initContainers", i, "args", j], report)
    );
    return args ? { ...container, args } : container;
  });
}

/** Returns the text unchanged after an error, so that the checks can go on and find more. */
function render(text: string, data: TemplateData, path: Path, report: Report): string {
  try {
    return renderTemplate(text, data);
  } catch (fault) {
    if (!(fault instanceof InputError)) throw fault;
    report(error(fault.message, path));
    if (fault instanceof LimitError) throw fault;
    return text;
  }
}
