// The host behind the function commands: kpt or kustomize sends a ResourceList, and gets one back.
import { InputError } from "../data/mod.ts";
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
} from "../engine/mod.ts";
import { getPackagePath } from "./annotations.ts";
import { withFiles } from "./kpt/files.ts";
import { interleave } from "./kpt/interleave.ts";
import { prepareSubpackages } from "./kpt/parents-first.ts";
import { readOnlyTest, readPackages } from "./kpt/subpackages.ts";
import { detectView } from "./kpt/view.ts";
import { checkRenames } from "./kustomize/renames.ts";
import { type Answer, checkComments, writeItems } from "./text.ts";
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

  const { envelope } = list;
  const outcome = await renderList(functions, list, options);
  if (hasErrors(outcome.results)) return refusal(outcome.results, envelope);

  const written = writeItems(withFiles(outcome.items), (item) => writeListItem(item, envelope));
  if (hasErrors(written.results)) {
    return refusal([...outcome.results, ...written.results], envelope);
  }
  const found = [...checkRenames(outcome.items), ...checkComments(outcome.items, written.texts)];
  const results = orderResults(withResults(outcome, found).results);
  return { output: writeResourceList(envelope, written.texts, results), results };
}

async function renderList(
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
  const input = { items, passes: [pass], results: [...results, ...notes] };
  if (items.every(({ packageDir = "." }) => packageDir === ".")) {
    return renderInput(functions, input);
  }

  const builtIn = functions.filter(({ isCustom }) => !isCustom).map(({ name }) => name);
  const packages = readPackages(items, builtIn);
  const own = { ...pass, isReadOnly: readOnlyTest(packages, ".") };
  const top = packages.get(".");
  // `kpt fn eval` runs no subpackage's pipeline, so neither does precast.
  const isRender = items.some(({ host }) => getPackagePath(host) !== undefined);
  if (!top || !isRender || builtIn.length < functions.length) {
    return renderInput(functions, { ...input, passes: [own] });
  }

  const tree = { packages, options: { view, exec, baseDir } };
  const { trials, ...preparation } = prepareSubpackages(top, tree);
  // Their warnings are left out, as kpt shows them when it runs the subpackages.
  const prepared = await renderInput(functions, { ...preparation, items });
  if (hasErrors(prepared.results)) return prepared;
  const passes = [...interleave(own, tree), ...trials];
  return renderInput(functions, { ...input, items: prepared.items, passes });
}

/** A list with the results and no items, which hosts show well and which changes no file. */
export function refusal(found: readonly Result[], envelope: Envelope = PLAIN_ENVELOPE): Answer {
  const results = orderResults(found);
  return {
    output: writeResourceList({ ...envelope, functionConfig: undefined }, [], results),
    results,
  };
}
