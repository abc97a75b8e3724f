// What goes into a checksum. property_test.ts covers the ways in which a pod reads a key.
import assert from "node:assert/strict";
import { equal } from "../../src/data/mod.ts";
import { assertMentions } from "../support/run.ts";
import {
  ALL,
  annotated,
  checksum,
  CONFIG_MAPS,
  COPIES,
  LOCAL,
  object,
  snapshot,
} from "./fixtures.ts";
import { byEnvFrom, byMount, byVariable, conf, container, volume, workload } from "./pods.ts";

const DB = { secret: "db" };
const secret = (password, name = "db") =>
  object("v1", "Secret", name, { stringData: { password } });

/** Whether `web` rolls when `version(1)` gives way to `version(2)`. */
async function rolls(version, web, settings = ALL) {
  const render = async (n) => {
    const { one, errors } = await snapshot([version(n), web].flat(), settings);
    assert.deepEqual(errors, []);
    return one("Deployment").spec.template;
  };
  return !equal(await render("1"), await render("2"));
}

const ofConf = (a) => conf({ a });
const NO_SALT = { ...ALL, secretSalt: undefined };

Deno.test("a checksum of a whole ConfigMap is the one that clusters hold", async () => {
  const { one } = await snapshot([ofConf("1"), workload(byEnvFrom())]);
  assert.equal(
    checksum(one("Deployment"), CONFIG_MAPS),
    "501bc1823332ea9636fc2d5d5cd6f1582dcad9bf3e81c18fba65db967ff51dbc",
  );
});

Deno.test("an empty object is left alone in either mode, and needs no salt", async () => {
  const pod = byMount();
  pod.containers[0].envFrom = [{ secretRef: { name: "db" } }];
  const sources = [conf(), object("v1", "Secret", "db"), workload(pod)];
  for (const workloadMode of ["checksum", "copy"]) {
    assert.deepEqual((await snapshot(sources, { ...NO_SALT, workloadMode })).items, sources);
  }
});

Deno.test("of a hook and an ordinary object of one name, the ordinary one counts", async () => {
  const [web, hook] = [workload(byEnvFrom()), { "helm.sh/hook": "pre-install" }];
  assert.ok(await rolls((a) => [ofConf(a), annotated(ofConf("same"), hook)], web));
  assert.ok(!await rolls((a) => [ofConf("same"), annotated(ofConf(a), hook)], web));
});

Deno.test("in either mode, an edit rolls if it is applied, even where no copy is made", async () => {
  const web = workload(byEnvFrom());
  const marked = (annotations) => (a) => annotated(ofConf(a), annotations);
  const rules = [{
    apiGroups: [""],
    resources: ["configmaps"],
    resourceNames: ["conf"],
    verbs: ["update"],
  }];
  const writer = object("rbac.authorization.k8s.io/v1", "Role", "writer", { rules });
  for (const settings of [ALL, COPIES]) {
    assert.ok(await rolls((a) => [ofConf(a), writer], web, settings));
    assert.ok(!await rolls(marked({ "argocd.argoproj.io/hook": "Skip" }), web, settings));
    assert.ok(
      !await rolls(marked({ "service.beta.openshift.io/inject-cabundle": "true" }), web, settings),
    );
  }
});

Deno.test("a workload that SOPS has encrypted in part is not edited, and that is said", async () => {
  const web = { ...workload(byEnvFrom()), sops: { version: "3" } };
  for (const settings of [ALL, COPIES]) {
    const { items, warnings } = await snapshot([ofConf("1"), web], settings);
    assert.deepEqual(items, [ofConf("1"), web]);
    assertMentions(warnings, "SOPS", "[snapshot/cannot-roll]");
  }
});

Deno.test("a volume that nothing mounts counts, and so does a CSI volume's Secret", async () => {
  assert.ok(await rolls(ofConf, workload({ containers: [container()], volumes: [volume()] })));
  const csi = { name: "files", csi: { driver: "d", nodePublishSecretRef: { name: "db" } } };
  assert.ok(await rolls(secret, workload(byMount(csi))));
});

Deno.test("a plain Secret needs a salt, which keys all that is written of it", async () => {
  const sources = [secret("hunter2"), workload(byEnvFrom(DB))];
  assertMentions((await snapshot(sources, NO_SALT)).errors, "secretSalt", "Secret default/db");
  assertMentions((await snapshot(sources, { ...ALL, secretSalt: " " })).errors, "secretSalt");
  assert.deepEqual((await snapshot([secret("unread"), workload(byEnvFrom())], NO_SALT)).errors, []);

  const digests = async (secretSalt) => {
    const { one, items } = await snapshot(sources, { ...ALL, secretSalt });
    assert.ok(!JSON.stringify(items).includes(secretSalt));
    return JSON.stringify(one("Deployment")).match(/[\da-f]{16,}/g);
  };
  const [a, b] = [await digests("first-salt"), await digests("second-salt")];
  assert.deepEqual([a.length, new Set([...a, ...b]).size], [2, 4]);
});

Deno.test("settings that would take the salt to the cluster are refused", async () => {
  const settings = conf({ "snapshot.secretSalt": ALL.secretSalt }, "settings");
  const { errors } = await snapshot([settings]);
  assertMentions(errors, "ConfigMap default/settings", "local-config");
  assert.ok(!errors.join().includes(ALL.secretSalt));
  assert.deepEqual((await snapshot([annotated(settings, LOCAL)])).errors, []);
});

