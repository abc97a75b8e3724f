// What a Kptfile says about precast.
import { getIn } from "../data/path.ts";
import {
  asFields,
  asList,
  asText,
  entriesOf,
  type Fields,
  own,
  type Value,
} from "../data/value.ts";
import { annotationsOf, labelsOf } from "../kube/object.ts";
import { joinPaths } from "./files.ts";
import { type Invocation, invocationOf } from "./invocation.ts";
import type { Item } from "./item.ts";
import { isKind, type Kind, type Resource } from "./resource.ts";

const KPTFILE: Kind = { apiVersion: "kpt.dev/v1", kind: "Kptfile" };

/** One entry of `pipeline.mutators`. */
export interface Mutator extends Invocation {
  /** Its place in the list. */
  readonly index: number;
  readonly isExec: boolean;
  /** The file of its settings, in the same terms as the Kptfile's own `file`. */
  readonly configFile: string | undefined;
  readonly configMap: Fields;
  /** Whether it has selectors or exclusions. */
  readonly isSelective: boolean;
  readonly selects: (resource: Resource) => boolean;
}

export function isKptfile(resource: Resource): boolean {
  return isKind(resource, KPTFILE);
}

/** `names` are those of precast's functions. */
export function mutatorsOf(kptfile: Item, names: readonly string[]): Mutator[] {
  return asList(getIn(kptfile.object, ["pipeline", "mutators"])).map(asFields).map(
    (entry, index) => {
      const words = asText(entry.exec)?.replace(/["']/g, "").trim().split(/\s+/) ?? [];
      const configPath = asText(entry.configPath);
      const [selectors, exclusions] = [asList(entry.selectors), asList(entry.exclude)];
      return {
        index,
        isExec: words.length > 0,
        ...invocationOf(words, asText(entry.image), names),
        configFile: configPath && joinPaths(kptfile.packageDir ?? ".", configPath),
        configMap: asFields(entry.configMap),
        isSelective: selectors.length + exclusions.length > 0,
        selects: (resource) =>
          (selectors.length === 0 || selectors.some((selector) => matches(resource, selector))) &&
          !exclusions.some((selector) =>
            entriesOf(asFields(selector)).length > 0 && matches(resource, selector)
          ),
      };
    },
  );
}

function matches(resource: Resource, selector: Value): boolean {
  const { apiVersion, kind, name, namespace, object } = resource;
  const { labels, annotations, ...identity } = asFields(selector);
  const has = (actual: Fields, wanted: Value | undefined) =>
    entriesOf(asFields(wanted)).every(([key, value]) => String(own(actual, key)) === String(value));
  return has({ apiVersion, kind, name, namespace }, identity) && has(labelsOf(object), labels) &&
    has(annotationsOf(object), annotations);
}
