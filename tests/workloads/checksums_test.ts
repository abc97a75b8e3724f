import assert from "node:assert/strict";
import { writeYaml } from "../../src/yaml/write.ts";
import { scratch } from "../support/files.ts";
import { output, testWith } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";
import {
  ALL,
  annotated,
  checksum,
  CONFIG_MAPS,
  configMap,
  configMapName,
  COPIES,
  deployment,
  job,
  LOCAL,
  object,
  podTemplate,
  secret,
  SECRETS,
  snapshot,
  withConfigMap,
  withSecret,
} from "./fixtures.ts";

const WEB = deployment("web", withSecret("db"));
const BOTH = deployment("web", withSecret("db"), withSecret("api"));

const sum = async (items, ...rest) => checksum((await snapshot(items, ...rest)).one("Deployment"));
const without = (items, name) => items.filter(({ metadata }) => metadata.name !== name);

Deno.test("a Secret is left as it is, and its value is nowhere else", async () => {
  const { items, text, warnings } = await snapshot([secret("db"), WEB]);
  assert.deepEqual([items.length, items[0], warnings], [2, secret("db"), []]);
  // Users have stored this, and another would restart all their pods.
  assert.equal(
    checksum(items[1]),
    "007ba02db650cd8596ff7603bf137cfd7b3b34bee62413c9519f67e5f101e982",
  );
  assert.equal(text.split("hunter2").length, 2);
  assert.ok(!text.includes(btoa("hunter2")));
});

Deno.test("the checksum follows what the server would store, and nothing else", async () => {
  const spelled = (rest) => sum([object("v1", "Secret", "db", rest), WEB]);
  const expected = await spelled({ stringData: { a: "é", b: "" } });
  for (
    const same of [
      { data: { b: "", a: "w6k=" } },
      { data: { a: "w6\nk=\n", b: null }, type: "Opaque" },
      {
        data: { a: "b2xk", b: "" },
        stringData: { a: "é" },
        metadata: { labels: { new: "label" } },
      },
    ]
  ) assert.equal(await spelled(same), expected);
  for (const other of [{ a: "e", b: "" }, { a: "é" }, { a: "", b: "é" }, { a: 1234, b: "" }]) {
    assert.notEqual(await spelled({ stringData: other }), expected);
  }
  assert.notEqual(
    await sum([secret("db", "1"), secret("api", "2"), BOTH]),
    await sum([secret("db", "2"), secret("api", "1"), BOTH]),
  );
});

Deno.test("every way to read a Secret counts, and a pull secret does not", async () => {
  const using = (spec) => {
    const template = podTemplate("web");
    const web = { spec: { template: { ...template, spec: { ...template.spec, ...spec } } } };
    return sum([secret("db"), object("apps/v1", "Deployment", "web", web)]);
  };
  const env = [{ name: "P", valueFrom: { secretKeyRef: { name: "db", key: "password" } } }];
  assert.ok(await using({ initContainers: [{ name: "init", env }] }));
  assert.ok(await using({ volumes: [{ secret: { secretName: "db" } }] }));
  assert.ok(await using({ volumes: [{ projected: { sources: [{ secret: { name: "db" } }] } }] }));
  assert.equal(await using({ imagePullSecrets: [{ name: "db" }] }), undefined);
});

Deno.test("both the workload and the Secret must be selected", async () => {
  const chosen = (choice) => annotated(secret("db"), { "precast.dev/snapshot": choice });
  const labelled = { ...ALL, secretSelector: { matchLabels: { roll: "please" } } };
  const elsewhere = { ...secret("db"), metadata: { name: "db", namespace: "other" } };
  assert.ok(await sum([chosen("true"), WEB], labelled));
  assert.equal(await sum([secret("db"), WEB], labelled), undefined);
  assert.equal(await sum([chosen("false"), WEB]), undefined);
  assert.equal(await sum([chosen("true"), WEB], { workloadSelector: {} }), undefined);
  assert.equal(await sum([elsewhere, WEB]), undefined);

  const idle = await snapshot([secret("db"), WEB], { secretSelector: {} });
  assert.deepEqual(idle.items, [secret("db"), WEB]);
  assertMentions(idle.infos, "secretSelector", "no workload is selected");
});

