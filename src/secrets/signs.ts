// Signs of a secret: the name of its field, the kind of its object, and its own look.
import { distance } from "fastest-levenshtein";

const CREDENTIAL =
  /(pass(word|wd|phrase|code)?|pwd?|token|secret|credential|auth(orization)?|(?<![a-z])pin|salt|dsn|webhook([-_]?url)?|(api|access|account|app|client|encryption|license|master|private|secret|signing|ssh|tls)[-_.]?key)s?$/i;

const ADDRESS =
  /(user|name|login|host|server|address|port|database|db|schema|namespace|region|zone|bucket|type|project|service|cluster|domain|env|environment|id)$/i;

/** Its group is the password of a URL. */
export const URL_PASSWORD = /:\/\/[^\s:/@]*:([^\s/]+)@/dg;

/** Whether a field is named as one that holds a credential: `password`, `DB_TOKEN`, `apiKey`. */
export function namesCredential(key: string): boolean {
  // These hold the name of a Secret.
  return CREDENTIAL.test(key) && !/^existing|pullsecret/i.test(key);
}

/** Whether a field is named as one that says what a credential is for: `username`, `DB_HOST`. */
export function namesAddress(key: string): boolean {
  return ADDRESS.test(key);
}

/** `data`, `stringData` or `encryptedData`, in any case, or with its first word misspelled. */
export function namesData(key: string): boolean {
  return /^(?!meta)[\w-]*data$/i.test(key);
}

/** `Secret` in any case, with one letter wrong, or with its letters out of order. */
export function isSecretKind(kind: string): boolean {
  const word = kind.trim().toLowerCase();
  if (Math.abs(word.length - "secret".length) > 1) return false;
  return distance(word, "secret") <= 1 || [...word].sort().join("") === "ceerst";
}

/** A Secret, a list or generator of them, or what a controller makes one from. */
export function holdsSecrets(kind: string): boolean {
  return /secret(list|generator)?$/i.test(kind) || isSecretKind(kind) ||
    isSecretKind(/[A-Z][a-z]+$/.exec(kind)?.[0] ?? "");
}

/** Whether the text has a long word of capitals, small letters and digits, as a generated key is. */
export function looksRandom(text: string): boolean {
  return text.matchAll(/[\w+=-]{12,}/g)
    .some(([word]) => /[a-z]/.test(word) && /[A-Z]/.test(word) && /\d/.test(word));
}
