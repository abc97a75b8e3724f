// The secrets that are known, and the search for them in other text.
import { asFields, asText, type Fields } from "../data/mod.ts";
import { parseYaml } from "../yaml/mod.ts";
import { collectCredentials, collectFromValue, readSetting } from "./collect.ts";
import { decodeBase64, decodingSearch, withoutFiller } from "./encodings.ts";
import { findManifestData } from "./manifests.ts";
import { namesAddress, namesCredential } from "./signs.ts";
import { replaceSpans, type Span, spanOf } from "./spans.ts";

export const HIDDEN = "hidden";

/**
 * Where a value is hidden. The more ordinary it looks, the less far that reaches, so that the user
 * `postgres` does not hide the image. In rising order.
 */
const REACH = { inSensitivePlaces: 0, asWord: 1, anywhere: 2 } as const;
type Reach = typeof REACH[keyof typeof REACH];

/** A shorter value stands in too many other texts by chance. */
export const SHORTEST = 4;

/** A value this long stands nowhere by chance, whatever it is made of. */
const LONG = 16;

const SOPS_VALUE = /ENC\[\w+,data:[^[\]\s]*\]/g;

/** The shortest manifest of a Secret is longer than this in base64. */
const MAY_PACK_MANIFEST = /[\w+/-]{24}/;

