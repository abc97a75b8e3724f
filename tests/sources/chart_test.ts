// A chart as a source, held to the real Helm 3 and Helm 4.
import assert from "node:assert/strict";
import { writeYaml } from "../../src/yaml/write.ts";
import { repository, workspace } from "../review/support.ts";
import { scratch } from "../support/files.ts";
import { output, PATH, PRECAST, precast, ROOT, testWith } from "../support/process.ts";
import { assertMentions, objects, sortObjects } from "../support/run.ts";
import {
  archive,
  checkout,
  checksumOf,
  find,
  metadata,
  ROLLS,
  SHOP,
  smallChart,
  startChartRepository,
  under,
  valuesOf,
} from "./charts.ts";

const test = (name, fn) => testWith(["helm"], name, fn);

for (const program of ["helm", "helm3"]) {
  testWith(
    [program],
    `with no settings, the objects are those of ${program} template`,
    async () => {
      const dependencies = [{ name: "db", version: "1.x", repository: "file://../db" }];
      using dir = scratch({
        ...under("shop", { ...SHOP, "Chart.yaml": metadata("shop", { dependencies }) }),
        ...under("db", smallChart("db")),
        "prod.yaml": "greeting: two\nsize: 1\n",
        "bin/.keep": "",
      });
      const real = await output("sh", ["-c", 'command -v "$0"', program]);
      Deno.symlinkSync(real.trim(), `${dir.path}/bin/helm`);
      const env = { PATH: `${dir.path}/bin:${PATH}`, HOME: dir.path, DENO_DIR: await denoDir() };
      const run = async (command, line) =>
        sortObjects(objects(await output(command, line.split(" "), { cwd: dir.path, env })));
      const same = "-n eu -f prod.yaml --set-string id=007 --set-file text=prod.yaml " +
        "--kube-version 1.30.2 --api-versions example.com/v1/Widget";

      const ours = await run(PRECAST, `render shop --release-name r --set-value size=2 ${same}`);
      await output(program, ["dependency", "build", "shop"], { cwd: dir.path, env });
      assert.deepEqual(
        ours,
        await run(program, `template r shop --include-crds --set size=2 ${same}`),
      );
      assert.equal(ours.length, 6);
      assert.deepEqual(
        await run(PRECAST, "render shop --skip-crds --skip-tests"),
        await run(program, "template shop --skip-tests"),
      );
    },
  );
}

async function denoDir() {
  return JSON.parse(await output(Deno.execPath(), ["info", "--json"])).denoDir;
}

test("a workload rolls with its values, by settings beside the chart or in it", async () => {
  using dir = checkout({
    ...under("beside", { ...SHOP, "precast.yaml": ROLLS }),
    ...under("inside", { ...SHOP, "templates/precast.yaml": ROLLS }),
    ...under("both", { ...SHOP, "precast.yaml": ROLLS, "templates/precast.yaml": ROLLS }),
  });
  const one = await dir.render("beside");
  const two = await dir.render("beside", { chart: { values: "greeting: two" } });
  assert.ok(checksumOf(one.objects));
  assert.notEqual(checksumOf(two.objects), checksumOf(one.objects));
  assert.deepEqual(await dir.render("inside"), one);
  assertMentions((await dir.render("both")).errors, "2 Precasts", "keep one");
});

test("the release is in the settings' default namespace, unless it is given one", async () => {
  using dir = checkout({
    ...SHOP,
    "precast.yaml": ROLLS.replace("spec: {", "$&defaultNamespace: eu, "),
  });
  const { objects } = await dir.render(".");
  assert.equal(find(objects, "ConfigMap").metadata.namespace, "eu");
  assert.ok(checksumOf(objects));
});

