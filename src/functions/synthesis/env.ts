// The environment of a Synthesizer's command.
import { InputError, nonEmpty, type StringMap } from "../../data/mod.ts";
import type { Context } from "../../engine/mod.ts";
import type { Resource } from "../../kube/mod.ts";
import type { EnvVar } from "./api.ts";
import type { Synthesis } from "./inputs.ts";

const BUILT_IN = new Map<string, (synthesis: Synthesis, uuid: string) => string>([
  ["COMPOSITION_NAME", ({ composition }) => composition.name],
  ["COMPOSITION_NAMESPACE", ({ namespace }) => namespace],
  ["SYNTHESIS_UUID", (_, uuid) => uuid],
  ["IMAGE", ({ synthesizer }) => synthesizer.spec.image],
]);

const PATH = ["spec", "synthesisEnv"];

/** The entries of `synthesisEnv` that reach the command, with warnings of those that surprise. */
export function ownEnv(composition: Resource, env: readonly EnvVar[], context: Context): EnvVar[] {
  const seen = new Set<string>();
  env.forEach(({ name }, i) => {
    const warn = (message: string) =>
      context.warn(composition, "synthesis/env", message, [...PATH, i, "name"]);
    if (BUILT_IN.has(name)) warn(`${name} is set by Eno, so this entry is dropped`);
    else if (seen.has(name)) {
      warn(`${name} is repeated: the last one wins, and server-side apply refuses such a Pod`);
    }
    seen.add(name);
  });
  return env.filter(({ name }) => !BUILT_IN.has(name));
}

/** The `env` of the executor's container. */
export function containerEnv(synthesis: Synthesis, uuid: string): EnvVar[] {
  return [
    ...[...BUILT_IN].map(([name, valueOf]) => ({ name, value: valueOf(synthesis, uuid) })),
    ...synthesis.env.map(({ name, value }) => ({ name, value: nonEmpty(value) })),
  ];
}

/** Linux starts no program with a longer variable. It also bounds values that double each other. */
const MAX_LENGTH = 128 * 1024;

/** What the kubelet makes of a container's `env`: `$(NAME)` is an earlier entry, and `$$` is `$`. */
export function expandEnv(env: readonly EnvVar[]): StringMap {
  const values = new Map<string, string>();
  for (const { name, value = "" } of env) {
    let length = value.length;
    const expanded = value.replace(/\$\$|\$\(([^)]{0,100})\)/g, (written, reference?: string) => {
      const text = reference === undefined ? "$" : values.get(reference) ?? written;
      length += text.length - written.length;
      return length > MAX_LENGTH ? "" : text;
    });
    if (length > MAX_LENGTH) {
      throw new InputError(`${name} is longer than the 128 KiB that a program can be given`, PATH);
    }
    values.set(name, expanded);
  }
  return Object.fromEntries(values);
}
