// Random values, random ways to write them, and random edits to them.
import * as fc from "fast-check";
import { writeFlow, writeJson, writeScalar } from "../../src/yaml/write.ts";

/** Fixed, so that a failure can be repeated. `deno task fuzz` tries other seeds, for longer. */
export const SETTINGS = { seed: 20_260_101, numRuns: 1000 };

const AWKWARD = [
  "",
  " ",
  "yes",
  "No",
  "~",
  "null",
  "0644",
  "089",
  "12e03",
  "1_",
  "1.",
  ".inf",
  "2024-1-2",
  "1:30",
  "=",
  "<<",
  "a: b",
  "a #b",
  "a:",
  "- a",
  "-a",
  "? a",
  "*a",
  "&a",
  "!a",
  "|",
  ">",
  "%a",
  "{a}",
  "[a]",
  "a,b",
  "it's",
  '"',
  "\\",
  "---",
  "...",
  "a\nb",
  "a\nb\n",
  "a\n\n",
  "\na",
  " a\nb",
  "a \nb",
  "\ta\n",
  "a\n\tb\n",
  "a\n  b\n\n# c\n",
  "a\r\nb",
  "a\n---\nb\n",
  "\u0085",
  "\u2028",
  "\u007f",
  "\ufeff",
  "é",
  "😀",
  "__proto__",
  "constructor",
  "100m",
  "k".repeat(1100),
];
const word = fc.constantFrom("a", "b", "c", "name", "image", "web-1", "x.y/z");
const text = fc.oneof(
  word,
  fc.constantFrom(...AWKWARD),
  fc.string({ unit: "binary", maxLength: 4 }),
  fc.string(),
);
const scalar = fc.oneof(
  text,
  fc.constantFrom(null, true, false, 9007199254740993n, -(2n ** 63n), 2n ** 64n - 1n),
  fc.integer(),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
);

const trees = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 4, depthSize: "medium" }, scalar, tie("list"), tie("map")),
  list: fc.array(tie("value"), { maxLength: 4 }),
  map: fc.array(fc.tuple(fc.oneof(word, word, text), tie("value")), { maxLength: 4 }).map(
    Object.fromEntries,
  ),
}));
export const value = trees.value;

/** An endless supply of choices: `pick(a, b)` gives one of its arguments. */
const picker = fc.array(fc.nat(), { minLength: 60, maxLength: 60 }).map((rolls) => () => {
  let turn = 0;
  return (...options) =>
    options[(rolls[turn++ % rolls.length] + Math.floor(turn / 60)) % options.length];
});

const isCollection = (value) => typeof value === "object" && value !== null;

