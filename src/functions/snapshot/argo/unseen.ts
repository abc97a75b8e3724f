// Names that stand where they cannot be replaced: in a parameter, or in text that cannot be parsed.
import { asFields, asList, asText, findEntries, getIn, listed } from "../../../data/mod.ts";
import { type Context, type Finding, ignorableError, warning } from "../../../engine/mod.ts";
import {
  ARGO,
  CONFIG_MAP,
  displayName,
  type ObjectIndex,
  type ObjectRef,
  objectRef,
  type Resource,
  WORKFLOW_TEMPLATE,
} from "../../../kube/mod.ts";
import {
  findAllTargets,
  isFrozenWithTemplates,
  isOutput,
  isToConfigMap,
  type Settings,
  type TargetReference,
  type WhyLive,
  withoutPins,
} from "../core/mod.ts";

const PARAMETER = /\{\{ *(?:(?:workflow|inputs)\.parameters\.([\w-]+)|(item)) *\}\}/;

/** Parameters are tried in every combination, and can refer to each other in a circle. */
const MOST_TRIES = 1000;

/** Finds what would have been frozen, had its name stood in a field. */
export class UnseenNames {
  #callers: Map<Resource | undefined, { caller: Resource }[]> | undefined;

  /** `names` has the templates that have snapshots. */
  constructor(
    private readonly context: Context<Settings>,
    private readonly index: ObjectIndex,
    private readonly names: ReadonlyMap<Resource, string>,
    private readonly whyLive: WhyLive,
  ) {}

  /** Warns of each reference whose parameters can have a value that names such an object. */
  inParameters(user: Resource, references: readonly TargetReference[]): Finding[] {
    return references.flatMap((reference) => this.#checkParameter(user, reference));
  }

  /** Returns an error, if `finding` is about text that cannot be read and that names such an object. */
  inText(user: Resource, finding: Finding): Finding | undefined {
    if (finding.code !== "snapshot/patch-kept-as-text") return undefined;
    const text = asText(getIn(user.object, finding.path)) ?? "";
    const [target] = [
      ...text.matchAll(/(configMap|[tT]emplateRef)\w*"?:\W*name"?:\W*([a-z\d.-]+)/g),
    ]
      .flatMap(([, key, name = ""]) =>
        this.#findFrozen(
          objectRef(key === "configMap" ? CONFIG_MAP : WORKFLOW_TEMPLATE, user.namespace, name),
        )
      );
    if (!target) return undefined;
    const message = `is not YAML until its parameters are filled in, so ${displayName(target)} ` +
      "cannot be frozen; write it so that each parameter is a whole value or a whole line";
    return ignorableError("snapshot/patch-kept-as-text", message, finding.path);
  }

  #checkParameter(user: Resource, reference: TargetReference): Finding[] {
    const values = [user, ...this.#findCallers(user)].map(findParameterValues);
    const names = new Set([reference.name]);
    // This loop also visits what it adds.
    for (const name of names) {
      const [match, parameter, item] = PARAMETER.exec(name) ?? [];
      if (!match || names.size > MOST_TRIES || name.length > MOST_TRIES) continue;
      for (const value of values.flatMap((each) => each.get(parameter ?? item) ?? [])) {
        names.add(name.replace(match, () => value));
      }
    }
    const targets = [...names].flatMap((name) => this.#findFrozen({ ...reference, name }));
    if (targets.length === 0) return [];
    const message = `can name ${listed(targets.map(displayName))} through a parameter, so that ` +
      "stays live and a run can see it change; write the name here to have it frozen";
    return [warning("snapshot/name-in-parameter", message, reference.path)];
  }

  #findFrozen(reference: ObjectRef): Resource[] {
    const target = this.index.resolve(reference);
    if (!target) return [];
    const isFrozen = isToConfigMap(target)
      ? isFrozenWithTemplates(target, this.context.settings) && !this.whyLive(target)
      : this.names.has(target);
    return isFrozen ? [target] : [];
  }

  /** What starts or calls a template, and so can give it arguments. */
  #findCallers(template: Resource): Resource[] {
    this.#callers ??= Map.groupBy(
      this.context.visible.filter((each) => each.apiVersion === ARGO && !isOutput(each))
        .flatMap((caller) =>
          findAllTargets({ ...caller, object: withoutPins(caller) })
            .map((reference) => ({ caller, called: this.index.resolve(reference) }))
        ),
      ({ called }) => called,
    );
    return (this.#callers.get(template) ?? []).map(({ caller }) => caller);
  }
}

const VALUE_KEYS = new Set(["parameters", "withItems"]);

/** The values that an object gives each parameter anywhere. Those of its loops are under `item`. */
function findParameterValues({ object }: Resource): Map<string | undefined, string[]> {
  const values = new Map<string | undefined, string[]>();
  for (const { key, value: list } of findEntries(object.spec, VALUE_KEYS, [])) {
    for (const entry of asList(list)) {
      const { name, value, default: fallback, enum: choices } = asFields(entry);
      const isItem = key === "withItems";
      for (const each of isItem ? [entry] : [value, fallback, ...asList(choices)]) {
        if (typeof each === "string") {
          values.getOrInsert(isItem ? "item" : asText(name), []).push(each);
        }
      }
    }
  }
  return values;
}
