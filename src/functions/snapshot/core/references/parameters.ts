// YAML with Argo's `{{parameters}}` in it. Argo puts their values in as text before it parses, so the
// quotes around a parameter are part of its meaning, and until then the text need not be YAML at all.
import { equal, InputError, mapEntriesDeep, orElse, type Value } from "../../../../data/mod.ts";
import { marshal } from "../../../../go/mod.ts";
import { editYaml, parseYaml, splitDocuments } from "../../../../yaml/mod.ts";

const PARAMETER = /\{\{\s*[=a-z](?:(?!\{\{)[^])*?\}\}/gi;

/** Flux fills in its variables as text too. */
const PARAMETER_OR_VARIABLE = new RegExp(`${PARAMETER.source}|\\$\\{\\w[^{}\\n]*\\}`, "gi");

/** A value that starts with a variable and has no quotes, so that it may turn out to be a number. */
const BARE_VARIABLE = /(: +|- +|\[ *)\$\{/;

/** Whether the text means the same when it is rewritten as JSON, whatever its parameters hold. */
export function meansSameAsJson(text: string): boolean {
  if (BARE_VARIABLE.test(text)) return false;
  if (!text.includes("{{")) return true;
  if (hasFragileExpression(text)) return false;
  // That needs each parameter inside double quotes, and only there is this escape decoded.
  let count = 0;
  const probed = text.replace(PARAMETER, () => `\\ue000${count++};`);
  const decoded = orElse(() => marshal(parseYaml(probed)), () => undefined);
  return decoded !== undefined && new Set(decoded.match(/\ue000\d+;/g)).size === count;
}

/** Whether an expression has a character that JSON would escape. */
function hasFragileExpression(text: string): boolean {
  return text.split("}}").slice(0, -1).some((piece) => {
    const start = piece.indexOf("{{=");
    return start >= 0 && /[<>&"\\\r\n]/.test(piece.slice(start));
  });
}

interface Masked {
  readonly masked: string;
  readonly unmask: (text: string) => string;
}

/** Puts a plain word in place of each parameter, or a comment if it stands for whole lines. */
function maskParameters(text: string): Masked {
  const parameters = new Map<string, string>();
  const masked = text.replace(PARAMETER_OR_VARIABLE, (parameter: string, start: number) => {
    const isAlone = hasLineToItself(text, start, start + parameter.length);
    const mask = `${isAlone ? "#__lines" : "__value"}_${parameters.size}__`;
    parameters.set(mask, parameter);
    return mask;
  });
  return {
    masked,
    unmask: (text) =>
      text.replace(/(#__lines|__value)_\d+__/g, (mask) => parameters.get(mask) ?? mask),
  };
}

function hasLineToItself(text: string, start: number, end: number): boolean {
  const [before, after] = [/(?<=^ *)/my, / *$/my];
  [before.lastIndex, after.lastIndex] = [start, end];
  return before.test(text) && after.test(text);
}

/** The value of the text, with each parameter as a part of a string. Throws an InputError. */
export function parseWithParameters(text: string): Value {
  const { masked, unmask } = maskParameters(text);
  return mapEntriesDeep(
    parseYaml(masked),
    (key, value) => [key, typeof value === "string" ? unmask(value) : value],
  );
}

/** The text with its value changed. Undefined unless changing it back gives the same text again. */
export function editWithParameters(
  text: string,
  change: (value: Value) => Value,
): string | undefined {
  const { masked, unmask } = maskParameters(text);
  const before = parseYaml(masked);
  const after = change(before);
  if (equal(before, after)) return text;
  try {
    const edited = editFirstDocument(masked, after);
    return unmask(editFirstDocument(edited, before)) === text ? unmask(edited) : undefined;
  } catch (fault) {
    if (fault instanceof InputError) return undefined;
    throw fault;
  }
}

function editFirstDocument(stream: string, value: Value): string {
  if (stream.includes("\r\n")) {
    return editFirstDocument(stream.replace(/\r+\n/g, "\n"), value).replaceAll("\n", "\r\n");
  }
  const document = splitDocuments(stream)[0]?.text ?? "";
  const { text } = editYaml(document, value);
  return stream.replace(document, () => document.endsWith("\n") ? text : text.slice(0, -1));
}
