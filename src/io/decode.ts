import { InputError } from "../data/mod.ts";
import { countLines } from "../yaml/mod.ts";

/** Reads UTF-8, or UTF-16 as Windows PowerShell writes it. It never replaces a byte it cannot read. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = detectEncoding(bytes);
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

/** Goes by the byte order mark or, as YAML says, by where the first character has a zero byte. */
function detectEncoding([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : "utf-8";
}
