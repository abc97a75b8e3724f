// The ConfigMaps that a step writes to, as far as its text names them.
import { asList, asText, type Fields, type Value } from "../../../../data/mod.ts";

/** A sign that something writes to a ConfigMap. */
export interface Write {
  /** Undefined for any name. */
  readonly name: string | undefined;
  /** Undefined for any namespace. */
  readonly namespace: string | undefined;
  /** Set if only this key is written. */
  readonly key?: string;
  /** Whether Argo keeps its own state there. */
  readonly isByArgo?: boolean;
}

const VERB = "apply|create|edit|patch|replace|set data";

/** A command that writes, to the end of its line or of its part of a pipeline. */
const COMMAND = new RegExp(`\\b(?:kubectl|oc) (?:[^\\n;|&]{0,200} )?(?:${VERB}) [^\\n;|&]*`, "g");

const ARGUMENT =
  /(?:^| )(?:cm|configmaps?)(?:\/| +(?:(?:-n|--namespace) +[^\s-]\S* +|-\S+ +)*)["']?([a-z\d][a-z\d.-]*)/i;
const NAMESPACE_FLAG = / (?:-n|--namespace)[ =]?["']?([^\s"']+)/;

export function runsKubectl(script: Value | undefined): boolean {
  return typeof script === "string" && /\b(kubectl|oc) /.test(script);
}

/** Finds `kubectl patch configmap state`, and a manifest that a script pipes to `kubectl apply`. */
export function writtenByScript(script: string, namespace: string | undefined): Write[] {
  if (!runsKubectl(script)) return [];
  const commands = script.replace(/\\\r?\n/g, " ").match(COMMAND) ?? [];
  return [
    ...commands.flatMap((command) => inArguments(command, namespace)),
    ...commands.length > 0 ? inManifests(script, namespace) : [],
  ];
}

/** Reads the `resource` of an Argo template. */
export function writtenByManifest(
  { action, manifest, flags }: Fields,
  namespace: string | undefined,
): Write[] {
  if (action === "get" || action === "delete") return [];
  return [
    ...inManifests(asText(manifest) ?? "", namespace),
    ...inArguments(asList(flags).join(" "), namespace),
  ];
}

function inArguments(text: string, namespace: string | undefined): Write[] {
  const name = ARGUMENT.exec(text)?.[1];
  return name ? [{ name, namespace: literal(NAMESPACE_FLAG.exec(text)?.[1] ?? namespace) }] : [];
}

/** The text is not parsed, as it need not be YAML until its variables are filled in. */
function inManifests(text: string, namespace: string | undefined): Write[] {
  return text.split(/^ *---|<<-?/m).flatMap((document) => {
    if (!/\bkind"?: *["']?ConfigMap\b/.test(document)) return [];
    const metadata = document.slice(document.search(/\bmetadata"?:/));
    const field = (key: string) =>
      new RegExp(`[\\s{,]"?${key}"?: *["']?([^\\s"',}]+)`).exec(metadata)?.[1];
    const name = field("name");
    return name ? { name, namespace: literal(field("namespace") ?? namespace) } : [];
  });
}

/** A namespace that comes from a variable can be any. */
function literal(namespace: string | undefined): string | undefined {
  return /^[a-z\d-]+$/.test(namespace ?? "") ? namespace : undefined;
}
