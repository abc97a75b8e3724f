// The post-renderer, under the real Helm 3 and Helm 4.
import assert from "node:assert/strict";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.ts";
import { scratch } from "../support/files.ts";
import { output, precast, ROOT, spawn, testWith } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";

const SETTINGS = `apiVersion: precast.dev/v1alpha1
kind: Precast
metadata: {name: settings}
spec:
  functions: [snapshot]
  defaultNamespace: {{ .Release.Namespace }}
  snapshot: {workloadSelector: {}, workloadMode: copy}
`;

const CHART = {
  "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
  "chart/values.yaml": "greeting: one\n",
  "chart/templates/precast.yaml": SETTINGS,
  "chart/templates/config.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: web, namespace: {{ .Release.Namespace }}}
data: {GREETING: {{ .Values.greeting }}}
`,
  "chart/templates/web.yaml": `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web, envFrom: [{configMapRef: {name: web}}]}]
`,
  "chart/templates/migrate.yaml": `apiVersion: v1
kind: ConfigMap
metadata:
  name: migrations
  annotations: {helm.sh/hook: "pre-install,pre-upgrade,pre-rollback", helm.sh/hook-weight: "-1"}
data: {up.sql: select '{{ .Values.greeting }}'}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: migrate
  annotations: {helm.sh/hook: "pre-install,pre-upgrade,pre-rollback"}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: migrate}]
      volumes: [{name: sql, configMap: {name: migrations}}]
`,
};

const HELMS = {
  helm3: ["--post-renderer", "precast", "--post-renderer-args", "helm"],
  helm: ["--post-renderer", "precast"],
};

/** A home of its own, in which Helm 4 has the plugin. */
async function helmIn(dir, program, more = {}) {
  const homes = ["CACHE", "CONFIG", "DATA"].map((
    home,
  ) => [`HELM_${home}_HOME`, `${dir.path}/${home}`]);
  const options = { cwd: dir.path, env: { ...Object.fromEntries(homes), ...more } };
  if (program === "helm") {
    await output(program, ["plugin", "install", `${ROOT}/deploy/helm`], options);
  }
  return (...args) => spawn(program, args, options);
}

for (const [program, postRenderer] of Object.entries(HELMS)) {
  testWith([program], `${program} template runs precast, and shows why it fails`, async () => {
    using dir = scratch(CHART);
    const helm = await helmIn(dir, program);
    const template = (...args) => helm("template", "shop", "chart", ...postRenderer, ...args);

    const { stdout, stderr } = await template();
    const copy = objects(stdout).find(({ metadata }) => /^web-\w{16}$/.test(metadata.name));
    assert.ok(copy?.immutable, stderr);
    const retention = Object.keys(copy.metadata.annotations).filter((key) =>
      !key.startsWith("precast.dev/")
    );
    assert.deepEqual(retention, ["helm.sh/resource-policy"]);
    assert.doesNotMatch(stdout, /kind: Precast|postrenderer\.helm\.sh/);
    assert.match((await template("--show-only", "templates/web.yaml")).stdout, /name: web-\w{16}/);

    dir.remove("chart/templates/precast.yaml");
    const unset = await template();
    assert.equal(unset.code, 1);
    assertMentions(unset.stderr, "functions", "is required here");
    const flags = [
      "--set=functions=snapshot",
      "--set=snapshot.workloadSelector={}",
      "--set=snapshot.workloadMode=copy",
      "--namespace=default",
    ];
    const byFlags = await template(...flags.flatMap((flag) => [`--post-renderer-args=${flag}`]));
    assert.match(byFlags.stdout, new RegExp(`name: ${copy.metadata.name}`), byFlags.stderr);
  });
}

testWith(
  Object.keys(HELMS),
  "in a directory of its own, the plugin leaves Helm 3's alone",
  async () => {
    using dir = scratch({
      ...CHART,
      "hello/plugin.yaml": "{name: hello, version: 1.0.0, command: echo ran}",
    });
    const helm3 = await helmIn(dir, "helm3");
    await helm3("plugin", "install", "./hello");
    const helm4 = await helmIn(dir, "helm", { HELM_DATA_HOME: `${dir.path}/helm4` });
    assert.equal((await helm3("hello")).stdout, "ran\n");
    assert.match((await helm4("template", "chart", ...HELMS.helm)).stdout, /name: web-\w{16}/);
  },
);

Deno.test("a reference that needs the release's namespace fails without it", async () => {
  const stdin = `apiVersion: argoproj.io/v1alpha1
