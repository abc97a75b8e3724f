// A step can start a child Workflow, which stands as text in the `manifest` of its `resource`.
import { asText, type Fields, getIn, type Path } from "../../../../data/mod.ts";

/** Whether the text at `path` is a child Workflow that may name a template or a ConfigMap. */
export function isChildWorkflow(text: string, path: Path): boolean {
  return path.at(-2) === "resource" && /\bkind["']? *: *["']?Workflow\b/.test(text) &&
    /[tT]emplateRef|configMap/.test(text);
}

/** Whether `path` leads to a child Workflow, or into one. */
export function isInChild(path: Path): boolean {
  return childPaths(path).length > 0;
}

/**
 * The namespace that is written for the innermost child around `path`, in an object whose patches
 * are open. Undefined if that is its parent's.
 */
export function childNamespace(object: Fields, path: Path): string | undefined {
  return childPaths(path)
    .map((child) => asText(getIn(object, [...child, "metadata", "namespace"])))
    .findLast((namespace) => namespace && !/^\{\{ *workflow\.namespace *\}\}$/.test(namespace));
}

function childPaths(path: Path): Path[] {
  if (!path.includes("manifest")) return [];
  return path.flatMap((step, i) =>
    step === "manifest" && path[i - 1] === "resource" ? [path.slice(0, i + 1)] : []
  );
}
