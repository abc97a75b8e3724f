// helm loads whatever a values.schema.json refers to, files of this machine included, and quotes
// it on failing. So it is given only schemas that refer to nothing outside themselves.
import { errorMessage, InputError, LIMITS } from "../../data/mod.ts";
import type { ChartFiles } from "./files.ts";

const SCHEMA = /(^|\/)values\.schema\.json$/;
const ARCHIVE = /(^|\/)charts\/[^/]+\.tgz$/;
const REFERENCE_KEYS = new Set(["$ref", "$dynamicRef", "$recursiveRef", "$schema"]);
const BUILT_IN =
  /^https?:\/\/json-schema\.org\/(draft-0[467]\/|draft\/(2019-09|2020-12)\/)?schema#?$/;

/** Real charts have two or three archives inside each other. */
const MAX_DEPTH = 20;

/**
 * Returns a chart without the schemas that refer to a URL, since what is there can name a file in
 * its turn. Throws an InputError if a schema names a file itself.
 */
export async function withoutOpenSchemas(
  files: ChartFiles,
  room: { bytes: number } = { bytes: LIMITS.inputBytes },
  outer: readonly string[] = [],
): Promise<ChartFiles> {
  const kept = new Map(files);
  for (const [file, bytes] of files) {
    const place = [...outer, file];
    if (SCHEMA.test(file) && isOpen(place.join(": "), bytes)) kept.delete(file);
    if (!ARCHIVE.test(file)) continue;
    if (outer.length >= MAX_DEPTH) throw new InputError(`${outer[0]} is nested too deeply`);
    const { pack, unpack } = await import("./archive.ts");
    const inside = await unpack(place.join(": "), bytes, room);
    // It is packed anew in any case, so that helm cannot find in it a file that was not seen.
    kept.set(file, await pack(await withoutOpenSchemas(inside, room, place)));
  }
  return kept;
}

function isOpen(name: string, schema: Uint8Array): boolean {
  const references: string[] = [];
  let hasBase = false;
  const text = new TextDecoder().decode(schema);
  try {
    JSON.parse(text.trim() || "true", (key, value: unknown) => {
      if (typeof value !== "string") return value;
      if (REFERENCE_KEYS.has(key)) references.push(value);
      hasBase ||= key === "$id";
      return value;
    });
  } catch (error) {
    throw new InputError(`${name} is not JSON: ${errorMessage(error)}`);
  }
  const outside = references.filter((url) => !url.startsWith("#") && !BUILT_IN.test(url));
  // With no `$id` to start from, helm takes a relative reference for a path from `/`.
  const file = outside.find((url) => /^file:/i.test(url) || !(hasBase || /^[a-z]+:/i.test(url)));
  if (file === undefined) return outside.length > 0;
  throw new InputError(`${name} refers to ${file}, which helm would read from outside the chart`);
}
