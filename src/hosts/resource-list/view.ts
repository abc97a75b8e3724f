// How much of a package a ResourceList holds. It is whole only if the input shows that it is.
import { infoResult, type Item, type Pass, type Result } from "../../engine/mod.ts";
import { isRendered } from "../../functions/mod.ts";
import { isPackageFile } from "../../sources/kpt/mod.ts";
import { findUnknownAnnotation, getFilePath, isFromKustomize, isSelected } from "./annotations.ts";

export interface DetectedView extends Pick<Pass, "view" | "isSelective"> {
  /** Says why the view is partial, if the user has not asked for that with a selector. */
  readonly notes: readonly Result[];
}

export function detectView(items: readonly Item[]): DetectedView {
  if (items.some(({ host }) => isSelected(host))) {
    return { view: "selection", isSelective: true, notes: [] };
  }
  if (items.some(({ host }) => isFromKustomize(host) || getFilePath(host) === undefined)) {
    return { view: "list", notes: [] };
  }
  for (const item of items) {
    const unknown = findUnknownAnnotation(item);
    if (unknown === undefined) continue;
    return partial(`precast does not know kpt's annotation ${unknown}, which may mark a selection`);
  }
  if (items.some((item) => item.packageDir === "." && isPackageFile(item))) {
    return { view: "full", notes: [] };
  }
  return items.some(isRendered)
    ? partial("the input has no Kptfile, so it may be only part of a package")
    : { view: "selection", notes: [] };
}

function partial(cause: string): DetectedView {
  const note = infoResult(`${cause}; nothing is removed or undone because its source is absent`);
  return { view: "selection", notes: [note] };
}
