// What a Kptfile says about precast.
import {
  asFields,
  asList,
  asText,
  type Fields,
  getIn,
  joinPaths,
  own,
  presentEntries,
  type Value,
} from "../../data/mod.ts";
import type { Item } from "../../engine/mod.ts";
import { getAnnotations, getLabels, isKind, type Kind, type Resource } from "../../kube/mod.ts";
import { type Invocation, parseInvocation } from "./invocation.ts";

const KPTFILE: Kind = { apiVersion: "kpt.dev/v1", kind: "Kptfile" };

/** One entry of `pipeline.mutators`. */
export interface Mutator extends Invocation {
  /** Its place in the list. */
  readonly index: number;
  readonly isExec: boolean;
  readonly allowsExec: boolean;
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

/** Whether it is the Kptfile that makes its directory a package. */
export function isPackageFile(item: Item): boolean {
  return isKptfile(item) && /(^|\/)Kptfile$/.test(item.file ?? "");
}

/** `names` are those of precast's functions. */
export function readMutators(kptfile: Item, names: readonly string[]): Mutator[] {
  return asList(getIn(kptfile.object, ["pipeline", "mutators"])).map(asFields).map(
    (entry, index) => {
      const words = asText(entry.exec)?.replace(/["']/g, "").trim().split(/\s+/) ?? [];
      const configPath = asText(entry.configPath);
      const [selectors, exclusions] = [asList(entry.selectors), asList(entry.exclude)];
      return {
        index,
        isExec: words.length > 0,
        allowsExec: words.includes("--allow-exec"),
        ...parseInvocation(words, asText(entry.image), names),
        configFile: configPath && joinPaths(kptfile.packageDir ?? ".", configPath),
        configMap: asFields(entry.configMap),
        isSelective: selectors.length + exclusions.length > 0,
        selects: (resource) =>
          (selectors.length === 0 || selectors.some((selector) => matches(resource, selector))) &&
          !exclusions.some((selector) =>
            presentEntries(asFields(selector)).length > 0 && matches(resource, selector)
          ),
      };
    },
  );
}

function matches(resource: Resource, selector: Value): boolean {
  const { apiVersion, kind, name, namespace, object } = resource;
  const { labels, annotations, ...identity } = asFields(selector);
  const has = (actual: Fields, wanted: Value | undefined) =>
    presentEntries(asFields(wanted)).every(([key, value]) =>
      String(own(actual, key)) === String(value)
    );
  return has({ apiVersion, kind, name, namespace }, identity) && has(getLabels(object), labels) &&
    has(getAnnotations(object), annotations);
}