kind: WorkflowTemplate
metadata: {name: build}
spec: {volumes: [{name: v, configMap: {name: scripts}}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: scripts, namespace: ci}
data: {run.sh: make}
`;
  const render = (stdin, ...args) =>
    precast(["helm", "--set=functions=snapshot", ...args], { stdin });
  const unknown = await render(stdin);
  assert.deepEqual([unknown.code, unknown.stdout], [1, ""]);
  assertMentions(unknown.stderr, "release's namespace", "--namespace=ci");
  assert.match((await render(stdin, "--namespace=ci")).stdout, /snapshot-of: scripts/);
  assert.equal((await render(stdin, "--set=defaultNamespace=other")).code, 0);
  assert.equal((await render(stdin.replace("name: scripts,", "name: other,"))).code, 0);
});

/** There is no kubelet, so this plays its part: the Job succeeds once its ConfigMap is there. */
async function runHook(cluster, namespace, until) {
  const get = async (...args) => {
    const { code, stdout } = await cluster.tryKubectl([
      "get",
      "-n",
      namespace,
      "-o",
      "json",
      ...args,
    ]);
    return code === 0 ? JSON.parse(stdout) : undefined;
  };
  let isOver = false;
  until.finally(() => isOver = true);
  while (!isOver) {
    const job = await get("job", "migrate");
    if (!job || job.status.succeeded) {
      await new Promise((resolve) => setTimeout(resolve, 200));
      continue;
    }
    const mounted = await get("configmap", job.spec.template.spec.volumes[0].configMap.name);
    const now = new Date().toISOString();
    const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }));
    const status = { startTime: now, completionTime: now, succeeded: 1, conditions };
    const patch = ["--subresource=status", "--type=merge", "--patch", JSON.stringify({ status })];
    await cluster.kubectl(["patch", "job", "migrate", "-n", namespace, ...patch]);
    return mounted?.data["up.sql"];
  }
}

testWith(
  [...CLUSTER_PROGRAMS, ...Object.keys(HELMS)],
  "against a real API server",
  async (test) => {
    await using cluster = await startCluster();
    for (const [program, postRenderer] of Object.entries(HELMS)) {
      await test.step(`${program} installs, upgrades and rolls back a chart with a hook`, async () => {
        using dir = scratch(CHART);
        const helm = await helmIn(dir, program, cluster.env);
        const get = async (...args) =>
          JSON.parse(await cluster.kubectl(["get", "-n", program, "-o", "json", ...args]));

        /** Gives what the hook saw, what the Deployment sees, and what all the copies hold. */
        async function release(...args) {
          const running = helm(...args, "--namespace", program, "--timeout", "2m");
          const hook = await runHook(cluster, program, running);
          const { code, stderr } = await running;
          assert.equal(code, 0, stderr);
          const [{ envFrom }] = (await get("deployment", "web")).spec.template.spec.containers;
          const copies = (await get("configmaps")).items.filter(({ immutable, data }) =>
            immutable && data.GREETING
          );
          return {
            hook,
            web: copies.find(({ metadata }) => metadata.name === envFrom[0].configMapRef.name)?.data
              .GREETING,
            copies: copies.map(({ data }) => data.GREETING).sort(),
          };
        }

        assert.deepEqual(
          await release("install", "shop", "chart", "--create-namespace", ...postRenderer),
          { hook: "select 'one'", web: "one", copies: ["one"] },
        );
        const upgrade = ["upgrade", "shop", "chart", "--set", "greeting=two", ...postRenderer];
        assert.deepEqual(await release(...upgrade), {
          hook: "select 'two'",
          web: "two",
          copies: ["one", "two"],
        });
        if (program === "helm3") {
          // It refuses to take back an object that it has kept, until the refusal has recorded that.
          const refused = await helm("rollback", "shop", "1", "--namespace", program, "--no-hooks");
          assertMentions(refused.stderr, /no ConfigMap with the name "web-\w{16}" found/);
        }
        assert.deepEqual(await release("rollback", "shop", "1"), {
          hook: "select 'one'",
          web: "one",
          copies: ["one", "two"],
        });
        assert.deepEqual(await release(...upgrade), {
          hook: "select 'two'",
          web: "two",
          copies: ["one", "two"],
        });
      });
    }

    await test.step("helm3 rolls back at the first try with checksums, the default", async () => {
      const settings = SETTINGS.replace(", workloadMode: copy", "");
      using dir = scratch({ ...CHART, "chart/templates/precast.yaml": settings });
      const helm = await helmIn(dir, "helm3", cluster.env);
      const template = async (...args) => {
        const { code, stderr } = await helm(...args, "--namespace", "checksums", "--no-hooks");
        assert.equal(code, 0, stderr);
        return cluster.kubectl([
          "get",
          "deployment/web",
          "-n=checksums",
          "-o=jsonpath={.spec.template}",
        ]);
      };
      const upgrade = [
        "upgrade",
        "--install",
        "shop",
        "chart",
        "--create-namespace",
        ...HELMS.helm3,
      ];
      const first = await template(...upgrade);
      assert.notEqual(await template(...upgrade, "--set", "greeting=two"), first);
      assert.equal(await template("rollback", "shop", "1"), first);
    });

    await test.step("helm3 rolls back at the first try if copies are not retained", async () => {
      using dir = scratch(CHART);
      const helm = await helmIn(dir, "helm3", cluster.env);
      const renderer = [...HELMS.helm3, "--post-renderer-args=--set=snapshot.retain=false"];
      const commands = [
        ["upgrade", "--install", "shop", "chart", "--create-namespace", ...renderer],
        ["upgrade", "--install", "shop", "chart", "--set", "greeting=two", ...renderer],
        ["rollback", "shop", "1"],
      ];
      for (const args of commands) {
        const { code, stderr } = await helm(...args, "--namespace", "unretained", "--no-hooks");
        assert.equal(code, 0, stderr);
      }
      const values = ["--output", "jsonpath={.items[?(@.immutable)].data.GREETING}"];
      assert.equal(
        await cluster.kubectl(["get", "configmaps", "--namespace", "unretained", ...values]),
        "one",
      );
    });
  },
);
