// node:crypto would add 30 ms to every start, and crypto.subtle would make every caller async.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 as digest } from "@noble/hashes/sha2.js";

const encoder = new TextEncoder();

/** The SHA-256 of `text` as UTF-8. */
export function sha256(text: string): Uint8Array {
  return digest(encoder.encode(text));
}

/** Returns the HMAC-SHA-256 of `text`. Without `key`, it confirms no guess at the text. */
export function hmacSha256(key: string, text: string): Uint8Array {
  return hmac(digest, encoder.encode(key), encoder.encode(text));
}

/** A SHA-256 under way. It never changes, so texts that start alike can share the work. */
export class PartialHash {
  constructor(private readonly state = digest.create()) {}

  followedBy(text: string): PartialHash {
    return new PartialHash(this.state.clone().update(encoder.encode(text)));
  }

  digest(): Uint8Array {
    return this.state.clone().digest();
  }
}
