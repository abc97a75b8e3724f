// Which program on this machine stands in for each Synthesizer's image.
import { equal, own, resolvePath, suggestion } from "../../data/mod.ts";
import { type Context, error, type ExecRequest, type Finding, warning } from "../../engine/mod.ts";
import { isKind, type Resource, SYNTHESIZER } from "../../kube/mod.ts";
import { DEFAULT_COMMAND } from "./api.ts";
import type { Settings } from "./settings.ts";
import type { Synthesizer } from "./synthesizers.ts";

export type Program = Pick<ExecRequest, "command" | "directory">;

export function chooseProgram(
  { resource, spec }: Synthesizer,
  { settings, settingsDir }: Context<Settings>,
): Program {
  const entry = findEntry(resource, settings);
  if (!entry) return { command: spec.command };
  const { command = spec.command, directory } = entry;
  return { command, directory: resolvePath(settingsDir, directory) };
}

/** kustomize does not rename a Synthesizer in the settings, so its former names count too. */
function findEntry(
  { name, formerNames }: Resource,
  { programs }: Settings,
): Settings["programs"][string] | undefined {
  return [name, ...formerNames].flatMap((each) => own(programs, each) ?? [])[0];
}

/** In a cluster, each image has a `synthesize` of its own. Here all of them would get the same one. */
export function checkDefaultCommands(
  synthesizers: readonly Synthesizer[],
  context: Context<Settings>,
): Finding[] {
  const firstIn = new Map<string | undefined, Synthesizer>();
  return synthesizers.flatMap((synthesizer) => {
    const { resource, spec } = synthesizer;
    const isChosen = findEntry(resource, context.settings)?.command !== undefined;
    if (isChosen || !equal(spec.command, DEFAULT_COMMAND)) return [];
    const first = firstIn.getOrInsert(chooseProgram(synthesizer, context).directory, synthesizer);
    if (first.spec.image === spec.image) return [];
    const message = `differs from that of Synthesizer "${first.resource.name}", yet a local run ` +
      `would start the same program, "${DEFAULT_COMMAND}", for both; give each its own command ` +
      "in the setting synthesis.programs";
    return error(message, ["spec", "image"], resource);
  });
}

/** A misspelled name would leave its Synthesizer to run some other program. */
export function checkProgramNames(
  { visible, settings, mayLack }: Context<Settings>,
): Finding[] {
  if (mayLack("applied")) return [];
  const names = visible.filter((resource) => isKind(resource, SYNTHESIZER))
    .flatMap(({ name, formerNames }) => [name, ...formerNames]);
  return Object.keys(settings.programs).filter((name) => !names.includes(name)).map((name) =>
    warning("synthesis/unused-program", `no Synthesizer has this name${suggestion(name, names)}`, [
      "programs",
      name,
    ])
  );
}
