// Finds the Secrets in files that have not been rendered.
import { asText, type Fields, isFields, presentEntries, type Value } from "../data/mod.ts";
import { readDocuments } from "./documents.ts";

/** A file that a tool could read. Only the last part of its path counts. */
export interface ToolInput {
  readonly path: string;
  readonly text: string;
}

/** Other files are not worth parsing. */
const MAY_HOLD_SECRETS = /kind\W+\w*secret|stringData|Opaque|secretGenerator|secretSalt/i;

/** Returns the objects of the files that may hold a Secret, and the Secrets that they generate. */
export function readSecrets(files: readonly ToolInput[]): { object: Fields }[] {
  const values = files.filter(({ text }) => MAY_HOLD_SECRETS.test(text))
    .flatMap(({ text }) => readDocuments(text).values);
  return [...values.filter(isFields), ...readGenerated(values, files)].map((object) => ({
    object,
  }));
}

/** Returns an object for each of the files that a generator of Secrets among `documents` names. */
export function readGenerated(documents: readonly Value[], files: readonly ToolInput[]): Fields[] {
  const generators = documents.filter(isFields).flatMap((document) =>
    document.kind === "SecretGenerator"
      ? [document]
      : presentEntries(document).flatMap(([key, list]) =>
        /^secretGenerator$/i.test(key) ? list : []
      )
  ).filter(isFields);
  const named = (...keys: string[]) =>
    new Set(
      generators.flatMap((generator) => keys.flatMap((key) => generator[key]))
        .map((source) => baseName(asText(source) ?? "")),
    );
  const [whole, envs] = [named("files"), named("envs", "env")];
  return files.flatMap(({ path, text }): Fields[] => {
    const name = baseName(path);
    if (whole.has(name)) return [{ stringData: { [name]: text } }];
    const literals = envs.has(name) ? text.split("\n").map((line) => line.trim()) : undefined;
    return literals ? [{ secretGenerator: [{ literals }] }] : [];
  });
}

/** A generator may name a file as `key=path`. */
function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("=")) + 1);
}
