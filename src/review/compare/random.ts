// Takes out what a chart draws at random, such as a password, a certificate or the end of a name.
//
// A template's text does not show where such a value ends up, so each version is rendered once more, and the
// words that then differ give way to one that is the same everywhere.
import { asFields, equal, getIn, LIMITS, type Path, setIn, type Value } from "../../data/mod.ts";
import { hasErrors, type Item } from "../../engine/mod.ts";
import type { FileSystem } from "../../io/mod.ts";
import { CONFIG_MAP, isAnyOf, isKind, readHeader, SECRET } from "../../kube/mod.ts";
import type { Rendering, Source } from "../../sources/mod.ts";
import { mapMembers } from "../objects/content.ts";

type Versions = readonly [before: Rendering, after: Rendering];

const RANDOM = "random";

/** Helm's functions that return something else each time. */
const DRAWS = /\b(rand[A-Z]\w+|gen[A-Z]\w+|uuidv4|shuffle|bcrypt|htpasswd|encryptAES|now|ago)\b/;

/** Returns whether a chart calls one of those, or has a dependency that cannot be seen to call none. */
export function mayDraw(fs: FileSystem, chart: Source | undefined): boolean {
  return (chart?.files() ?? []).some((file) => {
    if (file.endsWith(".tgz") || fs.stat(file).size > LIMITS.documentBytes) return true;
    const text = new TextDecoder().decode(fs.readFile(file));
    return /^dependencies:/m.test(text) || (text.includes("{{") && DRAWS.test(text));
  });
}

/** `renderAgain` is called only if the two versions differ. */
export async function withoutRandomValues(
  [before, after]: Versions,
  renderAgain: () => Promise<Versions>,
): Promise<Versions> {
  if (hasErrors([...before.results, ...after.results]) || haveSameObjects(before, after)) {
    return [before, after];
  }
  const [beforeAgain, afterAgain] = await renderAgain();
  const [old, current] = [steadyRendering(before, beforeAgain), steadyRendering(after, afterAgain)];

  // A random annotation replaces Pods, which matters once there is new configuration for them.
  const configOf = ({ items }: Rendering) =>
    items.filter((item) => isAnyOf(item, [CONFIG_MAP, SECRET]))
      .map(({ object: { data, stringData, binaryData } }) => ({ data, stringData, binaryData }));
  return equal(configOf(old), configOf(current))
    ? [old, current]
    : [withPodAnnotations(old, before), withPodAnnotations(current, after)];
}

/** Returns false if either has failed. */
export function haveSameObjects(before: Rendering, after: Rendering): boolean {
  const objectsOf = ({ items }: Rendering) => items.map(({ object }) => object);
  return !hasErrors([...before.results, ...after.results]) &&
    equal(objectsOf(before), objectsOf(after));
}

const POD_ANNOTATIONS = ["spec", "template", "metadata", "annotations"];

function withPodAnnotations(steady: Rendering, drawn: Rendering): Rendering {
  const items = steady.items.map((item, i) => {
    const annotations = getIn(drawn.items[i]?.object, POD_ANNOTATIONS);
    return annotations
      ? { ...item, object: setIn(item.object, POD_ANNOTATIONS, annotations) }
      : item;
  });
  return { ...steady, items };
}

function steadyRendering(first: Rendering, second: Rendering): Rendering {
  if (first.items.length !== second.items.length) return first;
  return { ...first, items: first.items.map((item, i) => steadyItem(item, second.items[i])) };
}

function steadyItem(item: Item, again: Item | undefined): Item {
  function steady(value: Value, path: Path): Value {
    const other = getIn(again?.object, path);
    if (equal(value, other)) return value;
    if (typeof value === "object") {
      return mapMembers(value, (child, step) => steady(child, [...path, step]));
    }
    if (typeof value !== "string" || typeof other !== "string") return RANDOM;
    const isEncoded = isKind(item, SECRET) && path[0] === "data";
    return isEncoded ? steadyBase64(value, other) : steadyText(value, other);
  }
  const object = asFields(steady(item.object, []));
  return object === item.object ? item : { ...item, ...readHeader(object), object };
}

function steadyBase64(text: string, other: string): string {
  try {
    return btoa(steadyText(atob(text), atob(other)));
  } catch {
    return btoa(RANDOM);
  }
}

/** A key or a certificate, a bcrypt hash, or a run of what passwords and base64 are made of. */
const WORD = /(-----BEGIN [^-]+-----[^-]+-----END [^-]+-----|\$2[aby]\$[\w$./]+|[\w+/]+)/;

/** Keeps the rest of a text, so that an edit beside a random password still shows. */
function steadyText(text: string, other: string): string {
  const [words, others] = [text.split(WORD), other.split(WORD)];
  if (words.length === others.length) {
    return words.map((word, i) => word === others[i] ? word : RANDOM).join("");
  }
  // What was drawn has punctuation in it, so its whole line goes.
  const [lines, otherLines] = [text.split("\n"), other.split("\n")];
  return lines.length === otherLines.length
    ? lines.map((line, i) => line === otherLines[i] ? line : RANDOM).join("\n")
    : RANDOM;
}
