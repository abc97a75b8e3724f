// The files of a chart. helm follows links anywhere, so it is only ever given a copy that has none.
import ignore from "ignore";
import { InputError, isWithin, joinPaths, LIMITS, TOO_MUCH_INPUT } from "../../data/mod.ts";
import type { Checkout } from "../checkout.ts";

export const CHART_FILE = "Chart.yaml";
const IGNORE_FILE = ".helmignore";

/** The content of each file, by its path from the chart's directory. */
export type ChartFiles = ReadonlyMap<string, Uint8Array>;

export interface ChartListing {
  /** Where each file is in the checkout, by its path from the chart's directory. */
  readonly targets: ReadonlyMap<string, string>;
  /** Why the chart cannot be built. */
  readonly faults: readonly string[];
}

/** Links can make a small tree stand for an endless one. */
const MAX_ENTRIES = 100_000;

/** Whether a file of a chart is a packaged dependency of that chart itself. */
export function isArchive(file: string): boolean {
  return /^charts\/[^/]+\.tgz$/.test(file);
}

export function isChart(checkout: Checkout, dir: string): boolean {
  return checkout.find(dir, CHART_FILE).type !== "absent";
}

/** Returns the files that helm may load from `top`, which `checkout.find` has given. */
export function listChart(checkout: Checkout, top: string): ChartListing {
  const isIgnored = readIgnored(checkout, top);
  const targets = new Map<string, string>();
  const faults: string[] = [];
  let room = MAX_ENTRIES;

  function visit(dir: string, prefix: string, above: readonly string[]): void {
    for (const name of checkout.list(dir)) {
      const file = prefix + name;
      const { type, path } = checkout.find(dir, name);
      if (name === ".git" || isIgnored(type === "directory" ? `${file}/` : file)) continue;
      if (--room < 0) return;
      // Git keeps credentials in its own directory.
      if (type === "outside" || path.split("/").includes(".git")) {
        faults.push(`${file} is a link out of the repository`);
      } else if (checkout.root === "/" && !isWithin(`/${path}`, joinPaths("/", top))) {
        faults.push(`${file} is a link out of the chart, which is in no Git repository`);
      } else if (type === "absent") faults.push(`${file} is a broken link, or is no regular file`);
      else if (type === "file") targets.set(file, path);
      else if (above.includes(path)) faults.push(`${file} is a link to a directory above it`);
      else visit(path, `${file}/`, [...above, path]);
    }
  }

  visit(top, "", [top]);
  if (room < 0) faults.push(`the chart has more than ${MAX_ENTRIES} files`);
  return { targets, faults };
}

/** Throws an InputError if the chart is too large, or has a link that may not be followed. */
export function readChart(checkout: Checkout, dir: string): ChartFiles {
  const { targets, faults: [fault] } = listChart(checkout, dir);
  if (fault) throw new InputError(fault);
  let room = LIMITS.inputBytes;
  return new Map([...targets].map(([file, target]) => {
    const bytes = checkout.readBytes(target);
    room -= bytes.length;
    if (room < 0) throw new InputError(TOO_MUCH_INPUT);
    return [file, bytes];
  }));
}

/** Takes the rules that mean the same to Git and to helm, which applies the others to the copy. */
function readIgnored(checkout: Checkout, dir: string): (path: string) => boolean {
  const { type, path } = checkout.find(dir, IGNORE_FILE);
  const text = type === "file" ? new TextDecoder().decode(checkout.readBytes(path)) : "";
  const lines = text.split("\n").map((line) => line.trim()).filter((line) =>
    !/^!|[[\\]/.test(line)
  );
  const rules = ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
  return (file) => file !== IGNORE_FILE && rules.ignores(file);
}

/** Returns `files` as they lie under `dir`. */
export function under(dir: string, files: ChartFiles): [string, Uint8Array][] {
  return [...files].map(([file, bytes]) => [joinPaths(dir, file), bytes]);
}
