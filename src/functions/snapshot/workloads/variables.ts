// Checksums as environment variables. OpenKruise can patch an annotation onto pods that go on
// running, but replaces them for a changed variable.
import {
  asFields,
  asList,
  type Fields,
  getIn,
  nonEmpty,
  type Path,
  setIn,
} from "../../../data/mod.ts";
import { podTemplatePaths, type Resource } from "../../../kube/mod.ts";

function containerPaths(workload: Resource): Path[] {
  return podTemplatePaths(workload).flatMap((template) => {
    const path = [...template, "spec", "containers"];
    return asList(getIn(workload.object, path)).map((_, i) => [...path, i]);
  });
}

function variablesAt(object: Fields, container: Path): readonly Fields[] {
  return asList(getIn(object, [...container, "env"])).map(asFields);
}

/** Returns the workload's object, with `variables` added to its first container. */
export function withVariables(workload: Resource, variables: readonly Fields[]): Fields {
  const { object } = workload;
  const [first] = containerPaths(workload);
  if (!first) return object;
  return setIn(object, [...first, "env"], [...variablesAt(object, first), ...variables]);
}

/** Returns the workload's object, with no variable of these names. */
export function withoutVariables(workload: Resource, names: readonly string[]): Fields {
  return containerPaths(workload).reduce((object, path) => {
    const variables = variablesAt(object, path);
    const others = variables.filter(({ name }) => !names.some((ours) => ours === name));
    if (others.length === variables.length) return object;
    return setIn(object, path, { ...asFields(getIn(object, path)), env: nonEmpty(others) });
  }, workload.object);
}

/** Returns where the workload has the value of a variable. */
export function variablePaths(workload: Resource, name: string): Path[] {
  return containerPaths(workload).flatMap((path) => {
    const i = variablesAt(workload.object, path).findIndex((variable) => variable.name === name);
    return i < 0 ? [] : [[...path, "env", i, "value"]];
  });
}
