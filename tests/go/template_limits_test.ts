import assert from "node:assert/strict";
import { InputError } from "../../src/data/error.ts";
import { LIMITS } from "../../src/data/limits.ts";
import { renderTemplate } from "../../src/go/template/mod.ts";

const { templateBytes, templateDepth } = LIMITS;
const STEPS = /limit of 250000 steps/;
const SIZE = /limit of 1 MiB/;
const DEPTH = /nests deeper than the limit of 200/;

const forever = (body) => `{{$s := printf "%200000s" ""}}{{range 9000000000}}${body}{{end}}`;
const parentheses = (depth) => `{{${"(".repeat(depth)}1${")".repeat(depth)}}}`;

const REFUSED = {
  "an empty loop": [forever(""), STEPS],
  "nested loops": [forever("{{range 1000}}{{range 1000}}{{end}}{{end}}"), STEPS],
  "comparing long strings": [forever("{{if eq $s $s}}{{end}}"), STEPS],
  "printing that is thrown away": [forever('{{$x := printf "%.0q" $s}}'), STEPS],
  "quoting": [forever('{{$x := printf "%q" $s}}'), STEPS],
  "escaping": [forever("{{$x := urlquery $s}}"), STEPS],
  "padding": [forever('{{$x := printf "%999999d" 1}}'), STEPS],
  "floats with many digits": [forever('{{$x := printf "%.9e" 5e-324}}'), STEPS],
  "many tokens": ["{{1}}".repeat(200_000), STEPS],
  "long output": [forever("{{$s}}"), SIZE],
  "a string that doubles": [forever("{{$s = print $s $s}}"), SIZE],
  "a long separator": [forever("{{$s = join $.List $s}}"), SIZE],
  "a long template": [`{{/*${"x".repeat(templateBytes)}*/}}`, SIZE],
  "a width": ['{{printf "%999999999999d" 1}}', /width or precision is over the limit/],
  "a precision": ['{{printf "%.9999999f" 1.5}}', /width or precision is over the limit/],
  "a long number": [`{{${"1".repeat(100_000)}x}}`, /the number is too long/],
  "parentheses": [parentheses(templateDepth + 1), DEPTH],
  "blocks": ["{{if 1}}".repeat(10_000), DEPTH],
  "else if": [`{{if 0}}${"{{else if 0}}".repeat(10_000)}{{end}}`, DEPTH],
};

for (const [name, [template, message]] of Object.entries(REFUSED)) {
  Deno.test(`a template's limits stop ${name}`, () => {
    const render = () => renderTemplate(template, { List: Array(10_000).fill("x") });
    assert.throws(render, InputError);
    assert.throws(render, { message });
  });
}

Deno.test("a template may reach its limits", () => {
  assert.equal(renderTemplate(parentheses(templateDepth), {}), "1");
  assert.equal(renderTemplate(`{{printf "%${templateBytes}s" ""}}`, {}).length, templateBytes);
  const List = Array(10_000).fill("gs://jars/app.jar");
  assert.equal(renderTemplate("{{range .List}}{{.}} {{end}}", { List }), `${List.join(" ")} `);
});

Deno.test("text with no action is not a template, so it has no limit", () => {
  const text = "x".repeat(templateBytes + 1);
  assert.equal(renderTemplate(text, {}), text);
});
