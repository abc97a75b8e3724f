// Nothing in a repository can make helm run a program, or read outside the checkout.
import assert from "node:assert/strict";
import { writeYaml } from "../../src/yaml/write.ts";
import { output, PATH, PRECAST, precast, spawn, testWith } from "../support/process.ts";
import { assertMentions } from "../support/run.ts";
import {
  archive,
  checkout,
  metadata,
  smallChart,
  startChartRepository,
  under,
  valuesOf,
} from "./charts.ts";

const test = (name, fn) => testWith(["helm"], name, fn);

const PRIVATE = "plain words";
const OUTSIDE = {
  "outside/values.yaml": `leak: ${PRIVATE}\n`,
  "outside/schema.json": JSON.stringify({ const: PRIVATE }),
  ...under("outside/chart", { ...smallChart("chart"), "values.yaml": `leak: ${PRIVATE}\n` }),
};

function assertRefused({ objects, errors }, ...words) {
  assert.deepEqual(objects, []);
  assertMentions(errors, ...words);
  assert.ok(!errors.join().includes(PRIVATE), errors.join());
}

const schemaOf = ($ref) => ({ "values.schema.json": JSON.stringify({ $ref }) });

test("links are followed inside the checkout, and no further", async () => {
  for (
    const [path, target, fault] of [
      ["leak.txt", "../../outside/values.yaml", "out of the repository"],
      ["templates/more", "../../../outside", "out of the repository"],
      ["leak.txt", "../.git/HEAD", "out of the repository"],
      ["loop", ".", "a directory above it"],
      ["gone", "nowhere", "broken link"],
    ]
  ) {
    using dir = checkout(under("app", smallChart("app")), OUTSIDE);
    dir.link(`app/${path}`, target);
    assertRefused(await dir.render("app"), path, fault);
  }
  using dir = checkout({ ...under("app", smallChart("app")), "shared.yaml": "a: 1" }, OUTSIDE);
  dir.remove("repo/app/values.yaml");
  dir.link("app/values.yaml", "../shared.yaml");
  assert.deepEqual(valuesOf((await dir.render("app")).objects), { a: 1 });

  dir.link("prod.yaml", "../outside/values.yaml");
  assertRefused(await dir.render("app", { chart: { valueFiles: ["../prod.yaml"] } }), "link out");

  dir.remove("repo/.git");
  assertRefused(await dir.render("app"), "values.yaml", "out of the chart");
});

test("a dependency cannot be outside the checkout, however it is written", async () => {
  using dir = checkout({}, OUTSIDE);
  const chart = { name: "chart", version: "1.0.0" };
  const listing = (repository) => [{ ...chart, repository }];
  const outside = listing(`file://${dir.path}/outside/chart`);
  dir.link("linked", "../outside/chart");
  for (
    const [i, files] of [
      { "Chart.yaml": metadata("app", { dependencies: outside }) },
      { "Chart.yaml": metadata("app", { dependencies: listing("file://../../outside/chart") }) },
      { "Chart.yaml": metadata("app", { dependencies: listing("file://../linked") }) },
      {
        "Chart.yaml": metadata("app", {
          Dependencies: [{ ...chart, "REPOſITORY": outside[0].repository }],
        }),
      },
      { "Chart.yaml": metadata("app"), "requirements.yaml": writeYaml({ dependencies: outside }) },
      {
        "Chart.yaml": metadata("app", { dependencies: listing("") }),
        "Chart.lock": writeYaml({ dependencies: outside }),
      },
    ].entries()
  ) {
    dir.write(under(`repo/app-${i}`, files));
    assertRefused(await dir.render(`app-${i}`), "leads out of the repository");
  }
  dir.write({ "repo/named/Chart.yaml": metadata("app", { dependencies: [{ name: "../../x" }] }) });
  assertRefused(await dir.render("named"), "is a path");
});

test("a schema cannot name a file, in the chart, in an archive or by way of a URL", async () => {
  using dir = checkout({}, OUTSIDE);
  const file = `file://${dir.path}/outside/schema.json`;
  const withSchema = (name, $ref) => ({ ...smallChart(name), ...schemaOf($ref) });
  const packed = await archive("db", withSchema("db", file));
  await using server = await startChartRepository([{
    name: "db",
    version: "1.0.0",
    files: schemaOf(file),
  }], {
    files: { "schema.json": JSON.stringify({ $ref: file }) },
  });
  const dependencies = [{ name: "db", version: "1.0.0", repository: server.url }];
  const charts = {
    own: withSchema("app", file),
    relative: withSchema("app", `${dir.path.slice(1)}/outside/schema.json`),
    packed: { ...smallChart("app"), "charts/db.tgz": packed },
    nested: {
      ...smallChart("app"),
      "charts/a.tgz": await archive("a", { ...smallChart("a"), "charts/db.tgz": packed }),
    },
    fetched: smallChart("app", { dependencies }),
  };
  for (const [name, files] of Object.entries(charts)) {
    dir.write(under(`repo/${name}`, files));
    assertRefused(await dir.render(name), "values.schema.json", "from outside the chart");
  }

  dir.write(under("repo/url", withSchema("app", `${server.url}/schema.json`)));
  assert.deepEqual((await dir.render("url")).errors, []);
  const alone = await spawn("helm", ["template", `${dir.repo}/url`]);
  assert.notEqual(alone.code, 0, "helm alone follows the URL to the file");
});

test("a schema that stands alone is applied, and a damaged archive is named", async () => {
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    $ref: "#/$defs/a",
    $defs: { a: { required: ["size"] } },
  };
  using dir = checkout({
    ...under("app", { ...smallChart("app"), "values.schema.json": JSON.stringify(schema) }),
    ...under("damaged", { ...smallChart("app"), "charts/db.tgz": "version https://git-lfs" }),
  });
  assertRefused(await dir.render("app"), "size");
  assertRefused(await dir.render("damaged"), "charts/db.tgz cannot be unpacked");
});

