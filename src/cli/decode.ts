import { InputError } from "../data/error.ts";
import { countLines } from "../yaml/read.ts";

/** Reads UTF-8, or UTF-16 as Windows PowerShell writes it. It never replaces a byte it cannot read. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  // The strict decoder is several times slower, so it only settles whether a U+FFFD was in the file.
  const text = new TextDecoder(encoding).decode(bytes);
  const suspect = text.indexOf("\ufffd");
  if (suspect < 0) return text;
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    const line = countLines(text.slice(0, suspect)) + 1;
    throw new InputError(
      `line ${line}: this is not valid ${encoding.toUpperCase()}; save the file as UTF-8`,
    );
  }
}

/** Goes by the byte order mark or, as YAML says, by where the first character has a zero byte. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : "utf-8";
}
