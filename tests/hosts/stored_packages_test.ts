// What users have stored with an earlier release must open in this one. See tests/fixtures.
import assert from "node:assert/strict";
import { withoutAnnotation } from "../../src/kube/metadata.ts";
import { readTree, scratch } from "../support/files.ts";
import { kptRender, objectsIn, stream } from "../support/kpt.ts";
import { precast, ROOT, testWith } from "../support/process.ts";
import { assertMentions, objects, sortObjects } from "../support/run.ts";

/** The settings that the changelog tells users to add, where they have not set them. */
const upgrade = (spec) => ({
  functions: ["step", "flink", "synthesis", "agent", "snapshot"],
  ...spec,
  snapshot: {
    configMapSelector: { matchLabels: { "app.kubernetes.io/name": "project-delivery" } },
    pin: true,
    pinSources: false,
    workloadMode: "copy",
    ...spec.snapshot?.secretSelector && { secretSalt: "0123456789abcdef0123456789abcdef" },
    ...spec.snapshot,
  },
});

const mapFiles = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text, name)]));

const withSpec = (files, change) =>
  mapFiles(files, (text, name) => {
    if (!/(^|\/)precast\.yaml$/.test(name)) return text;
    const [settings] = objects(text);
    return stream({ ...settings, spec: change(settings.spec) });
  });

function fixture(path) {
  const files = Object.entries(readTree(`${ROOT}/tests/fixtures/${path}`))
    .map(([name, text]) => [name.replace("_Kptfile", "Kptfile"), text]);
  return withSpec(Object.fromEntries(files), upgrade);
}

const note = ({ metadata }, key) => metadata.annotations?.[`precast.dev/${key}`];
const generatedNames = (items) =>
  items.filter((item) => note(item, "generated-by"))
    .map(({ kind, metadata }) => `${kind} ${metadata.name}`).sort();

/** Deleting one of these is what undoes step, flink and synthesis. */
const DELETED_KINDS = ["Pipeline", "FlinkJob", "Composition", "Symphony"];

const UNDO = {
  agent: { uninject: true },
  snapshot: { templateSelector: { matchLabels: { nothing: "has-this" } }, pinSources: false },
};

function withUndoSteps(files) {
  return mapFiles(
    withSpec(files, (spec) => ({ ...spec, ...UNDO })),
    (text, name) =>
      name.endsWith("Kptfile") ? text : stream(
        ...objects(text).filter(({ kind }) => !DELETED_KINDS.includes(kind))
          .map((object) => withoutAnnotation(object, "precast.dev/snapshot")),
      ),
  );
}

/** Each package, with the files that its first render changes, and the copies that then get shared. */
const PACKAGES = {
  "v1/platform": {},
  "v1/nested": {},
  "v2/platform": { changed: ["shop/mailer.yaml"] },
  "v2/nested": {
    changed: [
      "ci.snapshot.precast.yaml",
      "ci.yaml",
      "plain/web.yaml",
      "team/notify.snapshot.precast.yaml",
      "team/notify.yaml",
    ],
    shared: ["chat", "scripts"],
  },
  "v2/unnamed": {},
};

for (const [name, { changed = [], shared = [] }] of Object.entries(PACKAGES)) {
  const [sources, stored] = [fixture(`${name}/sources`), fixture(`${name}/rendered`)];
  const isShared = (item) => shared.includes(note(item, "snapshot-of"));
  const assertSameNames = (items) => {
    const lasting = (items) => generatedNames(items.filter((item) => !isShared(item)));
    assert.ok(lasting(items).some((title) => title.startsWith("WorkflowTemplate")));
    assert.deepEqual(lasting(items), lasting(objectsIn(stored)));
    assert.equal(items.filter(isShared).length, shared.length);
  };

  Deno.test(`${name} gets the names that it has stored, from its sources alone`, async () => {
    using dir = scratch(sources);
    assertSameNames(objects((await precast(["render"], { cwd: dir.path })).stdout));
  });

  testWith(["kpt"], `${name} keeps its names in a render, and then passes check`, async () => {
    using dir = scratch(stored);
    const files = await kptRender(dir);
    assertSameNames(objectsIn(files));
    const paths = new Set(Object.keys({ ...stored, ...files }));
    assert.deepEqual([...paths].filter((path) => files[path] !== stored[path]).sort(), changed);

    // The release that rendered it warned of these too.
    const known = "--set=ignore=flink/default-account,flink/stateless-upgrade";
    const { code, stderr } = await precast(["check", "--strict", known], { cwd: dir.path });
    assertMentions(stderr, /^ok: .*compared \d packages? rendered in place/);
    assert.equal(code, 0);
  });

  testWith(["kpt"], `${name} can be undone as it was stored`, async () => {
    using dir = scratch(withUndoSteps(stored));
    assert.deepEqual(
      sortObjects(objectsIn(await kptRender(dir))),
      sortObjects(objectsIn(withUndoSteps(sources))),
    );
  });
}
