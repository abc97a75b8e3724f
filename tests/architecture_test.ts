import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { FUNCTION_NAMES } from "../src/functions/mod.ts";
import { readTree } from "./support/files.ts";
import { ROOT } from "./support/process.ts";

/** From the top. Folders on one line may not import each other. */
const LAYERS = [
  ["library"],
  ["cli"],
  ["review", "cluster"],
  ["hosts"],
  ["sources"],
  ["sources/kpt"],
  ["io/kubernetes"],
  ["io"],
  ["functions"],
  FUNCTION_NAMES.map((name) => `functions/${name}`),
  ["functions/snapshot/argo", "functions/snapshot/workloads"],
  ["functions/snapshot/core"],
  ["engine"],
  ["secrets"],
  ["kube", "yaml"],
  ["go"],
  ["data"],
];

/** Ways into a folder other than its mod.ts. */
const OTHER_ENTRIES = ["hosts/resource-list/mod.ts"];

const folder = (path) =>
  LAYERS.flat().filter((dir) => path.startsWith(`${dir}/`)).sort((a, b) => b.length - a.length)[0];
const layer = (path) => LAYERS.findIndex((folders) => folders.includes(folder(path)));

const SOURCES = Object.entries(readTree(`${ROOT}/src`)).map(([path, text]) => {
  const code = text.replace(/^\s*(\/\/|\/?\*).*$/gm, "");
  const statements =
    /(^(?:import|export) (?:type )?[{*][^;]*?from|^import \w+[^;]*?from|\bimport\() ?"([^"]+)"/gm;
  const imports = [...code.matchAll(statements)].map(([, how, target]) => ({
    target: target.startsWith(".") ? join(dirname(path), target) : target,
    isLocal: target.startsWith("."),
    isType: /^\w+ type /.test(how),
    isDynamic: how === "import(",
  }));
  return { path, code, imports };
});

const LOCAL_IMPORTS = SOURCES.flatMap(({ path, imports }) =>
  imports.filter(({ isLocal }) => isLocal).map(({ target }) => ({ path, target }))
);
const CROSSINGS = LOCAL_IMPORTS.filter(({ path, target }) => folder(path) !== folder(target));

const where = (test) => SOURCES.filter(test).map(({ path }) => path);

Deno.test("imports point down the layers, and never sideways", () => {
  assert.deepEqual(where(({ path }) => layer(path) < 0), []);
  assert.ok(CROSSINGS.length > 100);
  assert.deepEqual(CROSSINGS.filter(({ path, target }) => layer(target) <= layer(path)), []);
});

Deno.test("a folder is entered by its mod.ts", () => {
  const isEntry = (target) =>
    target === `${folder(target)}/mod.ts` || OTHER_ENTRIES.includes(target);
  assert.deepEqual(CROSSINGS.filter(({ target }) => !isEntry(target)), []);
});

Deno.test("only cluster/ knows a function by name, and that is snapshot", () => {
  const functionOf = (path) => /^functions\/(\w+)\//.exec(path)?.[1];
  const direct = CROSSINGS
    .filter(({ path, target }) =>
      functionOf(target) && functionOf(target) !== functionOf(path) && folder(path) !== "functions"
    )
    .map(({ path, target }) => `${folder(path)} imports ${functionOf(target)}`);
  assert.deepEqual([...new Set(direct)], ["cluster imports snapshot"]);
});

Deno.test("the engine, the sources and the hosts name no function's codes", () => {
  const codes = new RegExp(`"(${FUNCTION_NAMES.join("|")})/[a-z-]+"`);
  const isGeneral = (path) => /^(engine|sources|hosts)\//.test(path);
  assert.deepEqual(where(({ path, code }) => isGeneral(path) && codes.test(code)), []);
});

Deno.test("the planner of kpt's passes knows no kinds but kpt's own and those of settings", () => {
  const kinds = /WORKFLOW|COMPOSITION|SYNTHESIZER|WORKLOADS|argoproj/;
  assert.deepEqual(
    where(({ path, code }) => folder(path) === "sources/kpt" && kinds.test(code)),
    [],
  );
});

Deno.test("no function knows the views, which are the engine's", () => {
  const isInFunction = (path) => path.startsWith("functions/");
  assert.deepEqual(where(({ path, code }) => isInFunction(path) && /\bview\b/i.test(code)), []);
});

Deno.test("no files import each other in a circle, even for types", () => {
  const targets = Map.groupBy(LOCAL_IMPORTS, ({ path }) => path);
  const done = new Set();
  function visit(path, trail) {
    assert.ok(!trail.includes(path), [...trail, path].join(" imports "));
    if (done.has(path)) return;
    for (const { target } of targets.get(path) ?? []) visit(target, [...trail, path]);
    done.add(path);
  }
  for (const { path } of SOURCES) visit(path, []);
});

Deno.test("the Kubernetes client knows nothing of Argo", () => {
  assert.deepEqual(
    where(({ path, code }) => folder(path) === "io/kubernetes" && /argo|workflow/i.test(code)),
    [],
  );
});

Deno.test("only io/, cli/ and library/ touch Deno, and nothing below io/ has a clock or chance", () => {
  const mayUseDeno = (path) => /^(io|cli|library)\//.test(path);
  assert.deepEqual(where(({ path, code }) => !mayUseDeno(path) && /\bDeno\./.test(code)), []);
  const isPure = (path) => layer(path) >= layer("functions/mod.ts") || folder(path) === "review";
  assert.deepEqual(
    where(({ path, code }) =>
      isPure(path) && /Date\.now|new Date\(\)|Math\.random|\bcrypto\./.test(code)
    ),
    [],
  );
});

Deno.test("each library is behind one folder", () => {
  const foldersLoading = (library) => [
    ...new Set(
      where(({ imports }) => imports.some(({ target, isType }) => !isType && target === library))
        .map(folder),
    ),
  ];
  assert.deepEqual(foldersLoading("js-yaml"), ["yaml"]);
  assert.deepEqual(foldersLoading("@kubernetes/client-node"), ["io/kubernetes"]);
  assert.deepEqual(foldersLoading("@commander-js/extra-typings"), ["cli"]);
});

Deno.test("a function's start loads nothing that is slow to load", () => {
  const loaded = new Set(["cli/functions-main.ts"]);
  for (const path of loaded) {
    const { imports = [], code = "" } = SOURCES.find((file) => file.path === path) ?? {};
    assert.doesNotMatch(code, /instanceof z\.core\./, path);
    for (const { target, isType, isDynamic } of imports) {
      if (!isType && !isDynamic) loaded.add(target);
    }
  }
  assert.ok(loaded.has("functions/snapshot/mod.ts"));
  const isSlow =
    /^node:|^zod$|^@kubernetes|^@commander|^review|^cluster|^(hosts|sources)\/mod|^io\/kubernetes/;
  assert.deepEqual([...loaded].filter((path) => isSlow.test(path)), []);
});