test("remote dependencies are fetched as the lock says, and vendored ones are not", async () => {
  const releases = ["1.0.0", "1.1.0"].map((version) => ({ name: "db", version }));
  await using server = await startChartRepository(releases);
  const app = (version, name = "db") => ({
    "Chart.yaml": metadata("app", { dependencies: [{ name, version, repository: server.url }] }),
  });
  using dir = checkout({
    ...under("latest", app("1.x")),
    ...under("locked", app("1.0.0")),
    ...under("vendored", {
      ...app("1.x"),
      "charts/db-1.0.5.tgz": await archive("db", smallChart("db", { version: "1.0.5" })),
    }),
    ...under("absent", app("1.x", "cache")),
  });
  const version = async (path) => {
    const { objects, errors } = await dir.render(path);
    assert.deepEqual(errors, []);
    return objects[0].data.version;
  };
  assert.equal(await version("latest"), "1.1.0");
  assert.equal(await version("vendored"), "1.0.5");
  assertMentions((await dir.render("absent")).errors, "helm dependency build failed", "cache");
  assert.deepEqual([...Deno.readDirSync(`${dir.repo}/latest`)].length, 1);

  await output("helm", ["dependency", "update", `${dir.repo}/locked`], { env: { HOME: dir.path } });
  dir.remove("repo/locked/charts");
  assert.equal(await version("locked"), "1.0.0");
  dir.write(under("repo/locked", app("1.1.0")));
  assertMentions((await dir.render("locked")).errors, "Chart.lock", "out of sync");
});

test("a remote dependency is fetched only if it is turned on", async () => {
  const files = { "values.yaml": "enabled: true\n" };
  await using server = await startChartRepository([{ name: "db", version: "1.2.0", files }]);
  const app = (repository, switches, values) => ({
    ...smallChart("app", {
      dependencies: [
        { name: "db", version: "^1.2", repository, ...switches },
        { name: "common", version: "1.x", repository: "file://../common" },
      ],
    }),
    "values.yaml": writeYaml(values),
  });
  const off = { enabled: false };
  const cases = [
    [{ condition: "db.enabled" }, { db: off }, false],
    [{ condition: "store.enabled", alias: "store" }, { store: off }, false],
    [{ tags: ["data"] }, { tags: { data: false } }, false],
    [{ condition: "db.enabled" }, {}, true],
    [{ condition: "store.enabled", alias: "store" }, { db: off }, true],
    // The dependency's own default comes before a second condition, and before a tag.
    [{ condition: "db.enabled,global.enabled" }, { global: off }, true],
    [{ condition: "db.enabled", tags: ["data"] }, { tags: { data: false } }, true],
  ];
  for (const [switches, values, isOn] of cases) {
    using dir = checkout({
      ...under("app", app(server.url, switches, values)),
      ...under("common", smallChart("common")),
    });
    const chart = `${dir.repo}/app`;
    await output("helm", ["dependency", "update", chart], { env: { HOME: dir.path } });
    const expected = objects(await output("helm", ["template", chart]));
    assert.equal(expected.length, isOn ? 3 : 2);
    dir.remove("repo/app/charts");
    dir.remove("repo/app/Chart.lock");
    dir.write(under("repo/app", app(isOn ? server.url : `${server.url}/gone`, switches, values)));
    const rendered = await dir.render("app");
    assert.deepEqual(rendered.errors, []);
    assert.deepEqual(sortObjects(rendered.objects), sortObjects(expected));
  }
});

test("a mistake in a chart is not hidden by a dependency that is turned off", async () => {
  await using server = await startChartRepository([]);
  const dependencies = [{ name: "db", version: "1.0.0", repository: server.url, condition: "use" }];
  using dir = checkout(under("app", {
    "Chart.yaml": metadata("app", { dependencies }),
    "values.yaml": "use: true\n",
    "templates/a.yaml": '{{ fail "a mistake" }}',
  }));
  assertMentions((await dir.render("app")).errors, "helm dependency build failed");
  dir.write({ "repo/app/values.yaml": "use: false\n" });
  assertMentions((await dir.render("app")).errors, "a mistake");
});

test("a repository that cannot be reached is named", async () => {
  await using server = await startChartRepository([]);
  const dependencies = [{ name: "db", version: "1.x", repository: `${server.url}/moved` }];
  using dir = checkout({ "Chart.yaml": metadata("app", { dependencies }) });
  assertMentions((await dir.render(".")).errors, "Unable to get", `${server.url}/moved`, "404");
});

