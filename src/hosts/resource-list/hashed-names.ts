// A function can name a generated ConfigMap by the name that kustomize is about to give it. If a later
// overlay changes the ConfigMap, kustomize updates such a reference only if it takes that for a former name.
import { asText } from "../../data/mod.ts";
import { type Item, PREVIOUS_NAMES } from "../../engine/mod.ts";
import { marshal } from "../../go/mod.ts";
import { hashedName } from "../../kube/mod.ts";

const PREVIOUS_KINDS = "internal.config.kubernetes.io/previousKinds";
const PREVIOUS_NAMESPACES = "internal.config.kubernetes.io/previousNamespaces";

/** Records each such name that precast's work holds as a former name of its object. */
export function withHashedNames(items: readonly Item[]): readonly Item[] {
  if (!items.some(({ hasHashSuffix }) => hasHashSuffix)) return items;
  const work = items.filter(({ object, original }) => object !== original)
    .map(({ object }) => marshal(object)).join();
  return items.map((item) => {
    const name = item.hasHashSuffix ? hashedName(item) : undefined;
    const isNew = name !== undefined && !item.formerNames.includes(name) && work.includes(name);
    // kustomize takes the first former name for the original one.
    return isNew ? [item.name, name].reduce(withFormerName, item) : item;
  });
}

function withFormerName(item: Item, name: string): Item {
  const { host, formerNames, kind, namespace = "default" } = item;
  const extended = (key: string, entry: string) => ({
    [key]: [...asText(host[key])?.split(",") ?? [], entry].join(),
  });
  return {
    ...item,
    // Its text has the old annotations, and kustomize keeps no formatting.
    fragment: undefined,
    formerNames: [...formerNames, name],
    host: {
      ...host,
      ...extended(PREVIOUS_NAMES, name),
      ...extended(PREVIOUS_KINDS, kind),
      ...extended(PREVIOUS_NAMESPACES, namespace),
    },
  };
}
