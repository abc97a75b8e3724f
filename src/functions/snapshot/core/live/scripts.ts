// The ConfigMaps that a step writes to, as far as its text names them.
import { asFields, asList, asText, type Fields, type Value } from "../../../../data/mod.ts";
import { CONFIG_MAP } from "../../../../kube/mod.ts";

/** A sign that something writes to a ConfigMap. */
export interface Write {
  /** Undefined for any name. A script may have a variable here. */
  readonly name: string | undefined;
  /** Undefined for any namespace. */
  readonly namespace: string | undefined;
  /** Set if only this key is written. */
  readonly key?: string;
  /** Whether Argo keeps its own state there. */
  readonly isByArgo?: boolean;
}

/** Matches a command with one of `verbs`, to the end of its line or of its part of a pipeline. */
const command = (verbs: string): RegExp =>
  new RegExp(`\\b(?:kubectl|oc) (?:[^\\n;|&]{0,200} )?(?:${verbs}) [^\\n;|&]*`, "g");

const WRITE = command("apply|create|edit|patch|replace|set data");
const GET = command("get");
const FROM_STDIN = / (?:-f|--filename)[ =]?-(?:\s|$)/;

/** A name, or a variable of a shell, of Kubernetes or of Argo. */
const NAME = String.raw`(\{\{[^{}]*\}\}|\$[{(]?\w+[})]?|[a-z\d][a-z\d.-]*)`;
const FLAG = String
  .raw`(?:-[nop]|--(?:namespace|output|patch|type|from-[a-z-]+)) +(?:'[^']*'|[^\s'-]\S*)|-\S+`;

const ARGUMENT = new RegExp(
  `(?:^| )(?:cm|configmaps?)(?:/| +(?:(?:${FLAG}) +){0,9})["']?${NAME}`,
  "i",
);
const NAMESPACE_FLAG = / (?:-n|--namespace)[ =]?["']?([^\s"']+)/;

/** A request to the API server, and a call of its Python client. */
const METHOD = /(?:-X|--request)[ =]?["']?(?:PATCH|PUT)\b/;
const API_PATH = new RegExp(`/configmaps/${NAME}`);
const CLIENT_CALL = /(?:patch|replace)_namespaced_config_map\(\s*(?:name *= *)?["']([a-z\d.-]+)/g;

/** A quick test, which most texts fail. */
export function mayWrite(script: Value | undefined): boolean {
  return typeof script === "string" &&
    /\b(kubectl|oc) |\/configmaps\/|_namespaced_config_map\(/.test(script);
}

/** Finds `kubectl patch configmap state`, a manifest that is piped to `kubectl apply`, and the like. */
export function writtenByScript(script: string, namespace: string | undefined): Write[] {
  if (!mayWrite(script)) return [];
  const statements = script.replace(/\\\r?\n/g, " ").replace(/\|\s*\n/g, "| ").split(/\n|&&/);
  return [
    ...statements.flatMap((statement) => inStatement(statement, namespace)),
    ...statements.some((each) => each.match(WRITE)) ? inManifests(script, namespace) : [],
    ...script.matchAll(CLIENT_CALL).map(([, name]) => ({ name, namespace: undefined })),
  ];
}

function inStatement(statement: string, namespace: string | undefined): Write[] {
  const writes = statement.match(WRITE) ?? [];
  const writeBack = writes.find((write) => FROM_STDIN.test(write));
  const fetched = writeBack ? statement.match(GET) ?? [] : [];
  const requested = METHOD.test(statement) ? API_PATH.exec(statement)?.[1] : undefined;
  return [
    ...writes.flatMap((write) => inArguments(write, namespace)),
    // What is fetched and piped back goes where the write says, if that names a namespace.
    ...fetched.flatMap((get) => inArguments(`${writeBack} ${get}`, namespace)),
    ...requested ? [{ name: requested, namespace: undefined }] : [],
  ];
}

/** Reads the `resource` of an Argo template, or of a Sensor's trigger, which is the object itself. */
export function writtenByManifest(
  { action, manifest, flags, kind, metadata }: Fields,
  namespace: string | undefined,
): Write[] {
  if (action === "get" || action === "delete") return [];
  const { name, namespace: own } = asFields(metadata);
  return [
    ...kind === CONFIG_MAP.kind && name
      ? [{ name: asText(name), namespace: literal(asText(own) ?? namespace) }]
      : [],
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
    // In a block, the indentation tells its own name from that of a label or an owner.
    const lead = /^metadata: *\r?(\n +)/.exec(metadata)?.[1] ?? '[\\s{,]"?';
    const field = (key: string) => new RegExp(`${lead}${key}"?: *["']?${NAME}`).exec(metadata)?.[1];
    const name = field("name");
    return name ? { name, namespace: literal(field("namespace") ?? namespace) } : [];
  });
}

/** A namespace that comes from a variable can be any. */
function literal(namespace: string | undefined): string | undefined {
  return /^[a-z\d-]+$/.test(namespace ?? "") ? namespace : undefined;
}