test("diff builds anew a dependency whose archive Git ignores", async () => {
  const dependencies = [{ name: "db", version: "1.x", repository: "file://../db" }];
  using repo = await repository({
    ".gitignore": "charts/\n",
    "app/Chart.yaml": metadata("app", { dependencies }),
    ...under("db", smallChart("db")),
  });
  repo.write({ "app/charts/db-1.0.0.tgz": await archive("db", smallChart("db")) });
  repo.edit("db/values.yaml", "{}", "size: large");
  const { code, stdout, stderr } = await repo.diff("app");
  assert.equal(code, 1, stderr);
  assert.match(stdout, /large/);
});

test("a repository that the user has added keeps its name and its credentials", async () => {
  const authorization = `Basic ${btoa("me:letmein-4f9a")}`;
  await using server = await startChartRepository([{ name: "db", version: "1.0.0" }], {
    authorization,
  });
  const repositories = [{ name: "own", url: server.url, username: "me", password: "letmein-4f9a" }];
  const app = (repository) =>
    metadata("app", { dependencies: [{ name: "db", version: "1.x", repository }] });
  using dir = scratch({
    "url/Chart.yaml": app(`${server.url}/`),
    "alias/Chart.yaml": app("@own"),
    "repositories.yaml": writeYaml({ repositories }),
  });
  const env = { HELM_REPOSITORY_CONFIG: `${dir.path}/repositories.yaml` };
  for (const path of ["url", "alias"]) {
    assert.match(await output(PRECAST, ["render", path], { cwd: dir.path, env }), /name: db/);
  }
});

Deno.test("a chart depends on what helm loads, and on no values that it is not given", () => {
  const dependencies = [{ name: "lib", version: "1.x", repository: "file://../lib" }];
  using dir = checkout({
    ...under("app", {
      ...smallChart("app", { dependencies }),
      ".helmignore": "docs/\n",
      "docs/big.pdf": "",
      "precast.yaml": ROLLS,
      "values-prod.yaml": "",
      "envs/eu.yaml": "",
      "files/a.conf": "",
    }),
    "lib/Chart.yaml": metadata("lib", { type: "library" }),
    "broken/Chart.yaml": "\t: [",
  });
  dir.link("broken/loop", ".");
  const files = (path, options?) =>
    dir.source(path).files(options).map((file) => file.slice(dir.repo.length + 1)).sort();
  const own = [
    ".helmignore",
    "Chart.yaml",
    "envs/eu.yaml",
    "files/a.conf",
    "precast.yaml",
    "templates/config.yaml",
    "values.yaml",
  ];
  assert.deepEqual(files("app"), [...own.map((file) => `app/${file}`), "lib/Chart.yaml"]);
  assert.ok(
    files("app", { valueFiles: ["values-prod.yaml", "absent.yaml"] }).includes(
      "app/values-prod.yaml",
    ),
  );
  const isDoubtful = () =>
    dir.source("app").doubtfulFiles().includes(`${dir.repo}/app/envs/eu.yaml`);
  assert.ok(isDoubtful());
  dir.write({ "repo/app/templates/_envs.tpl": '{{ .Files.Get "envs/eu.yaml" }}' });
  assert.ok(!isDoubtful());
  assert.deepEqual(files("broken"), ["broken/Chart.yaml"]);
});

test("a failure names its cause, and hides the secrets of the values", async () => {
  using dir = checkout({
    ...under("app", { ...smallChart("app"), "templates/a.yaml": "{{ fail (toJson .Values) }}" }),
    "app/secrets.yaml": "password: correct-horse-7",
    "app/broken.yaml": "a: [",
    "lib/Chart.yaml": metadata("lib", { type: "library" }),
  });
  const chart = { valueFiles: ["secrets.yaml"], parameters: [["apiToken", "battery-staple-9"]] };
  const { errors } = await dir.render("app", { chart });
  assertMentions(errors, "helm template failed", "app/templates/a.yaml", "password");
  assert.doesNotMatch(errors.join(), /correct-horse|battery-staple/);
  for (const file of ["broken.yaml", "absent.yaml"]) {
    assertMentions((await dir.render("app", { chart: { valueFiles: [file] } })).errors, ` ${file}`);
  }
  assertMentions((await dir.render("lib")).errors, "library charts");
});

