// Tells precast from other functions, by how a Kptfile or a kustomization starts one.

export interface Invocation {
  readonly isPrecast: boolean;
  /** The one function that it runs, if it names one. */
  readonly command: string | undefined;
}

/** `words` are the program and its arguments, and `names` are those of precast's functions. */
export function parseInvocation(
  words: readonly string[],
  image: string | undefined,
  names: readonly string[],
): Invocation {
  const program = words.findIndex((word) => /(^|\/)precast$/.test(word));
  const script = names.find((name) =>
    words.some((word) => `/${word}`.endsWith(`/functions/${name}.ts`))
  );
  return {
    isPrecast: program >= 0 || script !== undefined || /(^|\/)precast([:@]|$)/.test(image ?? ""),
    command: program < 0 ? script : words.slice(program + 1).find((word) => !word.startsWith("-")),
  };
}
