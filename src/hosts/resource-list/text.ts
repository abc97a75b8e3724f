// An item's text as kpt and kustomize get it back.
import { counted, equal } from "../../data/mod.ts";
import { type Item, itemSubject, type Result, warningResult } from "../../engine/mod.ts";
import { lostComments } from "../../yaml/mod.ts";
import { editText } from "../text.ts";
import { withHost, withoutIds } from "./annotations.ts";

/** The item's own text, with the host's annotations. Undefined if it has no text. */
export function textForHost(item: Item): string | undefined {
  if (equal(item.object, item.original) && item.fragment?.text?.endsWith("\n")) {
    return item.fragment.text;
  }
  const edited = editText(item, withHost(item));
  const host = edited?.hasShifted ? withoutIds(item.host) : item.host;
  return (host === item.host ? edited : editText(item, withHost({ ...item, host })))?.text;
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