Deno.test("an object counts if it only lacks a namespace, unless it may be one of several", async () => {
  const inNamespace = (item, namespace?) => ({
    ...item,
    metadata: { ...item.metadata, namespace },
  });
  const web = deployment("web", withSecret("db"), withConfigMap("conf"));
  const expected = (await snapshot([secret("db"), configMap("conf"), web])).one("Deployment");
  const result = await snapshot([inNamespace(secret("db")), inNamespace(configMap("conf")), web]);
  assert.deepEqual([result.one("Deployment"), result.warnings], [expected, []]);
  const elsewhere = { ...ALL, defaultNamespace: "other" };
  assert.equal(await sum([inNamespace(secret("db")), WEB], elsewhere), undefined);

  const unclear = [secret("db"), inNamespace(secret("db"), "other"), inNamespace(WEB)];
  assertMentions((await snapshot(unclear)).warnings, "defaultNamespace", "[snapshot/near-miss]");
  assert.ok(await sum(unclear, { ...ALL, defaultNamespace: "default" }));
  assert.deepEqual((await snapshot(unclear, { ...ALL, external: ["Secret/db"] })).warnings, []);
  assert.deepEqual((await snapshot([WEB])).warnings, []);
});

Deno.test("a SealedSecret stands for its Secret, with the labels of its template", async () => {
  const sealed = (password, team = "shop") =>
    object("bitnami.com/v1alpha1", "SealedSecret", "db", {
      spec: { encryptedData: { password }, template: { metadata: { labels: { team } } } },
    });
  const shop = { ...ALL, secretSelector: { matchLabels: { team: "shop" } } };
  const first = await sum([sealed("AgA1"), WEB], shop);
  assert.ok(first);
  assert.equal(await sum([sealed("AgA1", "other"), WEB]), first);
  assert.notEqual(await sum([sealed("AgA2"), WEB], shop), first);
  assert.equal(await sum([sealed("AgA1", "other"), WEB], shop), undefined);
});

Deno.test("an ExternalSecret stands for its target, beside a Secret that it adds to", async () => {
  const external = (name, version, rest = {}) =>
    object("external-secrets.io/v1beta1", "ExternalSecret", name, {
      spec: { data: [{ secretKey: "password", remoteRef: { key: "db", version } }], ...rest },
    });
  const target = { name: "db" };
  const first = await sum([external("db", "1"), WEB]);
  assert.ok(first);
  assert.equal(await sum([external("vault", "1", { target, refreshInterval: "1h" }), WEB]), first);
  assert.notEqual(await sum([external("db", "2"), WEB]), first);
  assert.equal(await sum([external("db", "1", { target: { name: "other" } }), WEB]), undefined);

  const merged = (password, version) =>
    sum([secret("db", password), external("vault", version, { target }), WEB]);
  assert.equal(
    new Set([await merged("a", "1"), await merged("b", "1"), await merged("a", "2")]).size,
    3,
  );
});

testWith(["sops", "age-keygen"], "SOPS: an edit rolls, and a new label does not", async () => {
  using dir = scratch({
    "db.yaml": writeYaml(secret("db")),
    "conf.yaml": writeYaml(configMap("conf")),
  });
  const options = {
    cwd: dir.path,
    env: { SOPS_AGE_KEY_FILE: "key", SOPS_DISABLE_VERSION_CHECK: "1" },
  };
  await output("age-keygen", ["-o", "key"], options);
  const [recipient] = dir.read("key").match(/age1\w+/);
  const sops = async (file, command, ...args) => {
    await output("sops", [command, ...args.map((arg) => arg === "-" ? file : arg)], options);
    return objects(dir.read(file))[0];
  };
  const encrypt = (file) =>
    sops(
      file,
      "encrypt",
      "--in-place",
      "--age",
      recipient,
      "--encrypted-regex",
      "^(data|stringData)$",
      "-",
    );

  const encrypted = await encrypt("db.yaml");
  const { items } = await snapshot([encrypted, WEB]);
  assert.deepEqual(items[0], encrypted);
  assert.ok(checksum(items[1]));
  const labelled = await sops("db.yaml", "set", "-", '["metadata"]["labels"]', '{"a": "b"}');
  assert.equal(await sum([labelled, WEB]), checksum(items[1]));
  const edited = await sops("db.yaml", "set", "-", '["stringData"]["password"]', '"new"');
  assert.notEqual(await sum([edited, WEB]), checksum(items[1]));

  // A copy would hold ciphertext that nothing can decrypt.
  const conf = await encrypt("conf.yaml");
  const result = await snapshot([conf, deployment("web", withConfigMap("conf"))], COPIES);
  assert.deepEqual(result.all("ConfigMap"), [conf]);
  assert.ok(checksum(result.one("Deployment"), CONFIG_MAPS));
});

