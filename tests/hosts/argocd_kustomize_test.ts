// The plugin on kustomizations.
import assert from "node:assert/strict";
import { writeYaml } from "../../src/yaml/write.ts";
import { readTree, scratch } from "../support/files.ts";
import { output, ROOT, testWith } from "../support/process.ts";
import { objects } from "../support/run.ts";
import {
  assertRefused,
  configMap,
  generated,
  isDiscovered,
  PIPELINE,
  titles,
} from "./argocd_server.ts";
import { dangling, GENERATED, generatedCounts, layered, settings } from "./kustomize_package.ts";

const test = (name, fn) => testWith(["kustomize", "git"], name, fn);

const STEP = settings({ functions: ["step"] });

/** A function that is not precast. */
const STAMP = `apiVersion: example.com/v1
kind: Stamp
metadata:
  name: stamp
  annotations: {config.kubernetes.io/function: "exec: {path: ./stamp}"}
`;

const LABELS = `apiVersion: builtin
kind: LabelTransformer
metadata: {name: team}
labels: {team: data}
fieldSpecs: [{path: metadata/labels, create: true}]
`;

/** A checkout in `repo/`, whose `app` has this kustomization. */
function appWith(kustomization, files = {}) {
  const dir = scratch({
    "repo/app/kustomization.yaml": typeof kustomization === "string"
      ? kustomization
      : writeYaml({ resources: ["pipeline.yaml"], ...kustomization }),
    "repo/app/pipeline.yaml": PIPELINE,
    "repo/app/precast.yaml": STEP,
    ...files,
  });
  return { ...dir, repo: `${dir.path}/repo` };
}

test("the examples give the objects that kustomize gives with precast as a plugin", async () => {
  for (const name of ["step", "flink", "synthesis", "agent", "snapshot", "platform"]) {
    const path = `examples/${name}`;
    const flags = ["--enable-alpha-plugins", "--enable-exec"];
    // The plugin assumes what kustomize has to be told.
    const files = readTree(`${ROOT}/${path}`);
    const settings = files["precast.yaml"].replace(/^spec:\n/m, "$&  appliedBy: argocd\n");
    using dir = scratch({ ...files, "precast.yaml": settings });
    const expected = objects(await output("kustomize", ["build", ...flags, dir.path]));
    const byTitle = (list) => Object.fromEntries(titles(list).map((title, i) => [title, list[i]]));
    assert.ok(await isDiscovered(ROOT, path), name);
    const found = await generated(ROOT, path, { env: { ARGOCD_APP_NAMESPACE: "" } });
    assert.deepEqual(byTitle(found), byTitle(expected), name);
  }
});

test("references resolve after renames, with precast in either layer or both", async () => {
  const all = "namespace prefix generator";
  for (
    const [base, overlay] of [[all, "precast"], ["precast", all], ["precast", `${all} precast`]]
  ) {
    using repo = scratch(layered(base, overlay, { namespace: "shop" }));
    const before = repo.files();
    const found = await generated(repo.path, "overlay");
    assert.deepEqual(dangling(found), []);
    // A generator that merges into a plain ConfigMap adds no hash, so that one has three copies.
    const snapshot = GENERATED.snapshot + (base.includes("generator") ? 0 : 3);
    assert.deepEqual(generatedCounts(found), { ...GENERATED, snapshot });
    assert.doesNotMatch(JSON.stringify(found), /config\.kubernetes\.io|saved\.precast/);
    assert.deepEqual(repo.files(), before);
  }
});

test("precast is found however a kustomization lists it, or if it does not", async () => {
  const asConfigMap = `{apiVersion: v1, kind: ConfigMap, metadata: {name: c, annotations: {
    config.kubernetes.io/function: "exec: {path: precast, args: [step]}"}}}`;
  const asImage = STEP.replace("exec: {path: precast}", "container: {image: example/precast:1}");
  for (
    const [kustomization, files] of [
      [{}],
      [{ resources: ["pipeline.yaml", "precast.yaml"] }],
      [{ transformers: [STEP] }],
      [{ transformers: [asConfigMap] }],
      [{ transformers: [asImage] }],
      [{ Transformers: ["precast.yaml"] }],
      [{ transformers: ["../shared"] }, {
        "repo/shared/kustomization.yaml": "resources: [precast.yaml]",
        "repo/shared/precast.yaml": STEP,
      }],
      [{ transformers: ["precast.yaml"], components: ["../part"] }, {
        "repo/part/kustomization.yaml": writeYaml({ kind: "Component", transformers: [STEP] }),
      }],
    ]
  ) {
    using dir = appWith(kustomization, files);
    assert.deepEqual(titles(await generated(dir.repo, "app")), ["Pod/clicks-main-0"]);
  }
});

