// The annotations by which kpt and kustomize track objects while functions run.
import { asText, type Fields } from "../data/value.ts";
import type { View } from "./function.ts";

// Spelled out, since V8 is several times slower to look up a key that was joined from parts.
const PATH = "internal.config.kubernetes.io/path";
const INDEX = "internal.config.kubernetes.io/index";
const PACKAGE_PATH = "internal.config.kubernetes.io/package-path";
export const PREVIOUS_NAMES = "internal.config.kubernetes.io/previousNames";
const OLD_PATH = "config.kubernetes.io/path";
const OLD_INDEX = "config.kubernetes.io/index";
const IDS = [
  "internal.config.kubernetes.io/id",
  "internal.config.kubernetes.io/annotations-migration-resource-id",
  "config.k8s.io/id",
];
const SELECTED = "internal.config.k8s.io/kpt-resource-id";
const KUSTOMIZE_ID = "kustomize.config.k8s.io/id";

const COMMON_KEYS = new Set([PATH, OLD_PATH, INDEX, OLD_INDEX, ...IDS, KUSTOMIZE_ID]);

export function isHostKey(key: string): boolean {
  return COMMON_KEYS.has(key) || key.startsWith("internal.config.kubernetes.io/") ||
    key.startsWith("internal.config.k8s.io/");
}

/** The file that holds the object: in `kpt fn render`, from the object's own package. */
export function pathOf(host: Fields): string | undefined {
  return asText(host[PATH]) || asText(host[OLD_PATH]) || undefined;
}

export function indexOf(host: Fields): number {
  return Number(host[INDEX] ?? host[OLD_INDEX] ?? 0);
}

/** The absolute directory of the object's package, which only `kpt fn render` gives. */
export function packagePathOf(host: Fields): string | undefined {
  return asText(host[PACKAGE_PATH]);
}

const NO_NAMES: readonly string[] = [];

export function formerNamesOf(host: Fields): readonly string[] {
  return asText(host[PREVIOUS_NAMES])?.split(",") ?? NO_NAMES;
}

export function isFromKustomize(host: Fields): boolean {
  return host[KUSTOMIZE_ID] !== undefined;
}

/** The annotations that put a new object in a file, in the same package as `neighbour`. */
export function placeAt(path: string, index: number, neighbour: Fields): Fields {
  return {
    [PATH]: path,
    [OLD_PATH]: path,
    [INDEX]: String(index),
    [OLD_INDEX]: String(index),
    [PACKAGE_PATH]: neighbour[PACKAGE_PATH],
  };
}

/**
 * Lets go of an object's ids. With them, kpt would restore the old key order and put list comments
 * back by position, which is wrong once entries have moved. kustomize needs them to know its own.
 */
export function withoutIds(host: Fields): Fields {
  if (isFromKustomize(host) || pathOf(host) === undefined) return host;
  return { ...host, ...Object.fromEntries(IDS.map((key) => [key, undefined])) };
}

/** How much of the package a host has sent, going by its annotations on each item. */
export function viewOf(hosts: readonly Fields[]): View {
  if (hosts.some((host) => host[SELECTED] !== undefined)) return "selection";
  const isKpt = hosts.every((host) => !isFromKustomize(host) && pathOf(host) !== undefined);
  return isKpt ? "full" : "list";
}
