// The annotations by which Stakater's Reloader restarts a workload when an object changes.
import { asFields, asText, type Fields, getIn, own, type Path } from "../../data/mod.ts";
import { CONFIG_MAP, type Kind, SECRET, SECRET_PROVIDER_CLASS } from "../kinds.ts";
import { annotationText, getAnnotations } from "../metadata.ts";
import { objectRef, type Resource } from "../resource.ts";
import { podAnnotationPaths } from "../workload-kinds.ts";
import { compilePattern } from "./pattern.ts";
import { type ConfigRead, wholeRead } from "./reads.ts";

const DOMAIN = "reloader.stakater.com";
const AUTO = `${DOMAIN}/auto`;
const SEARCH = `${DOMAIN}/search`;

const WATCHED: readonly Kind[] = [CONFIG_MAP, SECRET, SECRET_PROVIDER_CLASS];

/** Returns the annotations that hold for one kind of object only. */
function keysFor(kind: string): { auto: string; reload: string; exclude: string } {
  const word = kind.toLowerCase();
  return {
    auto: `${word}.${DOMAIN}/auto`,
    reload: `${word}.${DOMAIN}/reload`,
    exclude: `${word}${word.endsWith("s") ? "es" : "s"}.exclude.${DOMAIN}/reload`,
  };
}

/**
 * What a workload's annotations, and those of an object, ask of Reloader.
 *
 * - `ignored`: the object restarts nothing.
 * - `excluded`: the workload leaves this object out.
 * - `listed`: the workload names it, whether or not its pods do.
 * - `auto`: it restarts the workload if the pods name it.
 * - `off`: the workload has turned `auto` off.
 */
export type ReloaderRule = "ignored" | "excluded" | "listed" | "auto" | "off";

/** Returns the first rule that holds, in Reloader's order, or undefined if none does. */
export function reloaderRule(workload: Resource, config: Resource): ReloaderRule | undefined {
  if (annotationText(config, `${DOMAIN}/ignore`) === "true") return "ignored";
  if (!mentionsReloader(workload)) return undefined;
  const keys = keysFor(config.kind);
  if (splitList(annotationText(workload, keys.exclude)).includes(config.name)) return "excluded";

  const annotations = asFields(getIn(workload.object, annotationsPath(workload, config.kind)));
  if (reloadList(annotations, config.kind).some((entry) => entry.test(config.name))) {
    return "listed";
  }
  const switches = [AUTO, keys.auto].map((key) => asText(annotations[key]) ?? "");
  const isMatched = annotations[SEARCH] === "true" &&
    annotationText(config, `${DOMAIN}/match`) === "true";
  if (isMatched || switches.some((text) => TRUE.includes(text))) return "auto";
  return switches.some((text) => text !== "") ? "off" : undefined;
}

/** What Go's `ParseBool` takes for true. */
const TRUE = ["1", "t", "T", "TRUE", "true", "True"];

/** Returns a read of each object that a workload's `reload` lists match, among `namesOf` its kind. */
export function findListedReads(
  workload: Resource,
  namesOf: (kind: string) => readonly string[],
): ConfigRead[] {
  if (!mentionsReloader(workload)) return [];
  return WATCHED.flatMap((target) => {
    const place = annotationsPath(workload, target.kind);
    const list = reloadList(asFields(getIn(workload.object, place)), target.kind);
    const names = list.length > 0 ? [...new Set(namesOf(target.kind))] : [];
    const path = [...place, keysFor(target.kind).reload];
    return names.filter((name) => list.some((entry) => entry.test(name))).sort().map((name) =>
      wholeRead({ ...objectRef(target, workload.namespace, name), path, isInText: true }, "api")
    );
  });
}

const OWN_ANNOTATIONS: Path = ["metadata", "annotations"];

function mentionsReloader(workload: Resource): boolean {
  return [OWN_ANNOTATIONS, ...podAnnotationPaths(workload)].some((path) =>
    Object.keys(asFields(getIn(workload.object, path))).some((key) => key.includes(DOMAIN))
  );
}

/** The pods' annotations count only if the workload's own say nothing about that kind. */
function annotationsPath(workload: Resource, kind: string): Path {
  const { auto, reload } = keysFor(kind);
  const annotations = getAnnotations(workload.object);
  const isOwn = [AUTO, SEARCH, auto, reload].some((key) => own(annotations, key) !== undefined);
  return isOwn ? OWN_ANNOTATIONS : podAnnotationPaths(workload)[0] ?? OWN_ANNOTATIONS;
}

/** Each entry is an expression for a whole name. Reloader passes over one that is malformed. */
function reloadList(annotations: Fields, kind: string): RegExp[] {
  return splitList(asText(annotations[keysFor(kind).reload]))
    .flatMap((entry) => compilePattern(entry) ?? []);
}

function splitList(text: string | undefined): string[] {
  return text ? text.split(",").map((entry) => entry.trim()) : [];
}
