// An item's text on the way out: the user's own, changed only where the object has changed.
import { counted, equal, type Fields, InputError, LIMITS, TOO_MUCH_OUTPUT } from "../data/mod.ts";
import {
  errorResult,
  isHostKey,
  type Item,
  itemSubject,
  type Result,
  warningResult,
} from "../engine/mod.ts";
import { editYaml, lostComments } from "../yaml/mod.ts";
import { withHost, withoutIds } from "./annotations.ts";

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
      results.push(errorResult(error.message, itemSubject(item)));
    }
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

/** For a host that stores what is written. `texts` are those that `writeItems` gave for `items`. */
export function checkComments(items: readonly Item[], texts: readonly string[]): Result[] {
  return items.flatMap((item, i) => {
    const [before, after] = [item.fragment?.text, texts[i]];
    if (before === undefined || after === undefined || before === after) return [];
    const lost = lostComments(before, after).length;
    if (lost === 0) return [];
    // A comment may hold a secret, so none is quoted.
    const message =
      `loses ${counted(lost, "comment")} along with the fields that precast takes out; ` +
      "version control has the text";
    return warningResult("output/lost-comment", message, itemSubject(item));
  });
}
