// The checksums and the report, held against a plain model of who reads which key.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { equal } from "../../src/data/mod.ts";
import { ALL, object, snapshot } from "./fixtures.ts";
import { container, items, readers, variable, volume, workload } from "./pods.ts";

const KEYS = ["a", "b", "c"];

const MAKERS = {
  configMap: (name, data) => object("v1", "ConfigMap", name, { data }),
  plain: (name, stringData) => object("v1", "Secret", name, { stringData }),
  sealed: (name, encryptedData) =>
    object("bitnami.com/v1alpha1", "SealedSecret", name, { spec: { encryptedData } }),
  external: (name, versions) =>
    object("external-secrets.io/v1", "ExternalSecret", name, {
      spec: {
        data: Object.entries(versions)
          .map(([secretKey, version]) => ({ secretKey, remoteRef: { key: secretKey, version } })),
      },
    }),
};

const SOURCES = ["configMap", "configMap", "plain", "plain", "sealed", "external"]
  .map((maker, i) => ({ maker, name: `source-${i}` }));

const data = fc.dictionary(fc.constantFrom(...KEYS), fc.constantFrom("1", "2"), {
  noNullPrototype: true,
});
/** The data of each source, or null if it is absent. */
const state = fc.tuple(...SOURCES.map(() => fc.option(data, { freq: 8 })));

const read = fc.record({
  source: fc.nat(SOURCES.length - 1),
  way: fc.constantFrom("key", "envFrom", "volume", "items", "projected", "subPath", "itemPath"),
  key: fc.constantFrom(...KEYS),
  place: fc.constantFrom("main", "init", "sidecar"),
  optional: fc.boolean(),
});

const keysOf = ({ way, key }) => way === "envFrom" || way === "volume" ? KEYS : [key];

function toPod(reads) {
  const pod = { containers: [container()], initContainers: [], volumes: [] };
  reads.forEach(({ source, way, key, place, optional }, i) => {
    const { maker, name } = SOURCES[source];
    const target = maker === "configMap" ? name : { secret: name };
    const selector = (rest) => ({ [target.secret ? "secret" : "configMap"]: { name, ...rest } });
    const mounted = (ofVolume, subPath?) => {
      pod.volumes.push({ ...ofVolume, name: `v${i}` });
      return { volumeMounts: [{ name: `v${i}`, mountPath: "/v", subPath }] };
    };
    const fields = {
      key: () => ({ env: [variable(key, target, { optional })] }),
      envFrom: () => ({
        envFrom: [{ [target.secret ? "secretRef" : "configMapRef"]: { name, optional } }],
      }),
      volume: () => mounted(volume(target, { optional })),
      items: () => mounted(volume(target, { optional, ...items(key) })),
      projected: () => mounted({ projected: { sources: [selector({ optional, ...items(key) })] } }),
      subPath: () => mounted(volume(target, { optional }), key),
      itemPath: () => mounted(volume(target, { optional, ...items(...KEYS) }), `in/${key}.txt`),
    }[way]();
    const restartPolicy = place === "sidecar" ? "Always" : undefined;
    pod[place === "main" ? "containers" : "initContainers"]
      .push(container({ name: `c${i}`, restartPolicy, ...fields }));
  });
  return pod;
}

async function render(values, deployments) {
  const sources = SOURCES.flatMap(({ maker, name }, i) =>
    values[i] ? MAKERS[maker](name, values[i]) : []
  );
  const result = await snapshot([...sources, ...deployments], ALL);
  assert.deepEqual(result.errors, []);
  return result;
}

Deno.test("a Deployment rolls if a key that it reads changes, and only then", async () => {
  const seen = { rolled: 0, spared: 0 };
  const property = fc.asyncProperty(
    fc.array(fc.array(read, { minLength: 1, maxLength: 4 }), { minLength: 3, maxLength: 3 }),
    state,
    state,
    fc.uniqueArray(fc.nat(SOURCES.length - 1), { minLength: 1, maxLength: 3 }),
    async (pods, old, edits, edited) => {
      const current = old.map((values, i) => edited.includes(i) ? edits[i] : values);
      const deployments = pods.map((reads, i) => workload(toPod(reads), { name: `web-${i}` }));
      const [before, after] = [await render(old, deployments), await render(current, deployments)];
      const found = readers(before.items, after.items);
      assert.deepEqual(found.filter(({ effect }) => !["rolls", "broken"].includes(effect)), []);

      pods.forEach((reads, i) => {
        const name = `web-${i}`;
        const isChanged = reads.some((read) =>
          keysOf(read).some((key) => old[read.source]?.[key] !== current[read.source]?.[key])
        );
        const [a, b] = [before, after].map(({ one }) => one("Deployment", name).spec.template);
        assert.equal(!equal(a, b), isChanged, name);
        if (isChanged) assert.ok(found.some((reader) => reader.name === name), name);
        seen[isChanged ? "rolled" : "spared"]++;
      });
    },
  );
  await fc.assert(property, { seed: 25, numRuns: 300 });
  assert.ok(seen.rolled > 200 && seen.spared > 200, JSON.stringify(seen));
});

Deno.test("a value that moves from one optional object to another rolls", async () => {
  const reads = [0, 1].map((source) => ({
    source,
    way: "key",
    key: "a",
    place: "main",
    optional: true,
  }));
  const web = [workload(toPod(reads))];
  const [a, b] = [await render([{ a: "1" }, {}], web), await render([{}, { a: "1" }], web)];
  assert.notDeepEqual(a.one("Deployment").spec.template, b.one("Deployment").spec.template);
});
