// The part of the engine's Context that is promised to functions outside precast.
import * as z from "zod/mini";
import {
  asFields,
  filterFields,
  InputError,
  isFields,
  isList,
  own,
  type Path,
  typeName,
} from "../data/mod.ts";
import type { Context as WholeContext, Severity } from "../engine/mod.ts";
import type { Resource } from "../kube/mod.ts";
import { type KubeObject, toKubeObject, toValue, type Value } from "./objects.ts";

/**
 * What a function of your own may read and do. Its methods can be destructured, and each `object`
 * or `source` that they take is one of `objects`.
 *
 * ```ts
 * import type { Context } from "precast";
 *
 * function requireNamespaces({ objects, error }: Context): void {
 *   for (const object of objects.filter(({ kind }) => kind === "Deployment")) {
 *     if (!object.metadata.namespace) error(object, "is required", ["metadata", "namespace"]);
 *   }
 * }
 * ```
 */
export interface Context<Settings = unknown> {
  /** The objects as they stood when the function began. They are frozen: use `set`. */
  readonly objects: readonly KubeObject[];
  /** The settings, checked and with their defaults. */
  readonly settings: Settings;
  /** The namespace to assume for an object that has none, if the settings give one. */
  readonly defaultNamespace: string | undefined;

  /** Adds an object that belongs to `source`: a later render replaces it, or removes it. */
  generate(object: object, source: KubeObject): void;
  /** Sets one field, or with `undefined` removes it. The rest of the object keeps its text. */
  set(object: KubeObject, path: readonly (string | number)[], value: unknown): void;
  /** Marks an object local-config, so that it is not applied. A later render decides afresh. */
  consume(source: KubeObject): void;
  /** Checks the object, or its field at `path`. On a fault it reports errors and returns undefined. */
  parse<T>(
    object: KubeObject,
    schema: z.core.$ZodType<T>,
    path?: readonly (string | number)[],
  ): T | undefined;

  /** Fails the run once the function has ended. With no object, `path` is in the settings. */
  error(object: KubeObject | undefined, message: string, path?: readonly (string | number)[]): void;
  /** Reports something that the user should look at. */
  warn(object: KubeObject | undefined, message: string, path?: readonly (string | number)[]): void;
  /** Reports something that the user may want to know. */
  info(object: KubeObject | undefined, message: string, path?: readonly (string | number)[]): void;
}

export function narrowed<Settings>(whole: WholeContext<Settings>): Context<Settings> {
  // Frozen, since an assignment to a copy would otherwise be lost without a word.
  const resources = new Map(whole.resources.map((each) => [frozen(toKubeObject(each)), each]));
  const toResource = (object: KubeObject): Resource => {
    const resource = resources.get(object);
    if (!resource) throw new TypeError("expected one of the context's objects, not a copy of one");
    return resource;
  };
  const attempt = (object: KubeObject, work: (resource: Resource) => void) => {
    const resource = toResource(object);
    whole.attempt(resource, () => work(resource));
  };
  const reporter = (severity: Severity): Context["error"] => (object, message, path = []) =>
    whole.report([{ severity, message, path }], object && toResource(object));

  return {
    objects: [...resources.keys()],
    settings: whole.settings,
    defaultNamespace: whole.defaultNamespace,
    generate: (object, source) =>
      attempt(source, (resource) => whole.generate(asFields(toValue(object)), resource)),
    set: (object, path, data) =>
      attempt(object, (resource) => {
        const value = data === undefined ? undefined : toValue(data, path);
        whole.edit(resource, (fields) => asFields(assigned(fields, path, 0, value)));
      }),
    consume: (source) => whole.consume(toResource(source)),
    // `lazy` lets a schema of either flavour of zod through.
    parse: (object, schema, path) => whole.parse(toResource(object), z.lazy(() => schema), path),
    error: reporter("error"),
    warn: reporter("warning"),
    info: reporter("info"),
  };
}

function frozen<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** Unlike `setIn`, this fails rather than overwrite a value of another type on the way. */
function assigned(
  old: Value | undefined,
  path: Path,
  depth: number,
  value: Value | undefined,
): Value | undefined {
  const step = path[depth];
  if (step === undefined) return value;
  if ((old ?? value) === undefined) return old;
  const holder = old ?? (typeof step === "number" ? [] : {});
  const fault = (message: string) => new InputError(message, path.slice(0, depth));

  if (typeof step === "string") {
    if (!isFields(holder)) throw fault(`must be a map, not ${typeName(holder)}`);
    const child = assigned(own(holder, step), path, depth + 1, value);
    return filterFields({ ...holder, [step]: child }, (_, kept) => kept !== undefined);
  }
  if (!isList(holder)) throw fault(`must be a list, not ${typeName(holder)}`);
  if (!(step in holder) && step !== holder.length) throw fault(`has no entry ${step}`);
  const child = assigned(holder[step], path, depth + 1, value);
  return holder.toSpliced(step, 1, ...child === undefined ? [] : [child]);
}
