// The Context that a function is given, over the working set of a pass.
import { getIn, LimitError, LIMITS, orElse } from "../data/mod.ts";
import {
  displayName,
  getAnnotation,
  LOCAL_CONFIG,
  ObjectIndex,
  objectRef,
  type Resource,
  validate,
} from "../kube/mod.ts";
import type { Context, Exec } from "./function.ts";
import { type Item, itemSubject } from "./item.ts";
import { consumed, describeClash, isSameOutput, makeOutput, type Owner } from "./ownership.ts";
import { isEditedBy } from "./records.ts";
import { error, info, type Result, toResult, warning } from "./results.ts";
import type { Stage } from "./settings.ts";
import type { WorkingSet } from "./working-set.ts";

/**
 * How much of the user's package the input holds.
 *
 * - `full`: a whole kpt package, so a source that is absent was deleted.
 * - `list`: any other input. It may be rendered output, which has lost its local-config sources.
 * - `selection`: part of a package, as a kpt selector or one directory of it yields. Any object may
 *   have been left out.
 */
export type View = "full" | "list" | "selection";

/** What all the stages of a pass share. */
export interface PassState {
  readonly workingSet: WorkingSet;
  readonly view: View;
  readonly root: string | undefined;
  readonly exec: Exec | undefined;
  readonly isReadOnly: (item: Item, stage: Stage) => boolean;
}

export interface EngineContext extends Context {
  readonly resources: readonly Item[];
  readonly irreplaceable: readonly Item[];
}

/** What the function reports is added to `results`. */
export function createContext(
  state: PassState,
  stage: Stage,
  discarded: readonly Item[],
  results: Result[],
): EngineContext {
  const { workingSet, view } = state;
  const { items } = workingSet;
  const owner: Owner = { fn: stage.fn.name, root: state.root };
  const isReadOnly = (item: Item) => state.isReadOnly(item, stage);
  const [resources, readOnly]: [Item[], Item[]] = [[], []];
  for (const item of items) (isReadOnly(item) ? readOnly : resources).push(item);
  const index = new ObjectIndex(items, stage.defaultNamespace);

  const writable = (resource: Resource): Item => {
    const item = workingSet.getItem(resource);
    if (isReadOnly(item)) throw new TypeError(`${displayName(item)} is read-only`);
    return item;
  };

  const context: EngineContext = {
    settings: stage.settings,
    settingsDir: stage.settingsDir,
    defaultNamespace: stage.defaultNamespace,
    appliedBy: stage.appliedBy,
    resources,
    readOnly: new Set(readOnly),
    visible: readOnly.length > 0 ? [...readOnly, ...resources] : resources,
    index,
    discarded,
    irreplaceable: view === "full"
      ? []
      : discarded.filter((output) => isEditedBy(output, stage.laterFunctions)),
    exec: state.exec,

    mayLack: (sort) => view === "selection" || (view === "list" && sort === "local-config"),
    find: (kind, namespace, name) => index.get(objectRef(kind, namespace, name)),

    generate(object, resource, { replaces } = {}) {
      if (workingSet.generated.size >= LIMITS.generatedObjects) {
        const message =
          `more than ${LIMITS.generatedObjects} objects would be generated, which is the limit`;
        context.error(resource, message);
        throw new LimitError(message);
      }
      const source = workingSet.getItem(resource);
      const output = makeOutput(object, source, owner);
      const existing = replaces ? workingSet.getItem(replaces) : index.get(output);
      if (existing && isReadOnly(existing)) {
        if (existing === replaces || isSameOutput(output, existing)) return existing;
        context.error(
          source,
          `cannot generate ${
            displayName(output)
          }: a subpackage has another one, in ${existing.file}`,
        );
        return existing;
      }
      const rival = existing && workingSet.generated.has(existing) ? existing.source : undefined;
      const clash = existing && !replaces && describeClash(output, existing, rival, owner);
      if (clash) context.error(source, clash);
      else if (existing) workingSet.remove(existing);
      workingSet.add(output);
      index.add(output);
      return output;
    },

    restore(resource) {
      const item = workingSet.getItem(resource);
      if (index.get(item)) return;
      workingSet.restore(item);
      index.add(item);
    },

    edit(resource, change) {
      const item = writable(resource);
      const object = change(item.object);
      if (object !== item.object && workingSet.update(item, object)) index.add(item);
    },

    consume(resource) {
      const item = writable(resource);
      if ((getAnnotation(item.object, LOCAL_CONFIG) ?? null) !== null) return;
      workingSet.update(item, consumed(item, owner));
    },

    parse: (resource, schema, path = []) =>
      context.parseValue(resource, schema, getIn(resource.object, path) ?? null, path),

    parseValue(resource, schema, value, path) {
      const checked = validate(schema, value, path);
      if (checked.ok) return checked.value;
      for (const fault of checked.faults) context.error(resource, fault.message, fault.path);
      return undefined;
    },

    attempt: (resource, work) =>
      orElse(work, (fault) => {
        if (fault instanceof LimitError) throw fault;
        context.error(resource, fault.message, fault.path);
        return undefined;
      }),

    report(findings, about) {
      for (const finding of findings) {
        const { resource = about, path } = finding;
        const subject = resource
          ? itemSubject(workingSet.getItem(resource), path)
          : stage.settingSubject(path);
        results.push(toResult(finding, subject));
      }
    },

    error: (resource, message, path) => context.report([error(message, path)], resource),
    warn: (resource, code, message, path) =>
      context.report([warning(code, message, path)], resource),
    info: (resource, message, path) => context.report([info(message, path)], resource),
  };
  return context;
}
