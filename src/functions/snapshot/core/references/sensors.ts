// The triggers of an Argo Events Sensor: what each one creates, and what its event can change.
import { asFields, asList, asText, getIn, type Path } from "../../../../data/mod.ts";
import {
  isKind,
  objectRef,
  type Reference,
  type Resource,
  WORKFLOW_TEMPLATE,
} from "../../../../kube/mod.ts";
import { REFERRERS, SENSOR } from "../kinds.ts";

export interface Trigger {
  /** Where its object stands in the Sensor. */
  readonly path: Path;
  /** Its object's, if that has one. */
  readonly namespace: string | undefined;
  /** Whether the namespace or the template is chosen only when it fires. */
  readonly isParameterised: boolean;
  /** The fields of its object that an event sets. */
  readonly destinations: readonly (readonly string[])[];
}

const IN_TRIGGER = /^spec,triggers,\d+,template,(argoWorkflow|k8s),source,(resource|inline),/;

/** The trigger that holds the field at `path` in a referrer that it creates, if there is one. */
export function triggerAround(sensor: Resource, path: Path): Trigger | undefined {
  if (!isKind(sensor, SENSOR) || !IN_TRIGGER.test(path.join())) return undefined;
  const objectPath = path.slice(0, 7);
  const kind = getIn(sensor.object, [...objectPath, "kind"]);
  const isReferrer = path[7] === "spec" && REFERRERS.some((referrer) => referrer.kind === kind);
  return isReferrer ? readTrigger(sensor, objectPath) : undefined;
}

/** The templates that `submit-from` triggers start, each with the place of its name. */
export function submittedTemplates(sensor: Resource): Reference[] {
  if (!isKind(sensor, SENSOR)) return [];
  return asList(getIn(sensor.object, ["spec", "triggers"])).flatMap((_, i) => {
    const action = ["spec", "triggers", i, "template", "argoWorkflow"];
    if (getIn(sensor.object, [...action, "operation"]) !== "submit-from") return [];
    return ["resource", "inline"].flatMap((form) => {
      const { path, namespace = sensor.namespace } = readTrigger(sensor, [
        ...action,
        "source",
        form,
      ]);
      const { kind, metadata } = asFields(getIn(sensor.object, path));
      const name = asText(asFields(metadata).name);
      if (!name || asText(kind)?.toLowerCase() !== "workflowtemplate") return [];
      const target = objectRef(WORKFLOW_TEMPLATE, namespace, name);
      return { ...target, path: [...path, "metadata", "name"], isInText: false };
    });
  });
}

/** Whether an event sets the field at `path` of the Sensor, or a field that holds it. */
export function isSetByEvent(trigger: Trigger, path: Path): boolean {
  return trigger.destinations.some((dest) => startsWith(path.slice(trigger.path.length), dest));
}

function readTrigger({ object }: Resource, path: Path): Trigger {
  const destinationsAt = (holder: Path) =>
    asList(getIn(object, [...holder, "parameters"])).flatMap((parameter) => {
      const dest = asText(asFields(parameter).dest);
      return dest ? [dest.split(".")] : [];
    });
  // The trigger's own parameters start at its `template`, and those beside `source` at the object.
  const [action, toObject] = [path.slice(0, 5), path.slice(4)];
  const destinations = [
    ...destinationsAt(path.slice(0, 3))
      .filter((dest) => startsWith(toObject, dest.slice(0, toObject.length)))
      .map((dest) => dest.slice(toObject.length)),
    ...destinationsAt(action),
  ];
  // `args` go to the argo command, after the namespace that the Sensor gives it.
  const hasNamespaceFlag = asList(getIn(object, [...action, "args"]))
    .some((arg) => /^(-n|--namespace)/.test(asText(arg) ?? ""));
  return {
    path,
    namespace: asText(getIn(object, [...path, "metadata", "namespace"])) || undefined,
    isParameterised: hasNamespaceFlag ||
      destinations.some((dest) =>
        startsWith(["metadata", "namespace"], dest) || dest.includes("templateRef") ||
        dest.includes("workflowTemplateRef")
      ),
    destinations,
  };
}

function startsWith(path: Path, start: readonly string[]): boolean {
  return start.every((step, i) => step === String(path[i]));
}
