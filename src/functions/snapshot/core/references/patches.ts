// A `podSpecPatch` is YAML inside a string. It is opened to be searched and hashed as data.
// So are the `inline` source of a Sensor's trigger and the `manifest` of a child Workflow, which count
// as patches here.
import {
  asText,
  type Change,
  type Fields,
  findEntries,
  formatPath,
  getIn,
  InputError,
  LIMITS,
  mapNumbers,
  mebibytes,
  type Path,
  type Value,
  withChanges,
} from "../../../../data/mod.ts";
import { error, type Finding, warning } from "../../../../engine/mod.ts";
import { marshal } from "../../../../go/mod.ts";
import { isKind, type Resource } from "../../../../kube/mod.ts";
import { parseYaml } from "../../../../yaml/mod.ts";
import { SENSOR } from "../kinds.ts";
import { isChildWorkflow } from "./children.ts";
import { editWithParameters, meansSameAsJson, parseWithParameters } from "./parameters.ts";

export interface Patches {
  /** Each patch that could be read, with its value. Patches inside it are open too. */
  readonly opened: readonly Change[];
  /** Those of them that mean the same as JSON. The others keep their text. */
  readonly asJson: readonly Change[];
  readonly findings: readonly Finding[];
}

const PATCH_KEYS = new Set(["podSpecPatch", "manifest"]);
const SENSOR_KEYS = new Set([...PATCH_KEYS, "inline"]);

/** Reads the patches below `path`. */
export function openPatches(resource: Resource, path: Path = ["spec"]): Patches {
  const keys = isKind(resource, SENSOR) ? SENSOR_KEYS : PATCH_KEYS;
  const opened: Change[] = [];
  const asJson: Change[] = [];
  const findings: Finding[] = [];
  // The YAML reader limits each patch alone, and patches inside patches would multiply that.
  let room = LIMITS.documentBytes;

  const openAll = (root: Value | undefined, base: Path, isInText: boolean): void => {
    for (const { key, value: text, path } of findEntries(root, keys, base)) {
      if (typeof text !== "string" || room < 0) continue;
      const isManifest = key === "manifest";
      if (isManifest && !isChildWorkflow(text, path)) continue;
      const keepsText = isInText || isManifest || !meansSameAsJson(text);
      const { value, finding } = readPatch(resource, text, path, keepsText);
      if (finding) {
        findings.push(finding);
        continue;
      }
      room -= JSON.stringify(value).length;
      opened.push([path, value]);
      if (!keepsText) asJson.push([path, value]);
      openAll(value, path, keepsText);
    }
  };

  openAll(getIn(resource.object, path), path, false);
  if (room < 0) {
    const message = `its podSpecPatches expand past the limit of ${
      mebibytes(LIMITS.documentBytes)
    }`;
    return { opened: [], asJson: [], findings: [error(message, path, resource)] };
  }
  return { opened, asJson, findings };
}

/** The resource with the value of each readable patch below `path` in place of its text. */
export function withOpenPatches(resource: Resource, path: Path): Resource {
  return { ...resource, object: withChanges(resource.object, openPatches(resource, path).opened) };
}

function readPatch(
  resource: Resource,
  text: string,
  path: Path,
  keepsText: boolean,
): { value: Value; finding?: undefined } | { value?: undefined; finding: Finding } {
  if (path.length > LIMITS.depth) {
    const message = `is nested more than ${LIMITS.depth} deep, which is the limit`;
    return { finding: error(message, path, resource) };
  }
  try {
    // The controller reads every number of a patch as a double.
    return { value: mapNumbers(keepsText ? parseWithParameters(text) : parseYaml(text), Number) };
  } catch (fault) {
    if (!(fault instanceof InputError)) throw fault;
    return {
      finding: /[{$]\{/.test(text)
        ? warning(
          "snapshot/patch-kept-as-text",
          "is not YAML until its parameters are filled in, so what it names is not frozen",
          path,
          resource,
        )
        : error(`is not valid YAML: ${fault.message}`, path, resource),
    };
  }
}

/** Turns the opened patches into JSON text. One inside another stays a value in that text. */
export function closePatches(object: Fields, { asJson }: Patches): Fields {
  let outer: Path | undefined;
  const changes = asJson.flatMap(([path]): Change[] => {
    if (outer?.every((step, i) => step === path[i])) return [];
    outer = path;
    return [[path, marshal(getIn(object, path) ?? null)]];
  });
  return withChanges(object, changes);
}

/** Puts names in at their paths. Where a path leads into a patch, only the name changes in its text. */
export function withNames(object: Fields, names: readonly Change[]): Fields {
  const direct: Change[] = [];
  const byPatch = new Map<string, { path: Path; text: string; inner: Change[] }>();
  for (const [path, name] of names) {
    let outer = path;
    while (getIn(object, outer) === undefined) outer = outer.slice(0, -1);
    const text = outer === path ? undefined : asText(getIn(object, outer));
    if (text === undefined) direct.push([path, name]);
    else {
      byPatch.getOrInsert(formatPath(outer), { path: outer, text, inner: [] })
        .inner.push([["patch", ...path.slice(outer.length)], name]);
    }
  }
  const edited = byPatch.values().map(({ path, text, inner }): Change => {
    const result = editWithParameters(text, (patch) => withNames({ patch }, inner).patch ?? null);
    if (result !== undefined) return [path, result];
    throw new InputError(
      "cannot replace a name in this text and leave the rest as it is; write it without anchors or escapes",
      path,
    );
  });
  return withChanges(object, [...direct, ...edited]);
}
