// Tells precast from the other transformers of a kustomization.
import { asList, asText, equal, getIn, orElse } from "../../data/mod.ts";
import { type Item, PRECAST } from "../../engine/mod.ts";
import { FUNCTION_NAMES } from "../../functions/mod.ts";
import { getAnnotation, isKind } from "../../kube/mod.ts";
import { parseYaml } from "../../yaml/mod.ts";
import { parseInvocation } from "../kpt/mod.ts";

/** One run of precast that a kustomization asks for. */
export interface Transformer {
  readonly config: Item;
  readonly command: string | undefined;
}

export function isSamePass(a: Transformer, b: Transformer): boolean {
  const settings = ({ config: { object } }: Transformer) => object.spec ?? object.data;
  return a.command === b.command && equal(settings(a), settings(b));
}

/** The pass that a transformer stands for, or undefined if it is not precast. */
export function toPass(config: Item): Transformer | undefined {
  const declaration = asText(getAnnotation(config.object, "config.kubernetes.io/function"));
  if (declaration === undefined) {
    return isKind(config, PRECAST) ? { config, command: undefined } : undefined;
  }
  const runtime = orElse(() => parseYaml(declaration), () => null);
  const words = [getIn(runtime, ["exec", "path"]), ...asList(getIn(runtime, ["exec", "args"]))];
  const { isPrecast, command } = parseInvocation(
    words.flatMap((word) => asText(word) ?? []),
    asText(getIn(runtime, ["container", "image"])),
    FUNCTION_NAMES,
  );
  const isKnown = command === undefined || FUNCTION_NAMES.includes(command);
  return isPrecast && isKnown ? { config, command } : undefined;
}
