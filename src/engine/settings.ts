// From a functionConfig to the functions that will run, each with its settings.
import * as z from "zod/mini";
import {
  asFields,
  asText,
  type Fields,
  getIn,
  InputError,
  isFields,
  nonEmpty,
  orElse,
  parentDir,
  type Path,
  presentEntries,
  presentKeys,
  resolvePath,
  suggestion,
  typeName,
} from "../data/mod.ts";
import {
  type Applier,
  APPLIERS,
  checkedText,
  CONFIG_MAP,
  described,
  isKind,
  type Kind,
  validate,
  validateDnsLabel,
} from "../kube/mod.ts";
import { writeJson } from "../yaml/mod.ts";
import { setDotted } from "./dotted.ts";
import type { KrmFunction } from "./function.ts";
import { listCodes, validateCode } from "./ignore.ts";
import { type Item, itemSubject } from "./item.ts";
import { errorResult, type Result, type Subject } from "./results.ts";

export const PRECAST: Kind = { apiVersion: "precast.dev/v1alpha1", kind: "Precast" };

/** A dotted key and its text, laid over the config, as `--set` gives one. */
export type Override = readonly [key: string, text: string];

/** All that the user has said about settings. */
export interface SettingsInput {
  /** A Precast or a ConfigMap. */
  readonly config?: Item;
  /** Where on this machine the config's `file` starts from, if not the working directory. */
  readonly baseDir?: string;
  /** The one function to run, whatever the config says. */
  readonly command?: string;
  readonly overrides?: readonly Override[];
  /** The default namespace if the config gives none. */
  readonly namespace?: string;
  /** The applier if the config names none. */
  readonly appliedBy?: Applier;
  /** Set by a host that hides warnings. The settings must then list the functions to run. */
  readonly isUnattended?: boolean;
}

/** One function, with its settings. */
export interface Stage {
  readonly fn: KrmFunction;
  /** Those that come after it in the order, whether or not they run. */
  readonly laterFunctions: readonly KrmFunction[];
  readonly settings: unknown;
  readonly settingsDir: string;
  readonly defaultNamespace: string | undefined;
  readonly appliedBy: Applier | undefined;
  /** Whether the user has named it. Only then does it run. */
  readonly isNamed: boolean;
  /** Whether the user has written any of its settings. */
  readonly isConfigured: boolean;
  /** Where one of its settings stands, for messages. */
  readonly settingSubject: (path: Path) => Subject;
}

const defaultNamespace = described(
  "The namespace assumed for objects that have none. It affects names and selection.",
  z.optional(checkedText((name) => name === "" ? undefined : validateDnsLabel(name))),
);

/** A function of the user's own does without these, as its name or a setting of its own may be one. */
function builtInSettings(functions: readonly KrmFunction[]): z.core.$ZodShape {
  const code = checkedText((text) => validateCode(text, listCodes(functions)));
  return {
    appliedBy: described(
      "The tool that applies the output. precast then writes only that tool's annotations.",
      applier,
    ),
    ignore: described("The codes of the warnings to leave out.", z.optional(z.array(code))),
  };
}

const applier = z.optional(z.enum(APPLIERS));
const words = z.optional(z.array(z.string()));

function isBuiltIn(functions: readonly KrmFunction[]): boolean {
  return !functions.some(({ isCustom }) => isCustom);
}

/** The schema of a Precast's `spec`. */
export function specSchema(functions: readonly KrmFunction[]): z.ZodMiniObject {
  const names = z.array(z.enum(functions.map(({ name }) => name)));
  const sections = functions.map(({ name, summary, settings }) => {
    const section = settings instanceof z.ZodMiniObject
      ? z.safeExtend(settings, { defaultNamespace })
      : settings;
    return [name, described(summary, z.prefault<z.ZodMiniType>(section, {}))];
  });
  return z.strictObject({
    functions: described(
      "The functions that run. Their order is fixed.",
      z.optional(names),
    ),
    defaultNamespace,
    ...isBuiltIn(functions) && builtInSettings(functions),
    ...Object.fromEntries(sections),
  });
}

/** A tree of packages makes thousands of passes with one list of functions. */
const schemas = new WeakMap<readonly KrmFunction[], z.ZodMiniObject>();

/**
 * There are stages only if there are no results. If the user has named no function, not even by an
 * empty list, each has a stage that is not named. `ignored` holds the codes of `ignore`.
 */
