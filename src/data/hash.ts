// node:crypto would add 30 ms to every start, and crypto.subtle would make every caller async.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 as digest } from "@noble/hashes/sha2.js";

const encoder = new TextEncoder();

/** The SHA-256 of `text` as UTF-8. */
export function sha256(text: string): Uint8Array {
  return digest(encoder.encode(text));
}

/** Returns HMAC-SHA-256 with a key. Without that, its result confirms no guess at a text. */
export function keyedSha256(key: string): (text: string) => Uint8Array {
  const keyed = hmac.create(digest, encoder.encode(key));
  return (text) => keyed.clone().update(encoder.encode(text)).digest();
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
