// Runs the image that PRECAST_IMAGE names, with docker or the engine that KPT_FN_RUNTIME names.
// Each result must equal that of the checkout's own command.
import assert from "node:assert/strict";
import { parseYaml } from "../../src/yaml/read.ts";
import { CRDS } from "../cluster/crds.ts";
import { startHttpProxy } from "../cluster/http_proxy.ts";
import { checksumOf, find, metadata, ROLLS, SHOP, smallChart, under } from "../sources/charts.ts";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.ts";
import { readTree, scratch } from "../support/files.ts";
import { output, PATH, PRECAST, ROOT, spawn, testWith } from "../support/process.ts";
import { objects, precastConfig, resourceList } from "../support/run.ts";

const IMAGE = Deno.env.get("PRECAST_IMAGE");
const ENGINE = Deno.env.get("KPT_FN_RUNTIME") ?? "docker";
const PLATFORM = readTree(`${ROOT}/examples/platform`);

const readManifest = (path) => parseYaml(Deno.readTextFileSync(`${ROOT}/deploy/${path}`));
const PLUGIN = readManifest("argocd/plugin.yaml").spec;
const SIDECAR = readManifest("argocd/repo-server.yaml").spec.template.spec.containers
  .find(({ name }) => name === "precast");

/** Without the image it is skipped, except in CI, where it fails. */
function testImage(programs, name, fn) {
  if (IMAGE) return testWith([ENGINE, ...programs], name, fn);
  Deno.test(`${name} (needs PRECAST_IMAGE)`, { ignore: !Deno.env.get("CI") }, () => {
    throw new Error("PRECAST_IMAGE must be set in CI");
  });
}

/** The arguments that run a command as the sidecar's user, with nowhere to write. */
function confined([program, ...args], ...options) {
  return [
    ..."run --rm --interactive --pull=never --read-only".split(" "),
    ...options.includes("--network=host") ? [] : ["--network=none"],
    ...ENGINE === "podman" ? ["--read-only-tmpfs=false"] : [],
    "--cap-drop=ALL",
    "--security-opt=no-new-privileges",
    `--user=${SIDECAR.securityContext.runAsUser}`,
    `--entrypoint=${program}`,
    ...options,
    IMAGE,
    ...args,
  ];
}

/** Runs both commands of the plugin on these files. Returns the objects that Argo CD would sync. */
async function generateInSidecar(files) {
  using dir = scratch(files);
  await output("chmod", ["-R", "a+rX", dir.path]);
  const env = {
    ARGOCD_APP_NAME: "test",
    ARGOCD_APP_NAMESPACE: "shop",
    ARGOCD_APP_SOURCE_PATH: ".",
  };
  const options = [
    ...Object.keys(env).map((name) => `--env=${name}`),
    "--tmpfs=/tmp:mode=1777",
    `--volume=${dir.path}:/checkout:ro`,
    "--workdir=/checkout",
  ];
  const inImage = ({ command }) => output(ENGINE, confined(command, ...options), { env });

  assert.notEqual((await inImage(PLUGIN.discover.find)).trim(), "");
  const generated = await inImage(PLUGIN.generate);
  const [program, ...args] = PLUGIN.generate.command;
  assert.equal(generated, await output(program, args, { cwd: dir.path, env }));
  return objects(generated);
}

function assertHasSnapshot(items) {
  assert.ok(items.some(({ metadata }) => metadata.annotations?.["precast.dev/snapshot-of"]));
}

function replaceIn(text, from, to) {
  assert.ok(text.includes(from), `no "${from}" to replace`);
  return text.replace(from, to);
}

testImage(["kpt"], "the image is a function for kpt", async () => {
  const Kptfile = replaceIn(PLATFORM.Kptfile, "exec: precast", `image: ${IMAGE}`);
  using byImage = scratch({ ...PLATFORM, Kptfile });
  using byExec = scratch(PLATFORM);
  await output("kpt", ["fn", "render", "--image-pull-policy=never", byImage.path]);
  await output("kpt", ["fn", "render", "--allow-exec", byExec.path]);
  assert.notDeepEqual(byExec.files(), PLATFORM);
  assert.deepEqual({ ...byImage.files(), Kptfile: "" }, { ...byExec.files(), Kptfile: "" });
});