Deno.test("a Pod and a Job are left alone, and other kinds get it on their template", async () => {
  const template = podTemplate("app", withSecret("db"));
  const fixed = [
    object("v1", "Pod", "once", { spec: template.spec }),
    job("once", withSecret("db")),
  ];
  const optIn = { annotations: { "precast.dev/snapshot": "true" } };
  const result = await snapshot([
    ...fixed,
    secret("db"),
    object("batch/v1", "CronJob", "nightly", { spec: { jobTemplate: { spec: { template } } } }),
    object("serving.knative.dev/v1", "Service", "app", { metadata: optIn, spec: { template } }),
    object("example.com/v1", "Database", "app", { metadata: optIn, spec: withSecret("db") }),
  ]);
  assert.deepEqual(result.items.slice(0, 2), fixed);
  assert.ok(checksum(result.one("CronJob").spec.jobTemplate));
  assert.ok(checksum(result.one("Service")));
  assert.equal(result.warnings.length, 1);
  assertMentions(result.warnings, "Database", "Secret/db", "[snapshot/no-pod-template]");
});

Deno.test("a template's annotations are never overwritten for being malformed", async () => {
  const web = structuredClone(WEB);
  web.spec.template.metadata.annotations = ["a"];
  const { errors } = await snapshot([secret("db"), web]);
  assertMentions(errors, "spec.template.metadata.annotations", "must be a map");
});

Deno.test("a Secret that is out of sight still counts, and one that was deleted does not", async () => {
  const { items } = await snapshot([secret("db"), secret("api"), BOTH]);
  const edited = [secret("db", "new"), items[2]];
  assert.equal(
    await sum(edited, ALL, "selection"),
    await sum([secret("db", "new"), secret("api"), BOTH]),
  );
  for (const view of ["list", "full"]) {
    assert.equal(await sum(edited, ALL, view), await sum([secret("db", "new"), BOTH]));
  }
  assert.equal(await sum([items[2]], { workloadSelector: {} }, "selection"), undefined);
});

Deno.test("output fed back without its local-config Secret is unchanged", async () => {
  const { items } = await snapshot([annotated(secret("db"), LOCAL), secret("api"), BOTH]);
  const applied = without(items, "db");
  assert.deepEqual((await snapshot(applied)).items, applied);
  assert.notEqual(await sum(applied, ALL, "full"), checksum(items[2]));
});

Deno.test("a record that a merge has spoilt is an error, and its cure gives a fresh render", async () => {
  const { items } = await snapshot([secret("db"), WEB]);
  const spoilt = annotated(items[1], { "precast.dev/checksum-inputs": "<<<<<<<" });
  assertMentions((await snapshot([secret("db"), spoilt])).errors, "checksum-inputs", '"{}"');
  const cured = annotated(items[1], { "precast.dev/checksum-inputs": "{}" });
  assert.deepEqual((await snapshot([secret("db"), cured])).items, items);
});

Deno.test("checksum mode copies only what would otherwise never be applied", async () => {
  const web = deployment(
    "web",
    withConfigMap("local"),
    withConfigMap("conf"),
    withConfigMap("gone"),
  );
  const result = await snapshot(
    [annotated(configMap("local"), LOCAL), configMap("conf"), web],
  );
  assert.deepEqual(result.one("ConfigMap", "conf"), configMap("conf"));
  assert.equal(result.all("ConfigMap").length, 3);
  assert.match(configMapName(result.one("Deployment")), /^local-\w{16}$/);
  assert.deepEqual(Object.keys(result.one("Deployment").spec.template.metadata.annotations), [
    CONFIG_MAPS,
  ]);
  assertMentions(result.warnings, "ConfigMap default/gone", "[snapshot/missing-reference]");
});

Deno.test("a change of mode equals a fresh render", async () => {
  const sources = [
    configMap("conf"),
    secret("db"),
    deployment("web", withConfigMap("conf"), withSecret("db")),
  ];
  const copied = await snapshot(sources, COPIES);
  const summed = await snapshot(sources, ALL);
  assert.equal(
    checksum(copied.one("Deployment"), SECRETS),
    checksum(summed.one("Deployment"), SECRETS),
  );
  assert.deepEqual(
    (await snapshot(copied.items, ALL)).items,
    summed.items,
  );
  assert.deepEqual((await snapshot(summed.items, COPIES)).items, copied.items);
});
