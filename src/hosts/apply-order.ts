// kubectl applies objects in the order in which it reads them. A CronWorkflow that is applied before
// the snapshot that it names goes on running the old version, so the order matters.
import { generatedBy, type Item } from "../engine/mod.ts";
import { findReferences } from "../functions/mod.ts";
import { namespaceAndCrdFinder, ObjectIndex } from "../kube/mod.ts";

/**
 * Puts each generated object before what names it, and after its Namespace and its CRD. An object
 * moves only if it must, and only toward the start.
 */
export function inApplyOrder(items: readonly Item[]): readonly Item[] {
  const generated = new Set(items.filter(({ object }) => generatedBy(object) !== undefined));
  if (generated.size === 0) return items;
  const prerequisites = prerequisiteFinder(items, generated);

  // A chain of templates can be too long for recursion. A cycle is cut where it is entered.
  const ordered: Item[] = [];
  const seen = new Set<Item>();
  const stack: { item?: Item; waiting: Item[] }[] = [{ waiting: items.toReversed() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const next = top.waiting.pop();
    if (!next) {
      stack.pop();
      if (top.item) ordered.push(top.item);
    } else if (!seen.has(next)) {
      seen.add(next);
      stack.push({ item: next, waiting: prerequisites(next).reverse() });
    }
  }
  return ordered;
}

function prerequisiteFinder(
  items: readonly Item[],
  generated: ReadonlySet<Item>,
): (item: Item) => Item[] {
  const findHomes = namespaceAndCrdFinder(items);
  const outputs = new ObjectIndex(items.filter((item) => generated.has(item)));

  return (item) => {
    const homes = findHomes(item);
    const named = findReferences(item).flatMap((ref) => outputs.possibleTargets(ref));
    return [...homes.filter((home) => generated.has(item) || generated.has(home)), ...named];
  };
}
