// A function runs only when it is named. But output that lacks a function's work would get live
// objects pruned, so input that holds such work is refused until the user has chosen.
import { CONFIG_MAP, isKind, ObjectIndex } from "../../kube/mod.ts";
import type { View } from "../context.ts";
import type { KrmFunction } from "../function.ts";
import { type Item, itemSubject } from "../item.ts";
import { findSource } from "../ownership.ts";
import { findMarks } from "../records.ts";
import { errorResult, type Result, warningResult } from "../results.ts";
import type { SettingsInput, Stage } from "../settings.ts";

interface UnnamedOptions extends Pick<SettingsInput, "config" | "overrides"> {
  readonly view: View;
  readonly isReview?: boolean;
  readonly isReadOnly?: (item: Item, stage: Stage) => boolean;
}

/** Reports the first object that one of `stages` would have worked on, with the line to write. */
export function checkUnnamed(
  items: readonly Item[],
  stages: readonly Stage[],
  { config, overrides = [], view, isReview, isReadOnly }: UnnamedOptions,
): Result[] {
  if (isReview && !config && overrides.length === 0) return [];
  const functions = stages.map(({ fn }) => fn);
  const work = stages.flatMap((stage) => {
    const { fn, settings } = stage;
    const own = items.filter((item) => !isReadOnly?.(item, stage));
    const candidates = view === "list" && !config ? withoutRenderedOutput(own, functions) : own;
    const item = candidates.find((item) => fn.worksOn?.(item, settings, candidates)) ??
      candidates.find((item) => findMarks(item, [fn]).some((mark) => mark.fn === fn.name));
    return item ? { stage, item } : [];
  });
  const [first] = work;
  if (!first) return [];

  const names = stages
    .filter((stage) => stage.isConfigured || work.some((found) => found.stage === stage))
    .map(({ fn }) => fn.name);
  const message = `the ${first.stage.fn.name} function has work here, but no function is named; ` +
    describeCure(names, config);
  const subject = itemSubject(first.item);
  // The error has no code: an `ignore` must not let the work be dropped.
  return [
    isReview
      ? warningResult("settings/unlisted-function", message, subject)
      : errorResult(message, subject),
  ];
}

function describeCure(names: readonly string[], config: Item | undefined): string {
  const place = config?.file === undefined ? "" : ` in ${config.file}`;
  const line = config && isKind(config, CONFIG_MAP)
    ? `write "functions: ${names.join()}" in the data of the settings${place}`
    : `write "functions: [${names.join(", ")}]" in the spec of ${
      config ? "the" : "a"
    } Precast${place}`;
  return `${line}, or an empty list to run none`;
}

/**
 * Leaves out what precast has printed earlier: the files that have its marks, and the sources of what
 * it generated. A package that was rendered in place is not that, as its sources may have changed.
 */
function withoutRenderedOutput(
  items: readonly Item[],
  functions: readonly KrmFunction[],
): readonly Item[] {
  const marked = items.filter((item) => findMarks(item, functions).length > 0);
  const isInPlace = (item: Item) =>
    item.file?.endsWith(".precast.yaml") ||
    findMarks(item).some(({ action }) => action === "consumed");
  if (marked.length === 0 || marked.some(isInPlace)) return items;

  // Objects that came as values are one stream, whatever messages call each.
  const stream = ({ file, fragment }: Item) => fragment?.text === undefined ? undefined : file;
  const streams = new Set(marked.map(stream));
  const index = new ObjectIndex(items);
  const sources = new Set(marked.map((item) => findSource(item, index)));
  return items.filter((item) => !streams.has(stream(item)) && !sources.has(item));
}
