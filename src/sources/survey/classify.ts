// Tells what a file is that no kustomization or chart reads.
import { asFields, asList, asText, isList, LIMITS, orElse, type Value } from "../../data/mod.ts";
import { decodeText, type FileSystem } from "../../io/mod.ts";
import { readDocument, splitFile } from "../../yaml/mod.ts";
import { MANIFEST } from "../files/walk.ts";

/** An `input` could hold or feed a manifest, by way of a tool that precast does not run. */
export type FileRole = "manifest" | "input" | "unrelated";

/** The languages in which people write manifests. */
const PROGRAM = /\.(jsonnet|libsonnet|cue|k|pkl|dhall|star)$|(?<!\.md)\.gotmpl$|^jsonnetfile\b/i;
const TEMPLATE = /\.(j2|jinja2?|tpl|tmpl|template|tftpl|erb|in|envsubst)$/i;
const TERRAFORM = /\.(tf|tofu)$/;
const TERRAFORM_RESOURCE = /^resource\s+"(kubernetes_|kubectl_|helm_|kustomization_|argocd_)/m;
const ENCRYPTED = /\.ya?ml\.(age|asc|enc|gpg|sops)$/i;
const CHART_ARCHIVE = /(^|\/)charts\/[^/]+\.tgz$/;

/** Lines that Go's templates, Jinja or ytt replace. */
const DIRECTIVE = /^[ \t]*\{[{%]/m;
const YTT = /^#@|: #@ /m;

/** Settings of Helm, Helmfile, Argo CD and Flux, wherever they lie. */
const VALUES = /values|^helmfile|^\.argocd-source|^\.flux\./i;
const VALUES_PATH = /(^|\/)(helm-)?values\/.*\.ya?ml$/;
/** Most JSON is an application's own, but an ApplicationSet may read these. */
const JSON_PARAMETERS = /^(config|cluster|env|param|app)\w*\.json$/i;

const OTHER_TOOLS_PATH = new RegExp(
  String.raw`(^|/)(\.[^/]+|ansible|group_vars|host_vars|i18n|locales|talos)(/|$)|(^|/)(` +
    "_config|action|artifacthub|azure-pipelines|bitbucket-pipelines|buf|buildspec|catalog-info|cloudbuild|codecov|" +
    "(docker-)?compose|cr|crowdin|ct|dependabot|devspace|galaxy|goreleaser|lefthook|lintconf|mkdocs|" +
    "openapi|pnpm|pubspec|renovate|security-insights|swagger|talconfig|talenv|talsecret|taskfile" +
    String.raw`)([.-][^/]*)?\.ya?ml$`,
  "i",
);
/** Talos's machine configuration, API descriptions, Ansible's plays and linters' rules. */
const OTHER_TOOLS_TEXT =
  /^(machine:|(apiV|v)ersion: v1alpha1$|openapi:|swagger:|[- ] hosts:.*\n[^]*^ {2}(tasks|roles):|linters:|extends:)/m;

/** These have a `kind` and `metadata`, and no cluster serves them. */
const OTHER_TOOLS_GROUP =
  /^(skaffold|backstage\.io|chainsaw\.kyverno\.io|k3d\.io|eksctl\.io|kuttl\.dev)\//;
/** An object of these groups that has no `metadata` is a mistake, and not some tool's settings. */
const CORE_GROUP = /^(v1$|apps\/|batch\/|rbac\.)/;

/** `place` is the way to the file from the directory that the user named. */
export function classifyFile(fs: FileSystem, path: string, place: string): FileRole {
  const name = place.slice(place.lastIndexOf("/") + 1);
  if (name === "Kptfile") return "manifest";
  if (PROGRAM.test(name) || ENCRYPTED.test(name) || CHART_ARCHIVE.test(place)) return "input";
  if (![MANIFEST, TEMPLATE, TERRAFORM].some((pattern) => pattern.test(name))) return "unrelated";

  const text = readText(fs, path);
  if (text === undefined) {
    // The render will say what is wrong with it.
    return OTHER_TOOLS_PATH.test(place)
      ? "unrelated"
      : /\.ya?ml$/i.test(name)
      ? "manifest"
      : "input";
  }
  if (TERRAFORM.test(name)) return TERRAFORM_RESOURCE.test(text) ? "input" : "unrelated";
  const isTemplate = TEMPLATE.test(name) || YTT.test(text);
  if (!isTemplate && holdsObjects(text)) return "manifest";
  if (VALUES.test(name) || (/^kind:/m.test(text) && /^metadata:/m.test(text) && !isForTool(text))) {
    return "input";
  }
  if (VALUES_PATH.test(place)) return "input";
  if (OTHER_TOOLS_PATH.test(place) || OTHER_TOOLS_TEXT.test(text)) return "unrelated";
  const isToolSettings = !isTemplate && /^apiVersion:/m.test(text) && /^kind:/m.test(text);
  const isYaml = /\.ya?ml(\.|$)/i.test(name) && /^\s*[^\s#-]|^- /m.test(text);
  return (isYaml && !isToolSettings) || JSON_PARAMETERS.test(name) ? "input" : "unrelated";
}

/** Returns the text of a file if it lists values files, as an Application or a HelmRelease does. */
export function readValuesUser(fs: FileSystem, path: string): string | undefined {
  const text = readText(fs, path);
  return /\bvalues?Files\b/.test(text ?? "") ? text : undefined;
}

/** Undefined for what cannot be read. What is not valid text is left for the render to refuse. */
function readText(fs: FileSystem, path: string): string | undefined {
  try {
    if (fs.stat(path).size > LIMITS.inputBytes) return undefined;
    const bytes = fs.readFile(path);
    return orElse(() => decodeText(bytes), () => new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}

function isForTool(text: string): boolean {
  return OTHER_TOOLS_GROUP.test(/^apiVersion: *["']?(.*)/m.exec(text)?.[1] ?? "");
}

/** A manifest with a mistake in it counts, so that the mistake is reported. A template does not. */
function holdsObjects(text: string): boolean {
  if (!/apiVersion|kind/i.test(text) || isForTool(text)) return false;
  const hasHeader = /^(apiVersion|kind):/m.test(text) && /^metadata:/m.test(text);
  if (hasHeader && !DIRECTIVE.test(text)) return true;
  return orElse(
    () => splitFile(text).some((document) => isObject(readDocument(document.text).value)),
    () => !DIRECTIVE.test(text) && /^(apiVersion|kind):|^\s*\{?\s*"apiVersion"\s*:/m.test(text),
  );
}

function isObject(value: Value): boolean {
  if (isList(value)) return value.some(isObject);
  const { apiVersion, kind, metadata, spec, items } = asFields(value);
  if (metadata !== undefined) return apiVersion !== undefined || kind !== undefined;
  return kind !== undefined && (spec !== undefined || asList(items).length > 0 ||
    (CORE_GROUP.test(asText(apiVersion) ?? "") && kind !== "Config"));
}
