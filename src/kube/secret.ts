import { asFields, type Fields, presentEntries, type Value } from "../data/mod.ts";

/**
 * A Secret's `data` as the API server stores it, with `stringData` laid over it. Nothing is decoded,
 * so the ciphertext that SOPS leaves in either map serves as well as the value.
 */
export function storedSecretData({ data, stringData }: Fields): Fields {
  const encoder = new TextEncoder();
  const convert = (map: Value | undefined, toStored: (text: string) => string) =>
    presentEntries(asFields(map)).map(([key, value]): [string, Value] => {
      const given = value ?? "";
      return [key, typeof given === "string" ? toStored(given) : given];
    });
  return Object.fromEntries([
    ...convert(data, (base64) => base64.replace(/[\r\n]/g, "")),
    ...convert(stringData, (text) => encoder.encode(text).toBase64()),
  ]);
}
