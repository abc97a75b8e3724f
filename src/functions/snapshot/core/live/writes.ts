// What the input shows of ConfigMaps that change in the cluster.
import {
  asFields,
  asList,
  asText,
  type Fields,
  findEntries,
  getIn,
  isList,
} from "../../../../data/mod.ts";
import { ARGO, CONFIG_MAP, type Resource } from "../../../../kube/mod.ts";
import { findTargets } from "../references/targets.ts";
import { mayWrite, type Write, writtenByManifest, writtenByScript } from "./scripts.ts";
import { resolveVariables } from "./variables.ts";

/** Returns a function that finds the writes of `resources` to one ConfigMap. */
export function writeFinder(
  resources: readonly Resource[],
  defaultNamespace: string | undefined,
): (configMap: Resource) => Write[] {
  const writes: Write[] = [];
  for (const resource of resources) {
    for (const write of resolveVariables(findWrites(resource), resource.object)) writes.push(write);
  }
  const byName = Map.groupBy(writes, ({ name }) => name);
  return ({ name, formerNames, namespace = defaultNamespace, object }) =>
    [undefined, name, ...formerNames].flatMap((name) => byName.get(name) ?? []).filter((write) =>
      (namespace === undefined || (write.namespace ?? namespace) === namespace) &&
      (write.key === undefined || getIn(object, ["data", write.key]) !== undefined)
    );
}

function findWrites(resource: Resource): readonly Write[] {
  const { kind, apiVersion, object, namespace } = resource;
  if (kind === "Role" || kind === "ClusterRole") return byRole(resource);
  if (kind === "Job" || kind === "CronJob" || kind === "Pod") return byStep(resource);
  if (apiVersion === ARGO) {
    return kind.startsWith("Application") ? byApplication(resource) : byStep(resource);
  }
  // Steps and Jobs often keep their scripts in one.
  const scripts = kind === CONFIG_MAP.kind ? Object.values(asFields(object.data)) : [];
  return scripts.some(mayWrite) ? writtenByScript(scripts.join("\n---\n"), namespace) : [];
}

const WRITE_VERBS = ["*", "create", "patch", "update"];

/** Only a rule that names a ConfigMap says anything about it. */
function byRole({ kind, namespace, object }: Resource): Write[] {
  const rules = asList(object.rules).filter((rule) => asFields(rule).resourceNames);
  if (rules.length === 0) return [];
  return rules.map(asFields).flatMap(({ apiGroups, resources, resourceNames, verbs }) => {
    const isCore = asList(apiGroups).some((group) => group === "" || group === "*");
    const isWriter = asList(resources).some((each) =>
      each === "configmaps" || (each === "*" && isCore)
    ) &&
      WRITE_VERBS.some((verb) => asList(verbs).includes(verb));
    return (isWriter ? asList(resourceNames) : [])
      .map((name) => ({ name: String(name), namespace: kind === "Role" ? namespace : undefined }));
  });
}

/** Argo CD is told to ignore the data of a ConfigMap because something else changes it. */
function byApplication({ kind, object }: Resource): Write[] {
  const spec = getIn(object, kind === "Application" ? ["spec"] : ["spec", "template", "spec"]);
  return asList(asFields(spec).ignoreDifferences).map(asFields).flatMap((rule): Write[] => {
    if (rule.kind !== CONFIG_MAP.kind && rule.kind !== "*") return [];
    const [name, namespace] = [rule.name, rule.namespace].map((each) => asText(each) || undefined);
    if (name !== undefined && rule.managedFieldsManagers) return [{ name, namespace }];
    return [...asList(rule.jsonPointers), ...asList(rule.jqPathExpressions)].flatMap((field) => {
      const match = /^[/.](?:data|binaryData)\b[/.["]*([\w.-]+)?/.exec(asText(field) ?? "");
      // Where the rule names the ConfigMap, the key may be one that Git lacks.
      return match ? { name, namespace, key: name === undefined ? match[1] : undefined } : [];
    });
  });
}

const CONTAINER_KEYS = ["container", "containers", "initContainers", "script", "sidecars"];
const STEP_KEYS = new Set([...CONTAINER_KEYS, "memoize", "persistence", "resource"]);

function byStep(writer: Resource): Write[] {
  return findEntries(writer.object.spec, STEP_KEYS, ["spec"]).flatMap(({ key, value, path }) => {
    if (key === "resource") return writtenByManifest(asFields(value), writer.namespace);
    if (CONTAINER_KEYS.includes(key)) {
      return (isList(value) ? value : [value]).flatMap((each) =>
        byContainer(asFields(each), writer)
      );
    }
    return findTargets(writer, path).filter(({ isWritten }) => isWritten)
      .map(({ name, namespace }): Write => ({ name, namespace, isByArgo: true }));
  });
}

function byContainer({ image, command, args, source }: Fields, { namespace }: Resource): Write[] {
  // An image of kubectl needs no command.
  const program = !command && asText(image)?.includes("kubectl") ? ["kubectl"] : asList(command);
  return writtenByScript([...program, ...asList(args), source ?? ""].join(" "), namespace);
}
