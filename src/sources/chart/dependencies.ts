// The charts that a chart depends on, and the `helm dependency build` that fetches them.
import {
  asFields,
  asList,
  asText,
  type Fields,
  InputError,
  joinPaths,
  orElse,
} from "../../data/mod.ts";
import { decodeText, DISK } from "../../io/mod.ts";
import { parseYaml, writeYaml } from "../../yaml/mod.ts";
import type { Checkout } from "../checkout.ts";
import { withFoldedKeys } from "../go-keys.ts";
import { CHART_FILE, type ChartFiles, isArchive, readChart, under } from "./files.ts";
import type { Helm } from "./helm.ts";
import { addRepositories } from "./repositories.ts";

/** The files that list dependencies. Charts of Helm 2 have the last two. */
const LISTS = [CHART_FILE, "Chart.lock", "requirements.yaml", "requirements.lock"];
const LOCAL = "file://";

/** Such a chart only lends its templates to others, and helm refuses to build it. */
export function isLibraryChart(checkout: Checkout): boolean {
  return readMetadata(checkout, checkout.appDir).type === "library";
}

/** Returns the fields of one of a chart's own files, or none if it cannot be read. */
function readMetadata(checkout: Checkout, dir: string, name = CHART_FILE): Fields {
  const { type, path } = checkout.find(dir, name);
  return type === "file" ? orElse(() => parseMetadata(checkout.read(path)), () => ({})) : {};
}

/** Returns the directories of the checkout that a chart names as `file://` dependencies. */
export function findLocalDependencies(checkout: Checkout, dir: string): string[] {
  const listed = LISTS.flatMap((name) => dependenciesOf(readMetadata(checkout, dir, name)));
  return localPaths(listed).map((path) => checkout.find(dir, path))
    .flatMap(({ type, path }) => type === "directory" ? path : []);
}

/** Whether helm would fetch a dependency. */
export function isRemote({ repository }: Fields): boolean {
  const url = asText(repository) ?? "";
  return url !== "" && !url.startsWith(LOCAL);
}

/** Returns the dependencies as the chart's author lists them. */
export function listDependencies(files: ChartFiles): Fields[] {
  return readLists(files).flatMap(({ name, fields }) => isLock(name) ? [] : dependenciesOf(fields));
}

/** As `withDependencies`, but for the remote ones. */
export async function withLocalDependencies(
  helm: Helm,
  checkout: Checkout,
  files: ChartFiles,
): Promise<ChartFiles> {
  if (listDependencies(files).every(isRemote)) return withoutArchives(files);
  // A lock holds only for the whole list.
  const lists = readLists(files).filter(({ name }) => !isLock(name)).map(({ name, fields }) => {
    const dependencies = dependenciesOf(fields).filter((each) => !isRemote(each));
    return { name, fields: { ...fields, dependencies } };
  });
  return await buildDependencies(helm, checkout, files, lists, "local");
}

/**
 * Returns the checkout's chart with its dependencies under charts/. Throws an InputError if one cannot
 * be had, or is outside the checkout.
 */
export function withDependencies(
  helm: Helm,
  checkout: Checkout,
  files: ChartFiles,
): Promise<ChartFiles> {
  return buildDependencies(helm, checkout, files, readLists(files), "dependencies");
}

/** One of the files that list dependencies. */
interface List {
  readonly name: string;
  readonly fields: Fields;
}

function readLists(files: ChartFiles): List[] {
  return LISTS.flatMap((name) => {
    const bytes = files.get(name);
    return bytes ? { name, fields: parseMetadata(decodeText(bytes)) } : [];
  });
}

function isLock(name: string): boolean {
  return name.endsWith(".lock");
}

/** helm deletes the archives that nothing lists, and replaces the others. */
function withoutArchives(files: ChartFiles): ChartFiles {
  return new Map([...files].filter(([file]) => !isArchive(file)));
}

/** `copy` is the directory of helm's scratch in which to do it. */
async function buildDependencies(
  helm: Helm,
  checkout: Checkout,
  files: ChartFiles,
  lists: readonly List[],
  copy: string,
): Promise<ChartFiles> {
  const dependencies = lists.flatMap(({ fields }) => dependenciesOf(fields));
  const misnamed = dependencies.map(({ name }) => asText(name)).find((name) =>
    /[/\\]|^\.\./.test(name ?? "")
  );
  if (misnamed) throw new InputError(`the name of the dependency ${misnamed} is a path`);

  const chart = joinPaths(helm.scratch, copy, checkout.appDir);
  for (const path of localPaths(dependencies)) {
    helm.write(under(joinPaths(chart, path), readLocal(checkout, path)));
  }
  helm.write(under(chart, new Map([...files].filter(([file]) => !LISTS.includes(file)))));
  // The lists are written anew from what was checked, so helm cannot read them in another way.
  helm.write(
    lists.map((
      { name, fields },
    ) => [`${chart}/${name}`, new TextEncoder().encode(writeYaml(fields))]),
  );
  await addRepositories(helm, dependencies.flatMap(({ repository }) => asText(repository) ?? []));
  await helm.run("dependency build", [chart]);

  const archives = [...DISK.readDir(`${chart}/charts`)].filter(({ isFile }) => isFile).map((
    { name },
  ) => `charts/${name}`)
    .filter(isArchive).map((file) => [file, DISK.readFile(`${chart}/${file}`)] as const);
  return new Map([...withoutArchives(files), ...archives]);
}

function readLocal(checkout: Checkout, path: string): ChartFiles {
  const found = checkout.find(checkout.appDir, path);
  if (found.type === "directory") return readChart(checkout, found.path);
  const fault = found.type === "outside" ? "leads out of the repository" : "is not a directory";
  throw new InputError(`the dependency ${LOCAL}${path} ${fault}`);
}

function localPaths(dependencies: readonly Fields[]): string[] {
  const repositories = new Set(dependencies.flatMap(({ repository }) => asText(repository) ?? []));
  return [...repositories].flatMap((url) => url.startsWith(LOCAL) ? url.slice(LOCAL.length) : []);
}

function dependenciesOf({ dependencies }: Fields): Fields[] {
  return asList(dependencies).map(asFields);
}

function parseMetadata(text: string): Fields {
  const fields = withFoldedKeys(parseYaml(text));
  return { ...fields, dependencies: asList(fields.dependencies).map(withFoldedKeys) };
}
