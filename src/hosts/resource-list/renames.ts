// Tells the user of references in precast's work that kustomize may leave dangling.
import {
  type Finding,
  findLinks,
  info,
  type Item,
  itemSubject,
  type Link,
  type Result,
  toResult,
  warning,
} from "../../engine/mod.ts";
import { isFromKustomize } from "./annotations.ts";

/** The references that kustomize may leave dangling, and what to tell the user of each sort. */
const RENAME_RISKS: readonly {
  readonly applies: (link: Link) => boolean;
  readonly describe: (target: string) => Finding;
}[] = [
  {
    applies: ({ name, from, to }) => name !== to.name && from.namespace !== to.namespace,
    describe: (target) =>
      warning(
        "kustomize/renamed-across-namespaces",
        `kustomize has renamed ${target}, and updates references only within a namespace; ` +
          'write the new name here, or set "namespace" in the kustomization',
      ),
  },
  {
    applies: ({ from, isInText }) => !isInText && from.group.includes("."),
    describe: (target) =>
      info(
        `if kustomize renames ${target}, it updates this reference only when "configurations" ` +
          "lists precast's deploy/kustomize/name-references.yaml",
      ),
  },
  {
    applies: ({ isInText }) => isInText,
    describe: (target) =>
      info(
        `kustomize cannot update the name of ${target} here, so run precast in the last overlay ` +
          "that renames objects",
      ),
  },
];

/**
 * Under kustomize, one message for each sort of risk. They cannot be more definite: a function
 * sees neither the kustomization's `configurations` nor the overlays above it.
 */
export function checkRenames(items: readonly Item[]): Result[] {
  if (!items.some(({ host }) => isFromKustomize(host))) return [];
  const links = findLinks(items);
  return RENAME_RISKS.flatMap(({ applies, describe }) => {
    const link = links.find(applies);
    if (!link) return [];
    const target = `the ${link.kind} "${link.name}"`;
    return toResult(describe(target), itemSubject(link.from, link.path));
  });
}
