// What the input shows of ConfigMaps that change in the cluster.
import { asFields, asList, asText, type Fields, findEntries, getIn } from "../../../../data/mod.ts";
import {
  ARGO,
  CONFIG_MAP,
  getPodSpec,
  isKind,
  type Resource,
  workloadsIn,
} from "../../../../kube/mod.ts";
import { findTargets } from "../references/targets.ts";
import { type Write, writtenByManifest, writtenByScript } from "./scripts.ts";

/** Returns a function that finds the writes of `resources` to one ConfigMap. */
export function writeFinder(
  resources: readonly Resource[],
  defaultNamespace: string | undefined,
): (configMap: Resource) => Write[] {
  const writes = [
    ...resources.flatMap(findWrites),
    ...workloadsIn(resources).flatMap((workload) => {
      const { initContainers, containers } = getPodSpec(workload);
      return [...asList(initContainers), ...asList(containers)]
        .flatMap((container) => byContainer(asFields(container), workload.resource));
    }),
  ];
  const byName = Map.groupBy(writes, ({ name }) => name);
  return ({ name, formerNames, namespace = defaultNamespace, object }) =>
    [undefined, name, ...formerNames].flatMap((name) => byName.get(name) ?? []).filter((write) =>
      (namespace === undefined || (write.namespace ?? namespace) === namespace) &&
      (write.key === undefined || getIn(object, ["data", write.key]) !== undefined)
    );
}

function findWrites(resource: Resource): Write[] {
  const { group, kind, apiVersion, object, namespace } = resource;
  if (group === "rbac.authorization.k8s.io") return byRole(resource);
  if (apiVersion === ARGO) {
    return kind.startsWith("Application") ? byApplication(resource) : byArgo(resource);
  }
  if (!isKind(resource, CONFIG_MAP)) return [];
  // Steps and Jobs often keep their scripts in one.
  return Object.values(asFields(object.data))
    .flatMap((text) => writtenByScript(asText(text) ?? "", namespace));
}

const WRITE_VERBS = ["*", "create", "patch", "update"];

/** Only a rule that names a ConfigMap says anything about it. */
function byRole({ kind, namespace, object }: Resource): Write[] {
  return asList(object.rules).map(asFields).flatMap(({ resources, resourceNames, verbs }) => {
    if (!resourceNames) return [];
    const isWriter = asList(resources).some((each) => each === "configmaps" || each === "*") &&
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

const ARGO_KEYS = new Set(["memoize", "persistence", "resource", "script", "container"]);

function byArgo(writer: Resource): Write[] {
  return findEntries(writer.object.spec, ARGO_KEYS, ["spec"]).flatMap(({ key, value, path }) => {
    if (key === "resource") return writtenByManifest(asFields(value), writer.namespace);
    if (key === "script" || key === "container") return byContainer(asFields(value), writer);
    return findTargets(writer, path).filter(({ isWritten }) => isWritten)
      .map(({ name, namespace }): Write => ({ name, namespace, isByArgo: true }));
  });
}

function byContainer({ image, command, args, source }: Fields, { namespace }: Resource): Write[] {
  if (!command && !args && !source) return [];
  // An image of kubectl needs no command.
  const program = !command && asText(image)?.includes("kubectl") ? ["kubectl"] : asList(command);
  return writtenByScript([...program, ...asList(args), source ?? ""].join(" "), namespace);
}
