import { InputError } from "../data/error.ts";
import type { Exec, KrmFunction } from "./function.ts";
import { viewOf } from "./host.ts";
import { renameNotes } from "./renames.ts";
import {
  type Envelope,
  PLAIN_ENVELOPE,
  readResourceList,
  type ResourceList,
  writeListItem,
  writeResourceList,
} from "./resource-list.ts";
import { hasErrors, orderResults, type Result, resultOf } from "./result.ts";
import { runFunctions } from "./run.ts";
import { writeItems } from "./text.ts";

/** What a command prints, in pieces, and what it has to say. It has failed if any result is an error. */
export interface Answer {
  readonly output: readonly string[];
  readonly results: readonly Result[];
}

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
    return refusal([resultOf("error", `stdin: ${error.message}`)]);
  }

  const { envelope, config } = list;
  const view = viewOf(list.items.map(({ host }) => host));
  const outcome = await runFunctions(functions, list.items, {
    ...options,
    config,
    view,
    root: ".",
  });
  const found = [...list.results, ...outcome.results];
  if (hasErrors(found)) return refusal(found, envelope);

  const written = writeItems(outcome.items, (item) => writeListItem(item, envelope));
  if (hasErrors(written.results)) return refusal([...found, ...written.results], envelope);
  const results = orderResults([...found, ...renameNotes(outcome.items)]);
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