/** Writes a value as people do: comments, quotes, brackets, indents, anchors and merges. */
function styled(root, pick, isPlain) {
  const anchors = [];
  let comments = 0;
  const comment = () => pick("", "", "", ` # note ${comments++}`);
  const gap = (indent) => pick("", "", "", "", "\n", `${indent}# note ${comments++}\n`);
  const rarely = (rare, usual) =>
    isPlain ? usual() : pick(rare, usual, usual, usual, usual, usual)();

  function word(value, inFlow) {
    const plain = inFlow ? writeFlow(value) : writeScalar(value);
    if (typeof value === "boolean") return pick(plain, value ? "yes" : "Off");
    if (Number.isSafeInteger(value) && value > 0) {
      return pick(plain, `0${value.toString(8)}`, `${value}.0`);
    }
    if (typeof value !== "string") return plain;
    return pick(
      plain,
      writeJson(value),
      /^[ -~]*$/.test(value) ? `'${value.replaceAll("'", "''")}'` : plain,
    );
  }

  function flow(value, indent) {
    if (!isCollection(value)) return word(value, true);
    const space = () => rarely(() => `${comment()}\n${pick("", indent)} `, () => " ");
    const members = Array.isArray(value)
      ? value.map((item) => flow(item, indent))
      : Object.entries(value).map(([key, child]) =>
        `${key.length > 900 ? "? " : ""}${word(key, true)}: ${flow(child, indent)}`
      );
    const body = members.map((member, i) => (i > 0 ? `,${space()}` : "") + member).join("");
    return Array.isArray(value) ? `[${body}]` : `{${body}}`;
  }

  /** What follows a colon or a dash, through the end of its last line. */
  function rest(value, indent, isItem) {
    const alias = anchors.length > 0 &&
      rarely(() => ` *${pick(...anchors).name}${comment()}\n`, () => undefined);
    if (alias) return alias;
    const name = rarely(() => `a${comments++}`, () => undefined);
    const written = (name ? ` &${name}` : "") + body(value, indent, isItem, name);
    if (name) anchors.push({ name, isMap: isCollection(value) && !Array.isArray(value) });
    return written;
  }

  function body(value, indent, isItem, hasAnchor) {
    if (value === null) return `${pick("", " ~", " null")}${comment()}\n`;
    if (typeof value === "string" && /^[a-z][\w\n #]*$/.test(value) && pick(true, false)) {
      return ` ${pick("|", "|-", "|", ">", "|+")}\n${
        value.replace(/^(?!$)/gm, `${indent}  `).trimEnd()
      }\n`;
    }
    if (!isCollection(value)) return ` ${word(value, false)}${comment()}\n`;
    if (Object.keys(value).length === 0 || pick(false, false, false, true)) {
      return ` ${flow(value, indent)}${comment()}\n`;
    }
    if (isItem && !hasAnchor && pick(true, true, false)) {
      return ` ${block(value, `${indent}  `, true).trimStart()}`;
    }
    const deeper = Array.isArray(value) && !isItem ? pick("", "  ") : pick("  ", "    ");
    return `${comment()}\n${block(value, indent + deeper)}`;
  }

  function block(value, indent, isCompact = false) {
    const before = (i) => (i === 0 && isCompact ? "" : gap(indent)) + indent;
    if (Array.isArray(value)) {
      return value.map((item, i) => `${before(i)}-${rest(item, indent, true)}`).join("");
    }
    return Object.entries(value).map(([key, child], i) => {
      const maps = anchors.filter(({ isMap }) => isMap);
      const merge = maps.length > 0
        ? rarely(() => `<<: *${pick(...maps).name}\n${indent}`, () => "")
        : "";
      const name = key.length > 900 ? `? ${word(key, false)}\n${indent}` : word(key, false);
      return `${before(i)}${merge}${name}:${rest(child, indent, false)}`;
    }).join("");
  }

  return block(root, "");
}

const root = fc.record({ kind: word, metadata: trees.map, spec: value, status: value }, {
  noNullPrototype: true,
});

/** The text of a document. Aliases and block scalars change its value, so read that from the text. */
export const document = fc.tuple(root, picker, fc.boolean()).map(([root, picks, isPlain]) =>
  styled(root, picks(), isPlain)
);

/** A function that changes a value in a few places, taking new parts from `parts`. */
export const change = fc.tuple(picker, fc.array(value, { minLength: 3, maxLength: 3 }), word).map(
  ([picks, parts, key]) => (root) => {
    const pick = picks();
    const alter = (value, isRoot = false) => {
      const how = pick(
        "keep",
        "enter",
        "enter",
        "enter",
        "add",
        "drop",
        isRoot ? "enter" : "replace",
      );
      if (how === "keep") return value;
      if (how === "replace") return pick(...parts);
      if (!isCollection(value)) return value;
      const entries = Object.entries(value).map(([name, child]) => [name, alter(child)]);
      const at = pick(...entries.keys(), entries.length);
      if (how === "add") entries.splice(at, 0, [key, pick(...parts)]);
      if (how === "drop") entries.splice(at, pick(1, 1, 2));
      return Array.isArray(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
    };
    return alter(root, true);
  },
);

const PIECES = [
  " ",
  "  ",
  "\n",
  "\n  ",
  "\t",
  ":",
  ": ",
  "-",
  "- ",
  "#",
  " #",
  "'",
  '"',
  "\\",
  "[",
  "]",
  "{",
  "}",
  ",",
  "|",
  "|-",
  ">",
  "&a ",
  "*a",
  "!!str ",
  "<<: ",
  "? ",
  "---\n",
  "...\n",
  "%",
  "a",
  "0",
  "\r",
  "\0",
  "\u0085",
  "\ufeff",
  "{{",
  "}}",
];

/** Texts with a few characters added, lost or repeated. */
export function mutated(texts, pieces = PIECES) {
  const mutation = fc.tuple(fc.nat(), fc.nat(3), fc.option(fc.constantFrom("", ...pieces)));
  return fc.tuple(texts, fc.array(mutation, { minLength: 1, maxLength: 4 })).map((
    [text, mutations],
  ) =>
    mutations.reduce((text, [place, length, piece]) => {
      const at = place % (text.length + 1);
      return text.slice(0, at) + (piece ?? text.slice(at, at + 40)) +
        text.slice(piece === null ? at : at + length);
    }, text).toWellFormed()
  );
}
