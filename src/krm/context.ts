// The Context that a function is given, over the ledger of the run.
import { InputError, LimitError } from "../data/error.ts";
import { LIMITS } from "../data/limits.ts";
import { getIn, type Path } from "../data/path.ts";
import { annotationOf, groupOf, LOCAL_CONFIG } from "../kube/object.ts";
import { validate } from "../kube/validate.ts";
import { PRECAST, type Stage } from "./config.ts";
import type { Context, Exec, View } from "./function.ts";
import { IdentityIndex } from "./identities.ts";
import { type Item, subjectOf } from "./item.ts";
import type { Ledger } from "./ledger.ts";
import { clashOf, consumed, isSameOutput, outputOf, type Owner } from "./ownership.ts";
import { type Resource, titleOf } from "./resource.ts";
import { type Result, resultOf, type Severity } from "./result.ts";

/** What all the stages of a run share. */
export interface Run {
  readonly ledger: Ledger;
  readonly view: View;
  readonly root: string | undefined;
  readonly exec: Exec | undefined;
  readonly isReadOnly: (item: Item, stage: Stage) => boolean;
}

/** What the function reports is added to `results`. */
export function createContext(
  run: Run,
  stage: Stage,
  withdrawn: readonly Item[],
  results: Result[],
): Context {
  const { ledger } = run;
  const { items } = ledger;
  const owner: Owner = { fn: stage.fn.name, root: run.root };
  const isReadOnly = (item: Item) => run.isReadOnly(item, stage);
  const index = new IdentityIndex(items, stage.defaultNamespace);

  const reporter =
    (severity: Severity) => (resource: Resource | undefined, message: string, path: Path = []) => {
      const subject = resource ? subjectOf(ledger.itemOf(resource), path) : stage.subjectOf(path);
      results.push(resultOf(severity, message, subject));
    };
  const writable = (resource: Resource): Item => {
    const item = ledger.itemOf(resource);
    if (isReadOnly(item)) throw new TypeError(`${titleOf(item)} is read-only`);
    return item;
  };

  const context: Context = {
    settings: stage.settings,
    defaultNamespace: stage.defaultNamespace,
    view: run.view,
    resources: items.filter((item) => !isReadOnly(item)),
    readOnly: items.filter(isReadOnly),
    withdrawn,
    exec: run.exec,

    find: ({ apiVersion, kind }, namespace, name) =>
      index.find({ group: groupOf(apiVersion), kind, namespace, name }),

    generate(object, resource, { replaces } = {}) {
      if (ledger.generatedCount >= LIMITS.generatedObjects) {
        const message =
          `more than ${LIMITS.generatedObjects} objects would be generated, which is the limit`;
        context.error(resource, message);
        throw new LimitError(message);
      }
      const source = ledger.itemOf(resource);
      const output = outputOf(object, source, owner);
      const rival = replaces ? ledger.itemOf(replaces) : index.find(output);
      if (rival && isReadOnly(rival)) {
        if (rival === replaces || isSameOutput(output, rival)) return rival;
        context.error(
          source,
          `cannot generate ${titleOf(output)}: a subpackage has another one, in ${rival.file}`,
        );
        return rival;
      }
      const clash = rival && !replaces ? clashOf(output, rival, ledger, owner) : undefined;
      if (clash) context.error(source, clash);
      else if (rival) ledger.remove(rival);
      ledger.add(output, source);
      index.add(output);
      return output;
    },

    reinstate(resource) {
      const item = ledger.itemOf(resource);
      if (index.find(item)) return;
      ledger.restore(item);
      index.add(item);
    },

    edit(resource, change) {
      const item = writable(resource);
      const object = change(item.object);
      if (object !== item.object && ledger.update(item, object)) index.add(item);
    },

    consume(resource) {
      const item = writable(resource);
      if ((annotationOf(item.object, LOCAL_CONFIG) ?? null) !== null) return;
      ledger.update(item, consumed(item, owner));
      if (stage.isNamed || item.apiVersion === PRECAST.apiVersion) return;
      context.warn(
        item,
        `the ${owner.fn} function takes this out of what is applied, so GitOps will prune a live one; ` +
          `in the settings, list the functions you want under "functions"`,
      );
    },

    parse: (resource, schema, path = []) =>
      context.parseValue(resource, schema, getIn(resource.object, path) ?? null, path),

    parseValue(resource, schema, value, path) {
      const checked = validate(schema, value, path);
      if (checked.ok) return checked.value;
      for (const fault of checked.faults) context.error(resource, fault.message, fault.path);
      return undefined;
    },

    attempt(resource, work) {
      try {
        return work();
      } catch (error) {
        if (!(error instanceof InputError) || error instanceof LimitError) throw error;
        context.error(resource, error.message, error.path);
        return undefined;
      }
    },

    error: reporter("error"),
    warn: reporter("warning"),
    info: reporter("info"),
  };
  return context;
}