Deno.test("ciphertext needs no salt, and a salt does not change its checksum", async () => {
  const encrypted = (password) => ({ ...secret(password), sops: { version: "3" } });
  const web = workload(byEnvFrom(DB));
  const sum = async (settings) =>
    checksum(
      (await snapshot([encrypted("ENC[AES256_GCM,data:1]"), web], settings)).one("Deployment"),
    );
  assert.ok(await sum(NO_SALT));
  assert.equal(await sum(NO_SALT), await sum(ALL));
  assertMentions(
    (await snapshot([encrypted("left in the clear"), web], NO_SALT)).errors,
    "secretSalt",
  );
});

const external = (templateFrom) =>
  object("external-secrets.io/v1", "ExternalSecret", "db", {
    spec: { target: { template: { templateFrom } }, dataFrom: [{ extract: { key: "db" } }] },
  });

Deno.test("an ExternalSecret's checksum follows the templates under templateFrom", async () => {
  const web = workload(byMount(volume(DB)));
  const fromConf = (rest = {}) =>
    external([{ configMap: { name: "conf", items: [{ key: "a" }] }, ...rest }]);
  assert.ok(await rolls((a) => [fromConf(), ofConf(a)], web, NO_SALT));
  assert.ok(!await rolls((b) => [fromConf(), conf({ a: "1", b })], web));
  assert.ok(!await rolls((a) => [fromConf({ target: "Labels" }), ofConf(a)], web));
  assert.ok(await rolls((n) => external([{ literal: `a: ${n}` }]), web));

  const fromSecret = external([{ secret: { name: "layout", items: [{ key: "password" }] } }]);
  const version = (n) => [fromSecret, secret(n, "layout")];
  assert.ok(await rolls(version, web));
  assertMentions((await snapshot([...version("1"), web], NO_SALT)).errors, "secretSalt");
});

Deno.test("a SopsSecret stands for each of its Secrets", async () => {
  const sops = (name) => (n) =>
    object("isindir.github.com/v1alpha3", "SopsSecret", "all", {
      spec: {
        secretTemplates: [
          { name, stringData: { a: `ENC[${n}]`, b: "ENC[0]" } },
          { name: "api", data: { a: "ENC[0]" } },
        ],
      },
    });
  const rollsFor = (name, pod) => rolls(sops(name), workload(pod), NO_SALT);
  assert.ok(await rollsFor("db", byVariable("a", DB)));
  assert.ok(!await rollsFor("db", byVariable("b", DB)));
  assert.ok(!await rollsFor("db", byVariable("a", { secret: "api" })));
  assert.ok(await rollsFor("ENC[name]", byVariable("a", { secret: "all" })));
});

Deno.test("a SecretProviderClass counts where it is mounted, and for the Secrets that it fills", async () => {
  const version = (n) =>
    object("secrets-store.csi.x-k8s.io/v1", "SecretProviderClass", "vault", {
      spec: {
        provider: "vault",
        parameters: { objects: `- {objectName: pw, version: ${n}}` },
        secretObjects: [{ secretName: "db", data: [{ key: "password", objectName: "pw" }] }],
      },
    });
  const csi = {
    driver: "secrets-store.csi.k8s.io",
    volumeAttributes: { secretProviderClass: "vault" },
  };
  const mounting = workload(byMount({ name: "files", csi }));
  assert.ok(await rolls(version, mounting, NO_SALT));
  assert.ok(await rolls(version, workload(byVariable("password", DB)), NO_SALT));
  assert.ok(!await rolls(version, mounting, { workloadSelector: {} }));
});

const RELOADER = "reloader.stakater.com";
const ASKED = { "precast.dev/snapshot": "true" };

Deno.test("a reload list adds objects that the pods do not name, in either mode", async () => {
  const listing = (kind, list) =>
    workload({ containers: [container()] }, {
      annotations: { [`${kind}.${RELOADER}/reload`]: list },
    });
  assert.ok(await rolls(secret, listing("secret", "other, db")));
  assert.ok(await rolls(ofConf, listing("configmap", "co.*")));
  assert.ok(await rolls(ofConf, listing("configmap", "conf"), COPIES));
  assert.ok(!await rolls(ofConf, listing("configmap", "co")));
  assert.ok(!await rolls(ofConf, listing("secret", "conf")));

  const { one } = await snapshot([ofConf("1"), listing("configmap", "co.*")]);
  const hidden = await snapshot([one("Deployment")], ALL, "selection");
  assert.deepEqual(hidden.one("Deployment").spec, one("Deployment").spec);
});

Deno.test("Reloader's opt-outs hold in either mode, unless precast's annotation is beside them", async () => {
  const off = { [`${RELOADER}/auto`]: "false" };
  const ignore = { [`${RELOADER}/ignore`]: "true" };
  const exclude = { [`configmaps.exclude.${RELOADER}/reload`]: "conf" };
  const cases = [
    [off, {}, false],
    [{ [`configmap.${RELOADER}/auto`]: "false" }, {}, false],
    [exclude, {}, false],
    [{ ...exclude, ...ASKED }, {}, false],
    [{}, ignore, false],
    [{ [`configmap.${RELOADER}/reload`]: "conf" }, ignore, false],
    [{ [`secret.${RELOADER}/auto`]: "false" }, {}, true],
    [{ ...off, [`configmap.${RELOADER}/reload`]: "conf" }, {}, true],
    [{ ...off, ...ASKED }, {}, true],
    [{}, { ...ignore, ...ASKED }, true],
  ];
  for (const settings of [ALL, COPIES]) {
    for (const [annotations, onConf, expected] of cases) {
      const web = workload(byEnvFrom(), { annotations });
      const actual = await rolls((a) => annotated(ofConf(a), onConf), web, settings);
      assert.equal(actual, expected, JSON.stringify([annotations, onConf]));
    }
  }
});
