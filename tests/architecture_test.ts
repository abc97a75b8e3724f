import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { FUNCTIONS } from "../src/pipeline.ts";
import { readTree } from "./support/files.ts";
import { ROOT } from "./support/process.ts";

const NAMES = FUNCTIONS.map(({ name }) => name);
const LAYERS = [
  ["library"],
  ["cli"],
  ["review", "cluster"],
  ["pipeline.ts"],
  NAMES,
  ["krm"],
  ["yaml", "kube"],
  ["go"],
  ["data"],
];

const folderOf = (path) => path.split("/")[0];
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(folderOf(path)));

const SOURCES = Object.entries(readTree(`${ROOT}/src`)).map(([path, text]) => {
  const code = text.replace(/^\s*(\/\/|\/?\*).*$/gm, "");
  const imports = [
    ...code.matchAll(
      /(^import type [^;]*?from|^(?:import|export) [^;]*?from|\bimport\() ?"([^"]+)"/gm,
    ),
  ]
    .map(([, how, target]) => ({
      target: target.startsWith(".") ? join(dirname(path), target) : target,
      isLocal: target.startsWith("."),
      isType: how.startsWith("import type"),
      isLoaded: !how.startsWith("import type") && how !== "import(",
    }));
  return { path, code, imports };
});

const where = (test) => SOURCES.filter(test).map(({ path }) => path);

Deno.test("imports point down the layers, and never sideways", () => {
  assert.deepEqual(where(({ path }) => layerOf(path) < 0), []);
  const upward = SOURCES.flatMap(({ path, imports }) =>
    imports.filter(({ target, isLocal }) =>
      isLocal && folderOf(target) !== folderOf(path) && layerOf(target) <= layerOf(path)
    )
      .map(({ target }) => `${path} imports ${target}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("nothing from the pipeline down has Deno, a clock or a random source", () => {
  const isPure = ({ path }) =>
    layerOf(path) >= layerOf("pipeline.ts") || folderOf(path) === "review";
  assert.deepEqual(
    where((file) =>
      isPure(file) && /\bDeno\.|Date\.now|new Date\(\)|Math\.random|\bcrypto\./.test(file.code)
    ),
    [],
  );
});

Deno.test("each library is behind one folder", () => {
  const foldersLoading = (library) => [
    ...new Set(
      where(({ imports }) => imports.some(({ target, isType }) => !isType && target === library))
        .map(folderOf),
    ),
  ];
  assert.deepEqual(foldersLoading("js-yaml"), ["yaml"]);
  assert.deepEqual(foldersLoading("@kubernetes/client-node"), ["cluster"]);
});

Deno.test("a function's start loads nothing that is slow to load", () => {
  const loaded = new Set(["cli/functions-main.ts"]);
  for (const path of loaded) {
    const { imports = [], code = "" } = SOURCES.find((file) => file.path === path) ?? {};
    assert.doesNotMatch(code, /instanceof z\.core\./, path);
    for (const { target, isLoaded } of imports) if (isLoaded) loaded.add(target);
  }
  assert.ok(loaded.has("snapshot/mod.ts"));
  assert.deepEqual(
    [...loaded].filter((path) => /^node:|^zod$|^@kubernetes|^review|^cluster/.test(path)),
    [],
  );
});