test("built-in transformers run before precast, and cannot be listed after it", async () => {
  using dir = appWith({ resources: ["a.yaml"], transformers: ["both.yaml"] }, {
    "repo/app/a.yaml": configMap("a"),
    "repo/app/both.yaml": `${LABELS}---\n${STEP}`,
  });
  assert.deepEqual((await generated(dir.repo, "app"))[0].metadata, {
    name: "a",
    labels: { team: "data" },
  });
  dir.write({ "repo/app/both.yaml": `${STEP}---\n${LABELS}` });
  await assertRefused(dir.repo, "app", ["transformers", "list it last"]);
});

test("a base's settings are refused where they would not do what they do there", async () => {
  using dir = scratch({
    "base/kustomization.yaml": "{resources: [pipeline.yaml], transformers: [precast.yaml]}",
    "base/pipeline.yaml": PIPELINE,
    "base/precast.yaml": STEP,
    "patching/kustomization.yaml": "{resources: [../base], images: [{name: a, newTag: b}]}",
    "adding/kustomization.yaml": "resources: [../base, a.yaml]",
    "adding/a.yaml": configMap("a"),
    "differing/kustomization.yaml": "resources: [../base]",
    "differing/precast.yaml": settings({ functions: ["agent"] }),
  });
  await assertRefused(dir.path, "patching", ["base/precast.yaml", "list precast there instead"]);
  await assertRefused(dir.path, "adding", ["base/precast.yaml", "list precast there instead"]);
  await assertRefused(dir.path, "differing", ["base/precast.yaml", "the same as in differing/"]);
});

test("settings that are missing, doubled or without functions are refused", async () => {
  using dir = appWith({}, { "repo/app/second.yaml": STEP });
  await assertRefused(dir.repo, "app", ["app/second.yaml", "has settings too"]);
  dir.remove("repo/app/second.yaml");
  dir.write({ "repo/app/precast.yaml": settings({}) });
  await assertRefused(dir.repo, "app", ["spec.functions: is required"]);
  dir.remove("repo/app/precast.yaml");
  await assertRefused(dir.repo, "app", ["there are no settings"]);
});

test("a directory of transformers cannot change precast's settings", async () => {
  using dir = appWith({ transformers: ["../shared"] }, {
    "repo/shared/kustomization.yaml": "{resources: [precast.yaml], namespace: shop}",
    "repo/shared/precast.yaml": STEP,
  });
  await assertRefused(dir.repo, "app", ["shared/kustomization.yaml", "cannot be kustomized"]);
});

test("when kustomize fails the plugin fails, and leaves no copy behind", async () => {
  using dir = appWith({ resources: ["pipeline.yaml", "missing.yaml"] });
  using tmp = scratch();
  const stderr = await assertRefused(dir.repo, "app", ["kustomize build failed", "missing.yaml"], {
    env: { TMPDIR: tmp.path },
  });
  assert.ok(!stderr.includes(tmp.path), stderr);
  assert.deepEqual([...Deno.readDirSync(tmp.path)], []);
});

test("any other plugin is refused, wherever it stands", async () => {
  const disguised = STEP.replace("path: precast", "path: ./stamp");
  for (
    const kustomization of [
      { transformers: ["stamp.yaml", "precast.yaml"] },
      { transformers: [`${STAMP}---\n${STEP}`] },
      { transformers: [disguised] },
      { generators: ["stamp.yaml"] },
      { validators: [STAMP] },
      { resources: ["../base"] },
      { components: ["../part"] },
    ]
  ) {
    using dir = appWith(kustomization, {
      "repo/app/stamp.yaml": STAMP,
      "repo/base/kustomization.yaml": writeYaml({ transformers: [STAMP] }),
      "repo/part/kustomization.yaml": writeYaml({ kind: "Component", transformers: [STAMP] }),
    });
    await assertRefused(dir.repo, "app", ["kustomize build failed", "plugins disabled"]);
  }
});

const OUTSIDE = {
  "outside/kustomization.yaml": "resources: [private.yaml]",
  "outside/private.yaml": configMap("private"),
};

test("no directory outside the checkout can be named", async () => {
  using dir = appWith({}, { ...OUTSIDE, "repo/base/kustomization.yaml": "bases: [../../outside]" });
  Deno.symlinkSync("../../outside", `${dir.repo}/app/link`);
  for (
    const kustomization of [
      ...["resources", "components", "generators", "transformers", "validators", "REſOURCES"]
        .map((key) => `${key}: [../../outside]`),
      "resources: [../base]",
      "resources: [link]",
      "resources: [../../repo/base]",
      `resources: [${dir.path}/outside]`,
      'resources: ["https://../../../../outside"]',
    ]
  ) {
    dir.write({ "repo/app/kustomization.yaml": kustomization });
    await assertRefused(dir.repo, "app", ["kustomization.yaml", "leads out of the repository"]);
  }
});

