// The arguments and the variables of a container, as the kubelet would give them to it.
import {
  asFields,
  asList,
  asText,
  type Fields,
  own,
  type Path,
  presentEntries,
  type Value,
} from "../../../../data/mod.ts";

/** An argument or a variable. An argument that follows no flag has an empty name. */
export interface Option {
  readonly name: string;
  readonly value: string;
  /** Where it is in the container. */
  readonly path: Path;
}

/** Returns the `data` of a ConfigMap, which is empty if that is not in the input. */
export type ConfigReader = (name: string) => Fields;

/** Returns none unless one of them matches `wanted`, which spares most containers the parsing. */
export function readOptions(container: Fields, readConfig: ConfigReader, wanted: RegExp): Option[] {
  const variables = readVariables(container, readConfig);
  const isWanted = (text: Value) => wanted.test(asText(text) ?? "");
  if (
    !variables.values().some(({ value }) => isWanted(value)) &&
    !asList(container.command).some(isWanted) && !asList(container.args).some(isWanted)
  ) return [];

  const expand = (text: string) =>
    text.replace(/\$[({]?(\w+)[)}]?/g, (written, name) => variables.get(name)?.value ?? written);
  const commandLine = ["command", "args"].flatMap((list) =>
    asList(container[list]).map((text, i) => ({
      value: expand(asText(text) ?? ""),
      path: [list, i],
    }))
  );
  // As in JAVA_OPTS.
  const flagLists = variables.values().filter(({ value }) => value.startsWith("-"));
  return [...variables.values(), ...parseArguments([...commandLine, ...flagLists])];
}

function readVariables({ env, envFrom }: Fields, readConfig: ConfigReader): Map<string, Option> {
  const variables = new Map<string, Option>();
  // One that the input has no value for stands for itself, and so is taken for no address.
  const define = (name: string, value: Value | undefined, path: Path) =>
    variables.set(name, { name, value: asText(value) ?? `$(${name})`, path });
  const dataOf = (ref: Value | undefined) =>
    ref ? readConfig(asText(asFields(ref).name) ?? "") : {};

  asList(envFrom).map(asFields).forEach(({ configMapRef, prefix }, i) => {
    for (const [key, value] of presentEntries(dataOf(configMapRef))) {
      define(`${asText(prefix) ?? ""}${key}`, value, ["envFrom", i]);
    }
  });
  asList(env).map(asFields).forEach(({ name, value, valueFrom }, i) => {
    const ref = asFields(valueFrom).configMapKeyRef;
    const given = ref ? own(dataOf(ref), asText(asFields(ref).key) ?? "") : value;
    define(asText(name) ?? "", given, ["env", i]);
  });
  return variables;
}

/** An argument may be a whole script for a shell, so each is split into words first. */
function parseArguments(texts: readonly Omit<Option, "name">[]): Option[] {
  const words = texts.flatMap(({ value, path }) =>
    shellWords(value).map((word) => ({ word, path }))
  );
  return words.map(({ word, path }, i) => {
    const [, name, value] = /^([^=]+)=(.*)$/.exec(word) ?? [];
    if (name && value !== undefined) return { name, value, path };
    const flag = /^-[^=]+$/.exec(words[i - 1]?.word ?? "")?.[0];
    return { name: flag ?? "", value: word, path };
  });
}

export function shellWords(text: string): string[] {
  return text.match(/[^\s"';&|\\]+/g) ?? [];
}
