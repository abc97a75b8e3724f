// node:crypto would add 30 ms to every start, and crypto.subtle would make every caller async.
import { sha256 as digest } from "@noble/hashes/sha2.js";

const encoder = new TextEncoder();

/** The SHA-256 of `text` as UTF-8. */
export function sha256(text: string): Uint8Array {
  return digest(encoder.encode(text));
}
