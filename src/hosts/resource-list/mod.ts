// The host behind the function commands: kpt or kustomize sends a ResourceList, and gets one back.
import { InputError, orElse } from "../../data/mod.ts";
import {
  errorResult,
  type Exec,
  hasErrors,
  type KrmFunction,
  orderResults,
  type Outcome,
  type Pass,
  renderInput,
  type Result,
  withResults,
} from "../../engine/mod.ts";
import { planCall } from "../../sources/kpt/mod.ts";
import { type Answer, writeItems } from "../text.ts";
import { getPackagePath } from "./annotations.ts";
import { withFiles } from "./files.ts";
import { withHashedNames } from "./hashed-names.ts";
import { checkRenames } from "./renames.ts";
import { checkComments } from "./text.ts";
import { detectView } from "./view.ts";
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
  const list = orElse(() => readResourceList(input), (fault) => fault);
  if (list instanceof InputError) return refusal([errorResult(`stdin: ${list.message}`)]);

  const { envelope } = list;
  const outcome = await renderList(functions, list, options);
  if (hasErrors(outcome.results)) return refusal(outcome.results, envelope);

  const items = withHashedNames(outcome.items);
  const written = writeItems(withFiles(items), (item) => writeListItem(item, envelope));
  if (hasErrors(written.results)) {
    return refusal([...outcome.results, ...written.results], envelope);
  }
  const found = [...checkRenames(items), ...checkComments(items, written.texts)];
  const results = orderResults(withResults(outcome, found).results);
  return { output: writeResourceList(envelope, written.texts, results), results };
}

function renderList(
  functions: readonly KrmFunction[],
  { items, config, results }: ResourceList,
  { command, exec }: Pick<Pass, "command" | "exec">,
): Promise<Outcome> {
  const { view, isSelective, notes } = detectView(items);
  const inTopPackage = config?.packageDir === "."
    ? config
    : items.find(({ packageDir }) => packageDir === ".");
  const baseDir = inTopPackage && getPackagePath(inTopPackage.host);
  const pass: Pass = { command, exec, config, baseDir, root: ".", view, isSelective };
  // A function of the user's own has no part in the subpackages' runs of precast.
  const isPipeline = items.some(({ host }) => getPackagePath(host) !== undefined) &&
    !functions.some(({ isCustom }) => isCustom);
  const input = planCall({ items, pass, isPipeline });
  return renderInput(functions, { ...input, results: [...results, ...notes, ...input.results] });
}

/** A list with the results and no items, which hosts show well and which changes no file. */
export function refusal(found: readonly Result[], envelope: Envelope = PLAIN_ENVELOPE): Answer {
  const results = orderResults(found);
  return {
    output: writeResourceList({ ...envelope, functionConfig: undefined }, [], results),
    results,
  };
}
