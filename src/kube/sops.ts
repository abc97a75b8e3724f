import { type Fields, isFields } from "../data/mod.ts";

/**
 * Returns whether SOPS has encrypted an object, in whole or in part. Its MAC covers the plain values
 * too, and each ciphertext is bound to its path, so neither an edited object nor a copy decrypts.
 */
export function isEncrypted({ object }: { readonly object: Fields }): boolean {
  return isFields(object.sops);
}