export function planStages(
  functions: readonly KrmFunction[],
  input: SettingsInput,
): { stages: Stage[]; results: Result[]; ignored?: readonly string[] } {
  const { config, command, namespace } = input;
  const base = config && isKind(config, PRECAST) ? ["spec"] : [];
  const at = (path: Path): Subject => config ? itemSubject(config, path) : { path };
  const schema = schemas.getOrInsertComputed(functions, specSchema);

  const { spec, faults } = collectSpec(schema, input, base);
  const checked = validate(schema, spec, base);
  if (!checked.ok || faults.length > 0) {
    const all = checked.ok ? faults : [...faults, ...checked.faults];
    return {
      stages: [],
      results: all.map(({ message, path }) => errorResult(message, at(path))),
    };
  }

  const listed = words.parse(checked.value.functions);
  const named = command === undefined ? listed : [command];
  if (named === undefined && input.isUnattended) {
    const message = `is required here; list those you want of ${
      functions.map(({ name }) => name).join(", ")
    }`;
    return { stages: [], results: [errorResult(message, at([...base, "functions"]))] };
  }
  const common = isBuiltIn(functions) ? checked.value : {};
  const appliedBy = applier.parse(common.appliedBy) ?? input.appliedBy;
  const namespaceAt = (...path: string[]) => asText(getIn(spec, [...path, "defaultNamespace"]));
  const stages = functions.filter(({ name }) => named?.includes(name) ?? true).map((fn) => ({
    fn,
    laterFunctions: functions.slice(functions.indexOf(fn) + 1),
    settings: checked.value[fn.name],
    settingsDir: resolvePath(input.baseDir ?? ".", parentDir(config?.file ?? "")),
    defaultNamespace: namespaceAt(fn.name) || namespaceAt() || namespace,
    appliedBy,
    isNamed: named !== undefined,
    isConfigured: nonEmpty(asFields(spec[fn.name])) !== undefined,
    settingSubject: (path: Path) => at([...base, fn.name, ...path]),
  }));
  return { stages, results: [], ignored: words.parse(common.ignore) };
}

function collectSpec(
  schema: z.ZodMiniObject,
  { config, command, overrides = [] }: SettingsInput,
  base: Path,
): { spec: Fields; faults: InputError[] } {
  const faults = config ? shapeFaults(config) : [];
  if (faults.length > 0) return { spec: {}, faults };

  let spec = asFields(config?.object.spec);
  const data = presentEntries(asFields(config?.object.data)).map(([key, value]) =>
    [key, typeof value === "string" ? value : value === null ? "" : writeJson(value)] as const
  );
  // Sorted, so that `step` is set before `step.workload`, in whichever order a host sends them.
  for (const [key, text] of [...data.sort(([a], [b]) => a < b ? -1 : 1), ...overrides]) {
    const [head = ""] = key.split(".");
    const isShort = command !== undefined && !Object.hasOwn(schema.shape, head);
    spec = orElse(
      () => setDotted(spec, schema, isShort ? `${command}.${key}` : key, text),
      (fault) => {
        faults.push(
          new InputError(`cannot read the value: ${fault.message}`, [...base, ...key.split(".")]),
        );
        return spec;
      },
    );
  }
  return { spec, faults };
}

/** A setting in the wrong place must not pass for no setting. */
function shapeFaults(config: Item): InputError[] {
  const kind = [PRECAST, CONFIG_MAP].find((kind) =>
    config.kind === kind.kind && config.apiVersion === kind.apiVersion
  );
  if (!kind) {
    return [
      new InputError(
        `the settings must be a Precast of ${PRECAST.apiVersion} or a ConfigMap of v1`,
      ),
    ];
  }
  const body = kind === PRECAST ? "spec" : "data";
  const known = [
    "apiVersion",
    "kind",
    "metadata",
    body,
    ...kind === CONFIG_MAP ? ["immutable"] : [],
  ];
  const faults = presentKeys(config.object).filter((key) => !known.includes(key)).map((key) =>
    new InputError(`unknown field${suggestion(key, known)}`, [key])
  );
  const settings = config.object[body] ?? {};
  return isFields(settings)
    ? faults
    : [...faults, new InputError(`must be a map, not ${typeName(settings)}`, [body])];
}
