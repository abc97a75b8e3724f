// The values that are given to a chart from outside it.
import {
  findAncestor,
  InputError,
  isWithin,
  joinPaths,
  LIMITS,
  resolvePath,
  TOO_MUCH_INPUT,
} from "../../data/mod.ts";
import { DISK, exists, type FileSystem } from "../../io/mod.ts";
import type { Checkout } from "../checkout.ts";
import type { Helm } from "./helm.ts";
import type { Assignment, ChartOptions } from "./options.ts";

/** Returns the real path of a file that the options name. Throws an InputError if it may not be read. */
export function findValuesFile(fs: FileSystem, checkout: Checkout, name: string): string {
  const path = [DISK.realPath("."), joinPaths(checkout.root, checkout.appDir)]
    .map((dir) => resolvePath(dir, name)).find((path) => exists(fs, path));
  if (path === undefined) throw new InputError(`there is no values file ${name}`);
  // A pipe could be read only once, and a chart may be built several times.
  if (!fs.stat(path).isFile) throw new InputError(`the values file ${name} is not a regular file`);
  // The user may name a file anywhere, but the repository may not lead them to another.
  const isInside = (path: string) => isWithin(fs.realPath(path), checkout.root);
  const real = fs.realPath(path);
  if (findAncestor(path, isInside) && (!isInside(real) || real.split("/").includes(".git"))) {
    throw new InputError(`the values file ${name} is a link out of the repository`);
  }
  return real;
}

/** Returns helm's options for the values, with a copy of each file that they name. */
export function valuesFlags(
  helm: Helm,
  fs: FileSystem,
  checkout: Checkout,
  options: ChartOptions,
): string[] {
  const { valueFiles = [], values, parameters = [], stringParameters = [] } = options;
  const copy = (name: string) => {
    const path = findValuesFile(fs, checkout, name);
    if (fs.stat(path).size > LIMITS.inputBytes) throw new InputError(TOO_MUCH_INPUT);
    return helm.add(name, fs.readFile(path));
  };
  const add = (name: string, text: string) => helm.add(name, new TextEncoder().encode(text));
  const files = [...valueFiles.map(copy), ...values ? [add("values", values)] : []];
  // helm does not read this one. It is there so that a failure can be cleared of its secrets.
  add("parameters", [...parameters, ...stringParameters].map((pair) => pair.join("=")).join("\n"));
  return [
    ...files.map((file) => `--values=${file}`),
    ...parameters.map((pair) => setFlag("--set", pair)),
    ...stringParameters.map((pair) => setFlag("--set-string", pair)),
    ...(options.fileParameters ?? []).map(([key, name]) =>
      setFlag("--set-file", [key, copy(name)])
    ),
  ];
}

/** As in Argo CD, a comma is part of the value, unless the whole is a list in braces. */
function setFlag(flag: string, [key, text]: Assignment): string {
  // With such a key, `--set-file` would read any file.
  if (flag === "--set-file" && /[=,]/.test(key)) {
    throw new InputError(`the key ${key} of a file parameter cannot have "=" or "," in it`);
  }
  return `${flag}=${key}=${/^\{.*\}$/s.test(text) ? text : text.replace(/(?<!\\),/g, "\\,")}`;
}
