import assert from "node:assert/strict";
import { InputError } from "../../src/data/error.ts";
import { renderTemplate } from "../../src/go/template/mod.ts";
import rows from "../conformance/go-template.json" with { type: "json" };

function toData({ Labels, ArtifactsByScheme, ...rest }) {
  return Labels
    ? { ...rest, Labels: { strings: Labels } }
    : { ArtifactsByScheme: { lists: ArtifactsByScheme }, ...rest };
}

for (const { template, data, output, error } of rows) {
  Deno.test(`template ${JSON.stringify(template)} does as in Go`, () => {
    const render = () => renderTemplate(template, toData(data));
    if (error) assert.throws(render, InputError);
    else assert.equal(render(), output);
  });
}
