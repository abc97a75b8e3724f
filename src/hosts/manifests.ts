// The objects to apply, as kubectl, Helm and Argo CD take them.
import type { Item } from "../engine/mod.ts";
import { isApplied } from "../sources/mod.ts";
import { writeJson, writeYaml } from "../yaml/mod.ts";
import { inApplyOrder } from "./apply-order.ts";
import { type Answer, textForCluster, writeItems } from "./text.ts";

/** The objects to apply, in the order in which to apply them. */
export function objectsToApply(items: readonly Item[]): readonly Item[] {
  return inApplyOrder(items.filter(isApplied));
}

/** The objects to apply, as a YAML stream or as a JSON `List`. */
export function writeManifests(items: readonly Item[], format: "yaml" | "json"): Answer {
  const applied = objectsToApply(items);
  if (format === "json") {
    const { texts, results } = writeItems(applied, ({ object }) => writeJson(object, "    "));
    const members = texts.map((text, i) => `${i === 0 ? "" : ","}\n    ${text}`);
    return {
      output: [
        '{\n  "apiVersion": "v1",\n  "kind": "List",\n  "items": [',
        ...members,
        "\n  ]\n}\n",
      ],
      results,
    };
  }
  const { texts, results } = writeItems(
    applied,
    (item) => textForCluster(item) ?? writeYaml(item.object),
  );
  // kubectl takes a stream that starts with a brace for JSON.
  return {
    output: texts.map((text, i) => i > 0 || /^\s*\{/.test(text) ? `---\n${text}` : text),
    results,
  };
}