test("the example renders with a checksum, and no message", async () => {
  const { stdout, stderr } = await precast(["render", `${ROOT}/examples/chart`]);
  assert.equal(stderr, "");
  assert.ok(checksumOf(objects(stdout)));
});

testWith(["helm", "kustomize"], "init takes the options for a chart, in any order", async () => {
  const needy = { ...SHOP, "templates/a.yaml": '# {{ required "give a size" .Values.size }}' };
  using dir = workspace({
    ...under("a", needy),
    ...under("b", needy),
    ...under("c/charts/shop", SHOP),
    "c/kustomization.yaml": "helmCharts: [{name: shop}]",
  });
  assertMentions((await dir.precast("init", "a")).stderr, "give a size");
  for (
    const line of ["a --set-value size=1", "--set-value=size=1 --skip-crds b", "c --enable-helm"]
  ) {
    const { code, stderr } = await dir.precast("init", ...line.split(" "));
    assert.equal(code, 0, stderr);
  }
  for (const path of "abc") assert.match(dir.read(`${path}/precast.yaml`), /snapshot/);
});

test("init, check, graph and diff take a chart", async () => {
  using repo = await repository({ ...under("shop", SHOP), "prod.yaml": "greeting: two\n" });
  assert.equal((await repo.precast("init", "shop")).code, 0);
  assertMentions((await repo.precast("check", "--strict", "shop")).stderr, "ok: 5 objects");
  assert.match((await repo.precast("graph", "shop")).stdout, /Deployment/);
  await repo.commit();
  repo.edit("prod.yaml", "two", "three");
  const { code, stdout, stderr } = await repo.diff("shop", "--values", "prod.yaml");
  assert.equal(code, 1, stderr);
  assert.match(stdout, /three[^]*Deployment/);
});

Deno.test("a chart's options need a chart, and a chart needs helm", async () => {
  using dir = workspace({ ...under("apps/shop", SHOP), "plain/a.yaml": ROLLS });
  assertMentions((await dir.precast("render", "plain", "-f", "a.yaml")).stderr, "Chart.yaml");
  assertMentions((await dir.precast("render", "apps")).stderr, "further down", "apps/shop");
  Deno.symlinkSync(Deno.execPath(), `${dir.path}/plain/deno`);
  const env = { PATH: `${dir.path}/plain` };
  const { stderr } = await precast(["render", "apps/shop"], { cwd: dir.path, env });
  assert.equal(
    stderr,
    'error: apps/shop: this directory has a chart, but "helm" is not on the PATH\n',
  );
});

testWith(["helm", "kustomize"], "helmCharts give what kustomize --enable-helm gives", async () => {
  await using server = await startChartRepository([{ name: "db", version: "1.0.0" }]);
  const helmCharts = [
    {
      name: "shop",
      releaseName: "r",
      includeCRDs: true,
      valuesInline: { size: 2 },
      additionalValuesFiles: ["prod.yaml"],
    },
    { name: "db", repo: server.url, version: "1.0.0", valuesFile: "prod.yaml" },
  ];
  using dir = checkout({
    "base/kustomization.yaml": writeYaml({ helmCharts }),
    "base/prod.yaml": "greeting: two\n",
    ...under("base/charts/shop", SHOP),
    "eu/kustomization.yaml": "{resources: [../base], namespace: eu, namePrefix: eu-}",
  });
  assertMentions((await dir.render("eu")).errors, "helmCharts", "give --enable-helm");
  assert.ok(dir.source("eu").files().includes(`${dir.repo}/base/charts/shop/templates/web.yaml`));

  const ours = await dir.render("eu", { enableHelm: true });
  const built = await output("kustomize", ["build", "--enable-helm", `${dir.repo}/eu`]);
  assert.deepEqual(ours, { objects: objects(built), errors: [] });
  assert.deepEqual(valuesOf(ours.objects, "eu-web"), { greeting: "two", size: 2 });
});
