// After a deliberate change, renew an expected file with:
//   bin/precast render --allow-exec examples/NAME > tests/examples/expected/NAME.yaml
import assert from "node:assert/strict";
import { isLocalConfig } from "../../src/kube/metadata.ts";
import { readTree, scratch } from "../support/files.ts";
import { kptRender, objectsIn } from "../support/kpt.ts";
import { output, precast, ROOT, testWith } from "../support/process.ts";
import { objects, sortObjects } from "../support/run.ts";

const EXAMPLES = [...Deno.readDirSync(`${ROOT}/examples`)].map(({ name }) => name)
  .filter((name) => "kustomization.yaml" in readTree(`${ROOT}/examples/${name}`));
const expectedOf = (name) => Deno.readTextFileSync(`${import.meta.dirname}/expected/${name}.yaml`);

for (const name of EXAMPLES) {
  const path = `${ROOT}/examples/${name}`;

  Deno.test(`examples/${name} renders as expected, with no warning`, async () => {
    const { code, stdout, stderr } = await precast(["render", "--strict", "--allow-exec", path]);
    assert.equal(code, 0, stderr);
    assert.equal(stdout, expectedOf(name));
  });

  testWith(["kpt"], `kpt agrees on examples/${name}`, async () => {
    using dir = scratch(readTree(path));
    const { "kustomization.yaml": _, ...files } = await kptRender(dir);
    const applied = objectsIn(files).filter((object) => !isLocalConfig(object));
    assert.deepEqual(sortObjects(applied), sortObjects(objects(expectedOf(name))));
    assert.equal(
      await output("precast", ["render", "--allow-exec", dir.path]).then((text) =>
        objects(text).length
      ),
      applied.length,
    );
  });

  testWith(["kustomize"], `kustomize agrees on examples/${name}`, async () => {
    const built = await output("kustomize", [
      "build",
      "--enable-alpha-plugins",
      "--enable-exec",
      path,
    ]);
    assert.deepEqual(sortObjects(objects(built)), sortObjects(objects(expectedOf(name))));
  });
}

testWith(["kpt", "git"], "the repository is a working package", async () => {
  assert.equal(await output("precast", ["render"], { cwd: ROOT }), expectedOf("platform"));

  using dir = scratch();
  const copy =
    'git ls-files -z --cached --others --exclude-standard | tar --null -T - -cf - | tar -xf - -C "$0"';
  await output("sh", ["-c", copy, dir.path], { cwd: ROOT });
  const before = dir.files();
  const after = await kptRender(dir);
  const changed = Object.keys({ ...before, ...after }).filter((name) =>
    before[name] !== after[name]
  );
  assert.ok(changed.includes("examples/platform/ci/smoke-test.snapshot.precast.yaml"));
  assert.deepEqual(changed.filter((name) => !name.startsWith("examples/")), []);
});
