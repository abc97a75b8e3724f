// A `podSpecPatch` is YAML inside a string. It is opened to be searched and hashed as data.
import {
  type Change,
  type Fields,
  findEntries,
  getIn,
  InputError,
  LIMITS,
  mapNumbers,
  mebibytes,
  type Path,
  type Value,
  withChanges,
} from "../../data/mod.ts";
import { error, type Finding, warning } from "../../engine/mod.ts";
import { marshal } from "../../go/mod.ts";
import type { Resource } from "../../kube/mod.ts";
import { parseYaml } from "../../yaml/mod.ts";

export interface Patches {
  /** Each patch that could be read, with its value. Patches inside it are open too. */
  readonly opened: readonly Change[];
  readonly findings: readonly Finding[];
}

const PATCH_KEY = new Set(["podSpecPatch"]);
const KEPT = "so it is kept as text, and ConfigMaps that it names are not frozen";

/** Reads the patches below `path`. */
export function openPatches(resource: Resource, path: Path = ["spec"]): Patches {
  const findings: Finding[] = [];
  // The YAML reader limits each patch alone, and patches inside patches would multiply that.
  let room = LIMITS.documentBytes;

  const openAll = (root: Value | undefined, base: Path): Change[] =>
    findEntries(root, PATCH_KEY, base).flatMap(({ value: text, path }): Change[] => {
      if (typeof text !== "string" || room < 0) return [];
      const { value, finding } = readPatch(resource, text, path);
      if (finding) {
        findings.push(finding);
        return [];
      }
      room -= JSON.stringify(value).length;
      return [[path, value], ...openAll(value, path)];
    });

  const opened = openAll(getIn(resource.object, path), path);
  if (room < 0) {
    const message = `its podSpecPatches expand past the limit of ${
      mebibytes(LIMITS.documentBytes)
    }`;
    return { opened: [], findings: [error(message, path, resource)] };
  }
  return { opened, findings };
}

function readPatch(
  resource: Resource,
  text: string,
  path: Path,
): { value: Value; finding?: undefined } | { value?: undefined; finding: Finding } {
  if (path.length > LIMITS.depth) {
    const message = `is nested more than ${LIMITS.depth} deep, which is the limit`;
    return { finding: error(message, path, resource) };
  }
  if (hasFragileExpression(text)) {
    const message = `has an expression that JSON escapes would break, ${KEPT}`;
    return { finding: warning("snapshot/patch-kept-as-text", message, path, resource) };
  }
  try {
    // The controller reads every number of a patch as a double.
    return { value: mapNumbers(parseYaml(text), Number) };
  } catch (fault) {
    if (!(fault instanceof InputError)) throw fault;
    return {
      finding: text.includes("{{")
        ? warning(
          "snapshot/patch-kept-as-text",
          `is not YAML until Argo fills in its parameters, ${KEPT}`,
          path,
          resource,
        )
        : error(`is not valid YAML: ${fault.message}`, path, resource),
    };
  }
}

function hasFragileExpression(text: string): boolean {
  return text.split("}}").slice(0, -1).some((piece) => {
    const start = piece.indexOf("{{=");
    return start >= 0 && /[<>&"\\\r\n]/.test(piece.slice(start));
  });
}

/** Turns the opened patches into JSON text. One inside another stays a value in that text. */
export function closePatches(object: Fields, { opened }: Patches): Fields {
  let outer: Path | undefined;
  const changes = opened.flatMap(([path]): Change[] => {
    if (outer?.every((step, i) => step === path[i])) return [];
    outer = path;
    return [[path, marshal(getIn(object, path) ?? null)]];
  });
  return withChanges(object, changes);
}