testImage(["kustomize"], "the image is a container function for kustomize", async () => {
  const asContainer = `container: {image: '${IMAGE}'}`;
  const settings = replaceIn(PLATFORM["precast.yaml"], "exec: {path: precast}", asContainer);
  using byImage = scratch({ ...PLATFORM, "precast.yaml": settings });
  using byExec = scratch(PLATFORM);
  // kustomize knows its engine only as "docker".
  using bin = scratch();
  const engine = await output("sh", ["-c", 'command -v "$0"', ENGINE]);
  Deno.symlinkSync(engine.trim(), `${bin.path}/docker`);

  const build = ["build", "--enable-alpha-plugins"];
  const env = { PATH: `${bin.path}:${PATH}` };
  const built = await output("kustomize", [...build, byImage.path], { env });
  assertHasSnapshot(objects(built));
  assert.equal(built, await output("kustomize", [...build, "--enable-exec", byExec.path]));
});

testImage([], "the sidecar renders a plain directory", async () => {
  const { "kustomization.yaml": _, Kptfile: __, ...files } = readTree(`${ROOT}/examples/snapshot`);
  assertHasSnapshot(await generateInSidecar(files));
});

testImage(["helm"], "the sidecar renders a chart, and packages its dependency", async () => {
  const dependencies = [{ name: "db", version: "1.0.0", repository: "file://db" }];
  const found = await generateInSidecar({
    ...SHOP,
    "Chart.yaml": metadata("shop", { dependencies }),
    // The two programs may be built for different versions of Kubernetes.
    "templates/config.yaml": SHOP["templates/config.yaml"].replace(/ {2}kube:.*\n/, ""),
    "precast.yaml": ROLLS,
    ...under("db", smallChart("db")),
  });
  assert.ok(checksumOf(found));
  assert.ok(find(found, "ConfigMap", "db"));
});

testImage(["kustomize"], "the sidecar renders a kustomization", async () => {
  assertHasSnapshot(await generateInSidecar(PLATFORM));
});

testImage(
  CLUSTER_PROGRAMS,
  "the image prunes with a Pod's credentials, through a proxy",
  async () => {
    await using cluster = await startCluster();
    await cluster.installCrds({ stdin: CRDS });
    const { port } = new URL(cluster.url);
    using proxy = await startHttpProxy(Number(port));
    using account = scratch({
      token: cluster.token,
      namespace: "default",
      "ca.crt": Deno.readTextFileSync(cluster.caFile),
    });
    await output("chmod", ["-R", "a+rX", account.path]);
    const command = confined(
      ["precast", "prune", "--all-namespaces", "--yes", "--output=json"],
      "--network=host",
      "--env=KUBERNETES_SERVICE_HOST=kubernetes.default.svc",
      `--env=KUBERNETES_SERVICE_PORT=${port}`,
      `--env=HTTPS_PROXY=${proxy.address}`,
      `--volume=${account.path}:/var/run/secrets/kubernetes.io/serviceaccount:ro`,
    );
    assert.deepEqual(JSON.parse(await output(ENGINE, command)).objects, []);
    assert.equal(proxy.requests[0], `CONNECT kubernetes.default.svc:${port}`);
  },
);

testImage([], "the image needs no home directory and no cache", async () => {
  const items = objects(PLATFORM["streams/large-orders.yaml"]);
  const stdin = resourceList(items, precastConfig({ functions: ["step"] }));
  assert.equal(
    await output(ENGINE, confined(["env", "-i", "/usr/local/bin/precast"]), { stdin }),
    await output(PRECAST, [], { stdin }),
  );
});

testImage([], "the image's code cache is read, although it cannot be written", async () => {
  const stdin = resourceList([], precastConfig({ functions: ["step"] }));
  const { stderr } = await spawn(ENGINE, confined(["precast"], "--env=DENO_LOG=debug"), { stdin });
  assert.match(stderr, /code cache hit for ES module: \S+functions-main\.js/);
  // Deno compiles afresh, and tries to store that, if V8 rejects what it has found.
  assert.doesNotMatch(stderr, /Updating V8 code cache for ES module: file:/);
});