test("no file outside the checkout can be named, nor a variable of the sidecar", async () => {
  using dir = appWith({}, { ...OUTSIDE, "repo/app/a.env": "PRIVATE\n" });
  Deno.symlinkSync("../../outside/private.yaml", `${dir.repo}/app/link`);
  const generating = (source) =>
    dir.write({
      "repo/app/kustomization.yaml": writeYaml({ configMapGenerator: [{ name: "a", ...source }] }),
    });
  for (const file of ["link", "../../outside/private.yaml", `${dir.path}/outside/private.yaml`]) {
    generating({ files: [file] });
    await assertRefused(dir.repo, "app", ["kustomize build failed"]);
  }
  generating({ envs: ["a.env"] });
  const [{ data }] = await generated(dir.repo, "app", { env: { PRIVATE: "value" } });
  assert.deepEqual(data, { PRIVATE: "" });
});

test("links inside the checkout work, also when Argo CD sends only a part of it", async () => {
  using dir = appWith({ resources: ["base", "linked.yaml", "current/c.yaml"] }, {
    "repo/base/kustomization.yaml": "resources: [a.yaml]",
    "repo/base/a.yaml": configMap("a"),
    "repo/app/v2/b.yaml": configMap("b"),
    "repo/app/v2/c.yaml": configMap("c"),
  });
  const links = { base: "../base", "linked.yaml": "v2/b.yaml", current: "v2", loop: "." };
  for (const [link, to] of Object.entries(links)) Deno.symlinkSync(to, `${dir.repo}/app/${link}`);
  const found = await generated(dir.repo, "app", { env: { ARGOCD_APP_SOURCE_PATH: "team/app/" } });
  assert.deepEqual(titles(found), ["ConfigMap/a", "ConfigMap/b", "ConfigMap/c"]);
});

/** Serves a Git repository of these files on loopback. */
async function gitServer(filesFor) {
  const dir = scratch();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname, search } = new URL(request.url);
    const backend = new Deno.Command("git", {
      args: ["http-backend"],
      env: {
        GIT_PROJECT_ROOT: dir.path,
        GIT_HTTP_EXPORT_ALL: "1",
        PATH_INFO: pathname.replace(/^\/team\/base\.git/, "/.git"),
        QUERY_STRING: search.slice(1),
        REQUEST_METHOD: request.method,
        CONTENT_TYPE: request.headers.get("content-type") ?? "",
      },
      stdin: "piped",
      stdout: "piped",
      stderr: "null",
    }).spawn();
    await (request.body?.pipeTo(backend.stdin) ?? backend.stdin.close());
    const { stdout } = await backend.output();
    const [head] = new TextDecoder("latin1").decode(stdout).split("\r\n\r\n");
    const headers = new Headers(head.split("\r\n").map((line) => line.split(": ")));
    const status = parseInt(headers.get("status") ?? "200");
    return new Response(stdout.subarray(head.length + 4), { headers, status });
  });
  dir.write(filesFor(dir.path));
  const git = (...args) => output("git", args, { cwd: dir.path });
  await git("init", "--initial-branch=main");
  await git("add", ".");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "bases");
  return {
    path: dir.path,
    url: `http://127.0.0.1:${server.addr.port}/team/base.git`,
    async [Symbol.asyncDispose]() {
      await server.shutdown();
      dir[Symbol.dispose]();
    },
  };
}

test("remote bases work, but bring no plugin and reach nothing on this machine", async () => {
  await using remote = await gitServer((path) => ({
    "good/kustomization.yaml": "resources: [pipeline.yaml]",
    "good/pipeline.yaml": PIPELINE,
    "plugin/kustomization.yaml": writeYaml({ transformers: [STAMP] }),
    "local/kustomization.yaml": `resources: ["file://${path}//good"]`,
    "climbing/kustomization.yaml": "resources: [../../repository/app]",
  }));
  using dir = appWith({ resources: [`${remote.url}//good?ref=main`] });
  assert.deepEqual(titles(await generated(dir.repo, "app")), ["Pod/clicks-main-0"]);

  for (
    const [url, word] of [
      [`${remote.url}//plugin`, "plugins disabled"],
      [`${remote.url}//local`, "transport 'file' not allowed"],
      [`${remote.url}//climbing`, "must be within the repo"],
      [`${remote.url}//good?ref=--dry-run`, "cannot start with a dash"],
      [`${remote.url}//good?%72ef=%2Dq`, "cannot start with a dash"],
      [`file://${remote.path}//good`, "transport 'file' not allowed"],
      ["ext::true", "kustomize build failed"],
    ]
  ) {
    dir.write({ "repo/app/kustomization.yaml": writeYaml({ resources: [url] }) });
    await assertRefused(dir.repo, "app", [word]);
  }
});