/** What stands in for a secret until another tool fills it in, or is none. */
const NO_SECRET =
  /^(true|false|null|\d{0,2}|[|>][+-]?|\$[{(][A-Za-z_]+[})]|\{\{(?=.*[. ])[^"]*\}\})$/i;

/** Such as `orders-db.eu-west-1`. */
const PLAIN_NAME = /^[a-z]+\d?([._-]([a-z]+\d?|\d\d?))*$/;

interface Holder {
  readonly object: Fields;
}

/** The values of the Secrets in some objects. A search costs the same however many there are. */
export class SecretValues {
  readonly #reaches = new Map<string, Reach>();
  /** The lengths of the values, by the characters in their middle: certificates all start alike. */
  readonly #lengths = new Map<number, Set<number>>();
  /** The words of names. To hide a password that is one would only give it away. */
  readonly #publicWords = new Set<string>(["password"]);
  /** It remembers what it has seen, so it lasts only until a value is added. */
  #search: ReturnType<typeof decodingSearch> | undefined;

  /** Reads the secrets of `resources`, and the names of `named`. */
  constructor(resources: readonly Holder[] = [], named: readonly Holder[] = resources) {
    for (const { object } of resources) {
      collectFromValue(object, (value, key) => this.add(value, key));
    }
    for (const { object } of this.#reaches.size > 0 ? named : []) {
      const name = asText(asFields(object.metadata).name) ?? "";
      for (const word of name.split(/[.-]/)) this.#publicWords.add(word);
    }
  }

  /** Adds a secret, which may be in base64, with its lines and the credentials inside it. */
  add(value: string, key = ""): void {
    this.#search = undefined;
    // Unquoted, YAML reads it as a number, which is printed without its zeros.
    if (/^0\d+$|^\d+\.\d*0$/.test(value)) this.#addWhole(String(parseYaml(value)), key);
    for (const text of [value.trim(), decodeBase64(value).trim()]) {
      this.#addWhole(text, key);
      collectCredentials(text, (part, name) => this.#addWhole(part, name));
      if (!text.includes("\n")) continue;
      for (const line of text.split("\n")) this.#addLine(line.trim(), key);
    }
  }

  /** A Secret may hold a whole file of settings, and other files have `enabled: true` too. */
  #addLine(line: string, outerKey: string): void {
    const { key = outerKey, value = line } = readSetting(line) ?? {};
    if (!/[a-z\d]/i.test(line) || line.startsWith("#!/")) return;
    const isOddWord = /^(?=.*\d)(?=.*[a-z])[^\s/.:]{8,}$/i.test(value) && !PLAIN_NAME.test(value);
    if (value !== line && (namesCredential(key) || isOddWord)) this.#addWhole(value, key);
    const words = value.length < LONG ? value.split(/\s+/) : [value];
    if (words.some((word) => reachOf(word, key) > REACH.inSensitivePlaces)) {
      this.#addWhole(line, key);
    }
  }

  #addWhole(text: string, key: string): void {
    const value = withoutFiller(text);
    if (NO_SECRET.test(value)) return;
    const reach = reachOf(value, key);
    if (namesAddress(key) && PLAIN_NAME.test(value)) this.#publicWords.add(value);
    // Any word can be decoded as base64, and leaves a few characters that mean nothing.
    if (text.includes("\ufffd") && reach !== REACH.anywhere) return;
    if (reach > (this.#reaches.get(value) ?? -1)) this.#reaches.set(value, reach);
    if (value.length < SHORTEST) return;
    const at = middleOf(value.length);
    this.#lengths.getOrInsert(hashAt(value, at), new Set()).add(value.length);
  }

  /** Whether the text is one of the values, however short. */
  has(text: string): boolean {
    return this.#reaches.has(text.trim());
  }

  /**
   * The spans of `text` that are secret: the values in any encoding, a Secret's manifest in base64,
   * and ciphertext. In a sensitive place, values that look ordinary count too.
   */
  find(text: string, isSensitive = false): Span[] {
    if (isSensitive && this.has(text)) return [{ start: 0, end: text.length }];
    const ciphertext = [...text.matchAll(SOPS_VALUE).map(spanOf)];
    // With no value to look for, only a manifest could turn up, and decoding is most of the cost.
    if (this.#reaches.size === 0 && !MAY_PACK_MANIFEST.test(text)) return ciphertext;
    this.#search ??= decodingSearch((decoded, context) => [
      ...this.#findValues(decoded, context !== "plain"),
      ...context === "packed" ? findManifestData(decoded) : [],
    ]);
    return [...ciphertext, ...this.#search(text, isSensitive)];
  }

  /** `text` with the word "hidden" for each secret in it. */
  hide(text: string): string {
    return replaceSpans(text, this.find(text), () => HIDDEN);
  }

  #findValues(text: string, isSensitive: boolean): Span[] {
    const spans: Span[] = [];
    if (this.#lengths.size === 0) return spans;
    for (let at = 0; at + SHORTEST <= text.length; at++) {
      const lengths = this.#lengths.get(hashAt(text, at));
      if (!lengths) continue;
      for (const length of lengths) {
        const start = at - middleOf(length);
        const span = { start, end: start + length };
        const fits = start >= 0 && span.end <= text.length;
        if (fits && this.#isSecretAt(text, span, isSensitive)) spans.push(span);
      }
    }
    return spans;
  }

  #isSecretAt(text: string, { start, end }: Span, isSensitive: boolean): boolean {
    const value = text.slice(start, end);
    const reach = this.#reaches.get(value);
    if (reach === undefined || reach === REACH.anywhere) return reach !== undefined;
    if (/[a-z\d]/i.test(text.charAt(start - 1) + text.charAt(end))) return false;
    if (isSensitive || (reach === REACH.asWord && !this.#publicWords.has(value))) return true;
    const before = text.slice(Math.max(0, start - 64), start);
    const key = /([\w.-]+)["']?(?: *[:=] *| )["']?$/.exec(before)?.[1] ?? "";
    return namesCredential(key) || (before.endsWith(":") && text[end] === "@");
  }
}

/** Of the SHORTEST characters at `at`. It is taken at every place in a text, where a slice is too slow. */
function hashAt(text: string, at: number): number {
  let hash = 0;
  for (let i = at; i < at + SHORTEST; i++) hash = hash << 7 | text.charCodeAt(i) & 0x7f;
  return hash;
}

function middleOf(length: number): number {
  return (length - SHORTEST) >> 1;
}

function reachOf(value: string, key: string): Reach {
  const { length } = value;
  if (namesAddress(key) && PLAIN_NAME.test(value)) return REACH.inSensitivePlaces;
  if (length >= LONG || (length >= 8 && /[^a-z.-]/.test(value))) return REACH.anywhere;
  const isOdd = length >= 6 && /[^a-z.-]/i.test(value);
  return isOdd || (length >= 7 && namesCredential(key)) ? REACH.asWord : REACH.inSensitivePlaces;
}
