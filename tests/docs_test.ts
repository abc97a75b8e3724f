// What the manual says, held against the code.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import * as z from "zod/mini";
import { LIMITS } from "../src/data/limits.ts";
import { specSchema } from "../src/engine/settings.ts";
import { FUNCTIONS } from "../src/functions/pipeline.ts";
import { listCodes } from "../src/engine/ignore.ts";
import { parseYaml } from "../src/yaml/read.ts";
import { readTree } from "./support/files.ts";
import { ROOT } from "./support/process.ts";

const read = (path) => Deno.readTextFileSync(`${ROOT}/${path}`);
const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...Object.keys(readTree(`${ROOT}/docs`)).map((name) => `docs/${name}`),
];
const headingsOf = (text) =>
  [...text.replace(/```[^]*?```/g, "").matchAll(/^#+ (.*)/gm)].map((
    [, title],
  ) => title);

/** The first table under "Settings": each name with the text of its default. */
function documentedSettings(page) {
  const [table] = read(page).split("\n## Settings\n")[1].match(/(^\|.*\n)+/m);
  return new Map(
    [...table.matchAll(/^\| `(\w+)` \| (.*?) \|/gm)].map(([, name, cell]) => [name, cell]),
  );
}

const spec = specSchema(FUNCTIONS);
const { properties } = z.toJSONSchema(spec, { io: "input", unrepresentable: "any" });

Deno.test("docs/settings.md has every common setting", () => {
  assert.deepEqual(
    [...documentedSettings("docs/settings.md").keys()].sort(),
    Object.keys(properties).sort(),
  );
});

for (const { name } of FUNCTIONS) {
  Deno.test(`docs/${name}.md has a Settings table, with every setting and its default`, () => {
    const documented = documentedSettings(`docs/${name}.md`);
    assert.deepEqual(
      [...documented.keys()].sort(),
      Object.keys(properties[name].properties).sort(),
    );

    // Writing a default down must give what leaving it out does.
    const defaults = spec.parse({})[name];
    for (const [key, cell] of documented) {
      assert.ok(properties[name].properties[key].description, `${key} has no description`);
      if (defaults[key] === undefined) continue;
      const [, text] = /^`(.*?)`/.exec(cell) ??
        assert.fail(`${key} has a default, but the page says: ${cell}`);
      assert.deepEqual(
        spec.parse({ [name]: { [key]: parseYaml(text) } })[name][key],
        defaults[key],
        key,
      );
    }
  });
}

Deno.test("docs/limits.md has every limit, in order", () => {
  const stated = [
    ...read("docs/limits.md").split("\n## ")[0].matchAll(/\| ([\d,]+)( MiB| bytes)? \|$/gm),
  ]
    .map(([, count, unit]) => Number(count.replaceAll(",", "")) * (unit === " MiB" ? 2 ** 20 : 1));
  assert.deepEqual(stated, Object.values(LIMITS));
});

Deno.test("docs/warnings.md has every code, and the source uses each and no other", () => {
  const CODES = listCodes(FUNCTIONS);
  const listed = [...read("docs/warnings.md").matchAll(/^\| `(\w+\/[a-z-]+)` \|/gm)];
  assert.deepEqual(listed.map(([, code]) => code).sort(), CODES.toSorted());
  const source = Object.values(readTree(`${ROOT}/src`)).join("\n");
  assert.deepEqual(CODES.filter((code) => source.split(`"${code}"`).length < 3), []);
  const areas = new Set(CODES.map((code) => code.split("/")[0]));
  const used = [...source.matchAll(/"((\w+)\/[a-z-]+)"/g)].filter(([, , area]) => areas.has(area));
  assert.deepEqual(used.map(([, code]) => code).filter((code) => !CODES.includes(code)), []);
});

Deno.test("docs/ownership.md has every annotation", () => {
  const code = Object.values(readTree(`${ROOT}/src`)).join("\n");
  const used = new Set(
    [...code.matchAll(/(?:"precast\.dev\/|PRECAST_PREFIX\})(?!v1)([a-z-]+)/g)].map(([, name]) =>
      name
    ),
  );
  const listed = [...read("docs/ownership.md").matchAll(/^\| `([a-z-]+)` \|/gm)].map(([, name]) =>
    name
  );
  assert.deepEqual(listed.sort(), [...used].sort());
});

Deno.test("every link leads somewhere, and the README lists every page", () => {
  for (const page of PAGES) {
    for (const [, path, anchor] of read(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = path ? `${dirname(page)}/${path}` : page;
      Deno.statSync(`${ROOT}/${target}`);
      const anchors = anchor
        ? headingsOf(read(target)).map((title) =>
          title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
        )
        : [];
      assert.ok(!anchor || anchors.includes(anchor), `${page}: ${path}#${anchor}`);
    }
    assert.ok(page === "README.md" || read("README.md").includes(`(${page})`), page);
  }
});
