// Wherever a secret is kept and however it is repeated, masking leaves no trace of it.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { masked } from "../../src/review/objects/secrets.ts";
import { SecretValues } from "../../src/secrets/mod.ts";
import { custom, ENCODINGS, holding, KEEPERS } from "./support.ts";

const known = (...objects) => new SecretValues(objects.map((object) => ({ object })));

for (const [name, keep] of Object.entries(KEEPERS)) {
  Deno.test(`a value kept in ${name} is hidden there and elsewhere`, () => {
    const keeper = keep("tulip-4471");
    const secrets = known(keeper);
    assert.equal(secrets.hide("a tulip-4471 b"), "a hidden b");
    assert.doesNotMatch(JSON.stringify(masked(keeper, undefined, "new", known())), /tulip|dHVsaX/);
  });
}

Deno.test("a value is found through any two encodings", async () => {
  const encoding = fc.constantFrom(...Object.keys(ENCODINGS));
  const symbols = fc.string({ unit: fc.constantFrom(..."\"'\\%+&<=/:@# é€😀n4u"), maxLength: 6 });
  await fc.assert(
    fc.property(symbols, encoding, encoding, (middle, first, second) => {
      const [one, two] = ["Xk3q", "Zp8w"].map((ends) => {
        const value = `${ends}${middle}${ends}`;
        const text = ENCODINGS[second](ENCODINGS[first](value));
        return known(holding(value)).hide(text).replace(/\s|hidden/g, "");
      });
      assert.equal(one, two);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

Deno.test("a value that looks ordinary is hidden only where a secret would stand", () => {
  const secrets = known(holding("swordfish"), holding("hunter2"));
  const spec = {
    image: "swordfish:1",
    webhooks: [{ name: "swordfish" }],
    note: "hunter2, not hunter22",
    password: "swordfish",
    env: [{ name: "DB_PASSWORD", value: "swordfish" }],
    args: ["--password=swordfish", "db://me:swordfish@host", btoa("me:swordfish")],
  };
  assert.deepEqual(masked(custom(spec), undefined, "new", secrets).spec, {
    image: "swordfish:1",
    webhooks: [{ name: "swordfish" }],
    note: "hidden, not hunter22",
    password: "hidden",
    env: [{ name: "DB_PASSWORD", value: "hidden" }],
    args: ["--password=hidden", "db://me:hidden@host", "hidden"],
  });
});

Deno.test("names, placeholders and common settings in a Secret hide nothing else", () => {
  const stringData = {
    host: "orders-db.shop.svc.cluster.local",
    region: "eu-west-1",
    password: "postgres",
    token: "${API_TOKEN}",
    file:
      "#!/bin/bash\nset -eu\n# ----------------\nenabled: true\nexistingSecret: orders-db\nlevel: info\n",
  };
  const secrets = known({ ...holding(""), stringData }, custom({}, "postgres-0"));
  for (const line of Object.values(stringData).join("\n").split("\n")) {
    assert.equal(secrets.hide(line), line);
  }
});

Deno.test("a value is hidden as the number that YAML makes of it, and apart from its setting", () => {
  const secrets = known(holding("0091827364"), holding("level: info\nsmtp: tulip-4471\n"));
  assert.deepEqual(
    masked(custom({ pin: 91827364, port: 8080, relay: "tulip-4471" }), undefined, "new", secrets)
      .spec,
    { pin: "hidden", port: 8080, relay: "hidden" },
  );
});
