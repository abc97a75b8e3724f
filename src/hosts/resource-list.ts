// The host behind the function commands: kpt or kustomize sends a ResourceList, and gets one back.
import { InputError } from "../data/mod.ts";
import {
  errorResult,
  type Exec,
  hasErrors,
  type KrmFunction,
  orderResults,
  type Pass,
  renderInput,
  type Result,
  withResults,
} from "../engine/mod.ts";
import { getAbsoluteDir } from "./annotations.ts";
import { withFiles } from "./kpt/files.ts";
import { readOnlyTest } from "./kpt/subpackages.ts";
import { detectView } from "./kpt/view.ts";
import { checkRenames } from "./kustomize/renames.ts";
import { type Answer, writeItems } from "./text.ts";
import {
  type Envelope,
  PLAIN_ENVELOPE,
  readResourceList,
  type ResourceList,
  writeListItem,
  writeResourceList,
} from "./wire-format.ts";

/** Answers one ResourceList with another. kpt deletes what is left out, so it is all or nothing. */
export async function respond(
  functions: readonly KrmFunction[],
  input: string,
  options: { readonly command?: string; readonly exec?: Exec } = {},
): Promise<Answer> {
  let list: ResourceList;
  try {
    list = readResourceList(input);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return refusal([errorResult(`stdin: ${error.message}`)]);
  }

  const { envelope, items, config } = list;
  const builtIn = functions.filter(({ isCustom }) => !isCustom).map(({ name }) => name);
  const { notes, ...view } = detectView(items);
  const pass: Pass = {
    ...options,
    config,
    configDir: (config && getAbsoluteDir(config.host)) ?? ".",
    root: ".",
    ...view,
    readOnly: (shown) => readOnlyTest(shown, ".", builtIn),
  };
  const outcome = await renderInput(functions, {
    items,
    passes: [pass],
    results: [...list.results, ...notes],
  });
  if (hasErrors(outcome.results)) return refusal(outcome.results, envelope);

  const written = writeItems(withFiles(outcome.items), (item) => writeListItem(item, envelope));
  if (hasErrors(written.results)) {
    return refusal([...outcome.results, ...written.results], envelope);
  }
  const results = orderResults(withResults(outcome, checkRenames(outcome.items)).results);
  return { output: writeResourceList(envelope, written.texts, results), results };
}

/** A list with the results and no items, which hosts show well and which changes no file. */
export function refusal(found: readonly Result[], envelope: Envelope = PLAIN_ENVELOPE): Answer {
  const results = orderResults(found);
  return {
    output: writeResourceList({ ...envelope, functionConfig: undefined }, [], results),
    results,
  };
}
