// An item's text on the way out: the user's own, changed only where the object has changed.
import { equal, type Fields, LIMITS, orElse, TOO_MUCH_OUTPUT } from "../data/mod.ts";
import { errorResult, isHostKey, type Item, itemSubject, type Result } from "../engine/mod.ts";
import { editYaml } from "../yaml/mod.ts";

/** The item's own text, without the host's annotations. Undefined if it has no text. */
export function textForCluster(item: Item): string | undefined {
  const { object, fragment } = item;
  if (equal(object, fragment?.value) && fragment?.text?.endsWith("\n")) return fragment.text;
  return editText(item, object)?.text;
}

export function editText(
  { fragment }: Item,
  object: Fields,
): ReturnType<typeof editYaml> | undefined {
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
    orElse(() => {
      const text = write(item);
      texts.push(text);
      size += text.length;
    }, ({ message }) => results.push(errorResult(message, itemSubject(item))));
    if (size > LIMITS.outputBytes) {
      return { texts: [], results: [errorResult(TOO_MUCH_OUTPUT, itemSubject(item))] };
    }
  }
  return { texts, results };
}

/** What a command prints, in pieces, and what it has to say. It has failed if any result is an error. */
export interface Answer {
  readonly output: readonly string[];
  readonly results: readonly Result[];
}
