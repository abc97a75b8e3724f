import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../data/mod.ts";
import { countLines } from "../yaml/mod.ts";

/** Reads UTF-8, or UTF-16 with a byte order mark. Throws an InputError rather than replace a byte. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const [readable = ""] = new TextDecoder(encoding).decode(bytes).split("\ufffd", 1);
    const line = countLines(readable) + 1;
    throw new InputError(
      `line ${line}: this is not valid ${encoding.toUpperCase()}; save the file as UTF-8`,
    );
  }
}
