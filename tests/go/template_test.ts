import assert from "node:assert/strict";
import { renderTemplate } from "../../src/go/template/mod.ts";

const DATA = {
  Name: "café",
  Labels: { strings: JSON.parse('{"b":"2","10":"x","9":"y","__proto__":"p","😀":"","\uffff":""}') },
  Jars: ["a.jar", "b.jar"],
  ByScheme: { lists: { gs: ["g"], none: [] } },
};

/** Each output is what Go 1.26 gives. */
const OUTPUTS = [
  ["{{.Labels}}", "map[10:x 9:y __proto__:p b:2 \uffff: 😀:]"],
  ['{{.Labels.__proto__}} {{index .ByScheme "constructor"}} {{.Labels.x.y}}', "p [] <no value>"],
  ['{{eq (index .ByScheme "x") nil}} {{eq .ByScheme.none nil}}', "true false"],
  ["{{len .Name}} {{slice .Name 0 4}}{{slice .Name 4}} {{index .Name 3}}", "5 café 195"],
  ['{{lt "\uffff" "😀"}} {{eq (index .Name 0) 99}} {{ge 1.5 1.5}}', "true true true"],
  ["{{017}} {{0o17}} {{-0b11}} {{1_000}} {{-0x1e}} {{.5}} {{1e6}}", "15 15 -3 1000 -30 0.5 1e+06"],
  ["{{9223372036854775807}} {{-0.0}} {{1e-5}}", "9223372036854775807 -0 1e-05"],
  ["{{'é'}} {{'\\n'}} {{'\\xff'}} {{'\\''}}", "233 10 255 39"],
  ['{{"\\xc3\\251\\U0001F600"}}{{`a\r\nb`}}', "é😀a\nb"],
  ["\ufeff{{1}}\u00a0 {{- 2  -}} \u00a0", "\ufeff1\u00a02\u00a0"],
  ["{{$x := 1}}{{with $x := 2}}{{$x = 3}}{{end}}{{$x}}{{if 1}}{{$x = 4}}{{end}}{{$x}}", "14"],
  ["{{$i := 0}}{{$v := 0}}{{range $i, $v = .Jars}}{{end}}{{$i}}{{$v}}", "1b.jar"],
  ["{{range $i := 3}}{{$i}}{{end}}{{range -1}}x{{else}}none{{end}}", "012none"],
  ["{{range 2}}{{range 0}}{{else}}{{break}}{{end}}a{{end}}", "aa"],
  ["{{range 2}}{{range 0}}{{else}}{{continue}}{{end}}a{{end}}", ""],
  ["{{range 9223372036854775807}}{{.}}{{break}}{{end}}", "0"],
  ["{{print .Labels.x nil}} {{urlquery .Labels.x}} {{1 | and 2}}", "<nil> <nil> %3Cno+value%3E 1"],
  ['{{printf "%+05d|%-4x|%#o|%#b|%O|% d" 7 255 8 5 8 1}}', "+0007|ff  |010|0b101|0o10| 1"],
  ['{{printf "%c %q %#U %+q %c" 233 233 233 233 -1}}', "é 'é' U+00E9 'é' '\\u00e9' \ufffd"],
  ['{{printf "%6s|%.4s|%# X|%#q" .Name .Name "ab" "a"}}', "  café|café|0X61 0X62|`a`"],
  ['{{printf "%q" "\\x00\\xff\\t\\u00a0é"}}', '"\\x00\\xff\\t\\u00a0é"'],
  ['{{printf "%.0f %.0f %.2f %07.2f" 0.5 2.5 9.995 -1.5}}', "0 2 9.99 -001.50"],
  ['{{printf "%e %.3G %.0f" 1.5 1234.5 1e21}}', "1.500000e+00 1.23E+03 1000000000000000000000"],
  ['{{printf "%[2]s %[1]s %[3]s" "a" "b"}}', "b a %!s(BADINDEX)"],
  ['{{printf "%*d|%.*f|%*d|%" -3 1 1 0.25 "x" 2}}', "1  |0.2|%!(BADWIDTH)2|%!(NOVERB)"],
  ['{{printf "%d %s" .ByScheme.gs nil}}', "[%!d(string=g)] %!s(<nil>)"],
  ['{{printf "%T %T %#v %#v" .Jars 1.5 "a" (index "a" 0)}}', '[]string float64 "a" 0x61'],
];

for (const [template, output] of OUTPUTS) {
  Deno.test(`template ${JSON.stringify(template)} renders`, () => {
    assert.equal(renderTemplate(template, DATA), output);
  });
}

const ERRORS = [
  ["a\n😀{{ .name }}", 'template line 2, column 5: there is no field .name; did you mean ".Name"?'],
  ["x{{if 1}}", "template line 1, column 4: {{if}} has no {{end}}"],
  ["x{{1 ", 'template line 1, column 2: the action is not closed with "}}"'],
  ["{{print (len 1)}}", "template line 1, column 10: len cannot take a value of type int"],
  ["{{.Labels.app-name}}", /cannot hold "-"; to read such a key, write index MAP "KEY"/],
  ["{{.constructor}}", /there is no field \.constructor/],
  ["{{constructor}}", /there is no function "constructor"/],
  ["{{prinf}}", /did you mean "print/],
  ["{{else}}", /\{\{else\}\} has no block to close/],
  ["{{if 1}}{{else}}{{else}}{{end}}", /expected "end", not "else"/],
  ["{{$x = 1}}", /the variable \$x is not defined/],
  ["{{range $i, $v := 2}}{{end}}", /a range over an integer takes one variable/],
  ["{{not}}", /not takes 1 argument, not 0/],
  ["{{eq 1}}", /eq takes at least 2 arguments, not 1/],
  ["{{eq 1 1.0}}", /cannot compare a value of type int with a value of type float64/],
  ['{{.Jars | join ","}}', /join takes a list and then a string/],
  ['{{1"secret"}}', /expected "}}", not a quoted string$/],
  ["{{9223372036854775808}}", /too large/],
  ["{{08}}", /not an integer or a decimal number/],
  ["{{1i}}", /not an integer or a decimal number/],
  ["{{'ab'}}", /single quotes hold one character/],
  ['{{"\\d"}}', /invalid escape/],
  ["{{slice .Name 0 4}}", /not valid UTF-8/],
  ['{{printf "%x" 1.5}}', /not supported/],
  ['{{printf "%#v" .Jars}}', /not supported/],
  ['{{printf "%T" .}}', /not supported/],
  ...["define", "template", "block", "call", "html", "js"].map((word) => [
    `{{${word} "x"}}`,
    `template line 1, column 3: "${word}" is not supported`,
  ]),
];

for (const [template, message] of ERRORS) {
  Deno.test(`template ${JSON.stringify(template)} is refused`, () => {
    assert.throws(() => renderTemplate(template, DATA), { name: "InputError", message });
  });
}

Deno.test("a field with no value fails only where it is read or printed", () => {
  const data = { Namespace: { error: "no namespace" }, Name: "a" };
  for (const action of [".Namespace", "$.Namespace", ".", 'printf "%q" $', "or .Namespace 1"]) {
    assert.throws(() => renderTemplate(`{{${action}}}`, data), /column \d+: no namespace$/);
  }
  assert.equal(renderTemplate("{{with .}}{{or .Name .Namespace}}{{end}}", data), "a");
});

Deno.test("the struct prints its fields in the order given", () => {
  const data = { B: "b", A: { lists: {} } };
  assert.equal(renderTemplate('{{.}} {{printf "%+v" .}}', data), "{b map[]} {B:b A:map[]}");
});