test("no name or key is taken for an option, a template or a path", async () => {
  using dir = checkout(smallChart("app"), OUTSIDE);
  for (
    const releaseName of [`--values=${dir.path}/outside/values.yaml`, '{{ env "HOME" | len }}']
  ) {
    assertRefused(await dir.render(".", { chart: { releaseName } }), "invalid release name");
  }
  const fileParameters = [[`leak=${dir.path}/outside/values.yaml,b`, "values.yaml"]];
  assertRefused(await dir.render(".", { chart: { fileParameters } }), "cannot have");
});

test("no plugin is run, not even one that the user has installed", async () => {
  const dependencies = [{ name: "db", version: "1.0.0", repository: "stamp://charts" }];
  const downloaders = [{ command: "stamp", protocols: ["stamp"] }];
  using dir = checkout({ "Chart.yaml": metadata("app", { dependencies }) }, {
    "plugins/stamp/plugin.yaml": writeYaml({ name: "stamp", version: "1.0.0", downloaders }),
    "plugins/stamp/stamp": '#!/bin/sh\ntouch "${0%/*}/ran"\n',
  });
  Deno.chmodSync(`${dir.path}/plugins/stamp/stamp`, 0o755);
  const env = { HELM_PLUGINS: `${dir.path}/plugins`, HELM_CACHE_HOME: `${dir.path}/cache` };
  const hasRun = () => [...Deno.readDirSync(`${dir.path}/plugins/stamp`)].length > 2;
  assert.equal((await precast(["render", dir.repo], { env })).code, 1);
  assert.ok(!hasRun());
  await spawn("helm", ["dependency", "build", dir.repo], { env });
  assert.ok(hasRun(), "helm alone runs it");
});

testWith(["helm", "kustomize"], "helmCharts are held to the same", async () => {
  using dir = checkout(
    { ...under("app/charts/app", smallChart("app")), "app/a,b.yaml": "{}" },
    OUTSIDE,
  );
  const values = `${dir.path}/outside/values.yaml`;
  dir.link("app/linked.yaml", values);
  dir.link("app/charts/chart", `${dir.path}/outside/chart`);
  dir.write({
    ...under("repo/app/charts/open", { ...smallChart("open"), ...schemaOf(`file://${values}`) }),
    "repo/app/.precast-charts/app/values.schema.json":
      `{"$ref": "file://${dir.path}/outside/schema.json"}`,
  });
  const render = (kustomization) => {
    dir.write({ "repo/app/kustomization.yaml": writeYaml(kustomization) });
    return dir.render("app", { enableHelm: true });
  };
  const app = (more = {}) => ({ helmCharts: [{ name: "app", ...more }] });
  const generator = writeYaml({
    apiVersion: "builtin",
    kind: "HelmChartInflationGenerator",
    metadata: { name: "a" },
    name: "chart",
  });
  for (
    const [kustomization, fault] of [
      [app({ name: "chart" }), "outside the repository"],
      [app({ name: "../../../outside/chart" }), "not a path"],
      [app({ name: "open" }), "from outside the chart"],
      [
        { ...app({ name: "chart" }), helmGlobals: { ChartHome: `${dir.path}/outside` } },
        "outside the repository",
      ],
      [app({ releaseName: `--values=${values}` }), "dash"],
      [app({ apiVersions: ["--post-renderer=./stamp"] }), "dash"],
      [app({ nameTemplate: '{{ env "HOME" }}' }), "environment"],
      [app({ valuesFile: "linked.yaml" }), "no file of the repository"],
      [app({ valuesFile: `file://${values}` }), "URL"],
      [app({ additionalValuesFiles: [values] }), "no file of the repository"],
      [app({ additionalValuesFiles: ["a,b.yaml"] }), "comma"],
      [app({ name: "db", repo: "stamp://charts" }), "must start with https://"],
      [app({ name: "db", repo: "oci://127.0.0.1:1", version: "/../.." }), "version"],
      [{ ...app(), generators: [generator] }, "has not checked"],
      [{ generators: [generator] }, "only for the helmCharts"],
      [{ ...app(), resources: ["ssh://git@127.0.0.1:1/a/b//base"] }, "no base from Git"],
    ]
  ) assertRefused(await render(kustomization), fault);

  // No file of the repository can come to lie in a chart after that was checked.
  const { errors } = await render({
    ...app({ valuesInline: { a: ".precast-charts/app/values.schema.json" } }),
  });
  assert.deepEqual(errors, []);
});

testWith(
  ["helm", "kustomize"],
  "a kustomization cannot choose helm's home, or its plugins",
  async () => {
    using dir = checkout(under("charts/app", smallChart("app")));
    const helmGlobals = { configHome: `${dir.repo}/home` };
    const real = (await output("sh", ["-c", "command -v helm"])).trim();
    dir.write({
      "repo/kustomization.yaml": writeYaml({ helmCharts: [{ name: "app" }], helmGlobals }),
      "bin/helm": `#!/bin/sh\n${real} env >>"${dir.path}/seen"\nexec ${real} "$@"\n`,
    });
    Deno.chmodSync(`${dir.path}/bin/helm`, 0o755);
    await output(PRECAST, ["render", "--enable-helm", dir.repo], {
      env: { PATH: `${dir.path}/bin:${PATH}` },
    });
    assert.match(dir.read("seen"), /HELM_PLUGINS=/);
    assert.ok(!dir.read("seen").includes(dir.repo), dir.read("seen"));
  },
);
