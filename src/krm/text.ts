// An item's text on the way out: the user's own, changed only where the object has changed.
import { InputError } from "../data/error.ts";
import { LIMITS, mebibytes } from "../data/limits.ts";
import { equal, type Fields } from "../data/value.ts";
import { editYaml } from "../yaml/edit.ts";
import { isHostKey, withoutIds } from "./host.ts";
import { type Item, subjectOf, withHost } from "./item.ts";
import { type Result, resultOf } from "./result.ts";

export const TOO_MUCH_OUTPUT = `the output is over the limit of ${mebibytes(LIMITS.outputBytes)}`;

/** The item's own text, with the host's annotations. Undefined if it has no text. */
export function textForHost(item: Item): string | undefined {
  if (equal(item.object, item.original) && item.fragment?.text?.endsWith("\n")) {
    return item.fragment.text;
  }
  const edited = edit(item, withHost(item));
  const host = edited?.hasShifted ? withoutIds(item.host) : item.host;
  return (host === item.host ? edited : edit(item, withHost({ ...item, host })))?.text;
}

/** The item's own text, without the host's annotations. Undefined if it has no text. */
export function textForCluster(item: Item): string | undefined {
  const { object, fragment } = item;
  if (equal(object, fragment?.value) && fragment?.text?.endsWith("\n")) return fragment.text;
  return edit(item, object)?.text;
}

function edit({ fragment }: Item, object: Fields): ReturnType<typeof editYaml> | undefined {
  if (fragment?.text === undefined) return undefined;
  return editYaml(fragment.text, fragment.hasDash ? [object] : object, isHostKey);
}

/** Writes every item with `write`. There are results only if that fails. */
export function writeItems(
  items: readonly Item[],
  write: (item: Item) => string,
): { texts: string[]; results: Result[] } {
  const texts: string[] = [];
  const results: Result[] = [];
  let size = 0;
  for (const item of items) {
    try {
      const text = write(item);
      texts.push(text);
      size += text.length;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      results.push(resultOf("error", error.message, subjectOf(item)));
    }
    if (size > LIMITS.outputBytes) {
      return { texts: [], results: [resultOf("error", TOO_MUCH_OUTPUT, subjectOf(item))] };
    }
  }
  return { texts, results };
}
