// What a change does to the keys that a workload reads.
import { equal, memoized, own, presentKeys } from "../../../data/mod.ts";
import {
  annotationText,
  type Config,
  type ConfigIndex,
  type ConfigRead,
  type Content,
  findPodReads,
  isSkippedByApplier,
  objectId,
  type Resource,
  SYNC_OPTIONS,
  valueAt,
} from "../../../kube/mod.ts";
import { stableName } from "../../objects/pairs.ts";

/** Stands for the keys that the manifests do not name, as with an ExternalSecret's `dataFrom`. */
export const OTHER_KEYS = "";

/** One read whose keys have changed. */
export interface ReadChange {
  readonly read: ConfigRead;
  /** The new version of the object, or the old one if it is removed. */
  readonly config: Config;
  /** Whether the object is there under this name both before and after. */
  readonly isUpdate: boolean;
  /** Whether the kubelet leaves running pods their files: of an older name, or an immutable object. */
  readonly isDetached: boolean;
  /** The changed keys whose values the read takes. */
  readonly changed: readonly string[];
  /** Those of them without which no pod could start before, so that none holds an old value. */
  readonly supplied: readonly string[];
  /** The removed keys without which no pod starts. */
  readonly lost: readonly string[];
}

/** Returns nothing for a read whose keys are as they were. */
export type ChangeFinder = (read: ConfigRead) => ReadChange[];

export interface Indexes {
  readonly before: ConfigIndex;
  readonly after: ConfigIndex;
}

/** Returns a function that tells what has changed for a read of `workload`, which was `old` before. */
export function changeFinder(
  indexes: Indexes,
  workload: Resource,
  old: Resource | undefined,
): ChangeFinder {
  // An object that is named after its content has had another name.
  const earlierVersions = memoized((old: Resource) =>
    findPodReads(old).map((read) => indexes.before.find(old, read))
  );
  const findPredecessor = (config: Config) =>
    old && earlierVersions(old).find(([each]) => each && seriesOf(each) === seriesOf(config));

  return (read) => {
    const namesakes = indexes.before.find(workload, read);
    const afters = indexes.after.find(workload, read);
    const [config] = [...afters, ...namesakes];
    const isUntouched = afters.length > 0
      ? afters.every(({ maker }) => isSkippedByApplier(maker))
      : namesakes.some(outlivesManifest);
    if (!config || isUntouched) return [];
    const befores = findPredecessor(config) ?? namesakes;
    const before = befores.length > 0 ? indexes.before.content(befores) : undefined;
    const after = afters.length > 0 ? indexes.after.content(afters) : undefined;

    const changed = changedKeys(before, after, read.keys);
    const { requiredKeys } = read;
    const removed = after
      ? (requiredKeys ?? []).filter((key) => mayHave(before, key) && !mayHave(after, key))
      : [...changed, ...requiredKeys ?? [], OTHER_KEYS];
    const lost = requiredKeys ? removed : [];
    const supplied = changed.filter((key) =>
      requiredKeys && (!before || (requiredKeys.includes(key) && !mayHave(before, key)))
    );
    const isUpdate = afters.length > 0 && namesakes.length > 0;
    const isDetached = befores.some(({ name, maker }) =>
      name !== config.name || maker.object.immutable === true
    );
    return changed.length + lost.length > 0
      ? [{ read, config, isUpdate, isDetached, changed, supplied, lost }]
      : [];
  };
}

/** Returns the name by which people know an object, without the hash of its content. */
export function configName(config: Config): string {
  return config.name === config.maker.name ? stableName(config.maker) : config.name;
}

function seriesOf(config: Config): string {
  return objectId({ ...config, name: configName(config) });
}

const NOTHING: Content = { values: {} };

function changedKeys(before = NOTHING, after = NOTHING, among?: readonly string[]): string[] {
  const keys = among ?? [...presentKeys({ ...before.values, ...after.values }), OTHER_KEYS];
  return keys.filter((key) => !equal(valueAt(before, key), valueAt(after, key)));
}

function mayHave(content: Content | undefined, key: string): boolean {
  return content !== undefined && (content.isOpen || own(content.values, key) !== undefined);
}

/** What tells each applier to leave an object in the cluster when its manifest goes. */
const KEEP_MARKS = [
  [SYNC_OPTIONS, "Prune=false"],
  ["cli-utils.sigs.k8s.io/on-remove", "keep"],
  ["helm.sh/resource-policy", "keep"],
  ["kustomize.toolkit.fluxcd.io/prune", "disabled"],
] as const;

function outlivesManifest({ maker, product }: Config): boolean {
  return product.outlivesMaker ||
    KEEP_MARKS.some(([key, mark]) => annotationText(maker, key)?.includes(mark));
}
