// A real Kubernetes API server on loopback. It has no nodes, so no Pod runs.
import { generateKeyPairSync } from "node:crypto";
import { scratch } from "./files.ts";
import { output, PATH, spawn } from "./process.ts";

/** What to give `testWith` for a test that starts a cluster. */
export const CLUSTER_PROGRAMS = ["etcd", "kube-apiserver", "kubectl"];

const START_TIMEOUT_MS = 120_000;

/**
 * Starts etcd and kube-apiserver. Declare it with `await using`, and both are stopped.
 * `serverArgs` are more flags for kube-apiserver. `controllers` are those that
 * kube-controller-manager is to run, such as `deployment`; with none, it is not started.
 */
export async function startCluster({ serverArgs = [], controllers = [] } = {}) {
  await using started = new AsyncDisposableStack();
  const token = crypto.randomUUID();
  const [clientPort, peerPort, port] = freePorts(3);
  const [etcd, peer] = [clientPort, peerPort].map((port) => `http://127.0.0.1:${port}`);
  const url = `https://127.0.0.1:${port}`;

  const dir = started.use(scratch({
    "tokens.csv": `${token},admin,1,system:masters\n`,
    "signing.key": generateKeyPairSync("ec", { namedCurve: "P-256" })
      .privateKey.export({ type: "sec1", format: "pem" }),
  }));
  const caFile = `${dir.path}/certs/apiserver.crt`;
  const kubeconfig = `${dir.path}/kubeconfig`;
  dir.write({ kubeconfig: kubeconfigFor({ url, caFile, token }) });

  const daemons = [
    started.use(startDaemon("etcd", dir.path, [
      "--data-dir=etcd",
      "--unsafe-no-fsync",
      `--listen-client-urls=${etcd}`,
      `--advertise-client-urls=${etcd}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
    ])),
    started.use(startDaemon("kube-apiserver", dir.path, [
      `--etcd-servers=${etcd}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      "--endpoint-reconciler-type=none",
      `--secure-port=${port}`,
      "--cert-dir=certs",
      "--token-auth-file=tokens.csv",
      "--authorization-mode=RBAC",
      // No controller is there to give each namespace its default account.
      "--disable-admission-plugins=ServiceAccount",
      `--service-account-issuer=${url}`,
      "--service-account-key-file=signing.key",
      "--service-account-signing-key-file=signing.key",
      ...serverArgs,
    ])),
  ];

  const env = { KUBECONFIG: kubeconfig, KUBECACHEDIR: `${dir.path}/cache` };
  const kubectl = (args, options = {}) => output("kubectl", args, { ...options, env });
  const tryKubectl = (args, options = {}) => spawn("kubectl", args, { ...options, env });
  // The server makes the default namespace only after it says that it is ready.
  for (const path of ["/readyz", "/api/v1/namespaces/default"]) {
    await waitFor(daemons, () => tryKubectl(["get", "--raw", path]));
  }

  if (controllers.length > 0) {
    daemons.push(started.use(startDaemon("kube-controller-manager", dir.path, [
      `--kubeconfig=${kubeconfig}`,
      `--controllers=${controllers.join(",")}`,
      "--leader-elect=false",
      "--secure-port=0",
    ])));
  }

  const running = started.move();
  return {
    url,
    caFile,
    /** The token of a user who may do anything. */
    token,
    kubeconfig,
    /** For any other program that is to reach this cluster. */
    env,
    /** Runs a kubectl command that must succeed. Gives its stdout. */
    kubectl,
    /** Runs a kubectl command. Gives `{ code, stdout, stderr }`. */
    tryKubectl,
    /** Installs the CRDs of files, directories or `{ stdin }`, and waits until they are served. */
    async installCrds(...sources) {
      for (const source of sources) {
        const [path, options] = typeof source === "string" ? [source, {}] : ["-", source];
        await kubectl(["apply", "--server-side", "--filename", path], options);
      }
      // kubectl gives up at once on a CRD that has no conditions yet.
      const wait = ["wait", "crd", "--all", "--for=condition=established"];
      await waitFor(daemons, () => tryKubectl(wait));
    },
    [Symbol.asyncDispose]: () => running.disposeAsync(),
  };
}

/** The text of a kubeconfig with one context, `test`. */
export function kubeconfigFor({ url, caFile, token }) {
  return JSON.stringify({
    apiVersion: "v1",
    kind: "Config",
    "current-context": "test",
    clusters: [{ name: "test", cluster: { server: url, "certificate-authority": caFile } }],
    users: [{ name: "test", user: { token } }],
    contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
  });
}

function freePorts(count) {
  const listeners = Array.from(
    { length: count },
    () => Deno.listen({ hostname: "127.0.0.1", port: 0 }),
  );
  const ports = listeners.map(({ addr }) => addr.port);
  for (const listener of listeners) listener.close();
  return ports;
}

function startDaemon(program, cwd, args) {
  const child = new Deno.Command(program, {
    args,
    cwd,
    env: { PATH },
    stdin: "null",
    stdout: "null",
    stderr: "piped",
  }).spawn();
  const daemon = {
    /** Set once it has exited. */
    lastWords: undefined,
    async [Symbol.asyncDispose]() {
      // Asked politely, the API server takes many seconds to drain.
      if (daemon.lastWords === undefined) child.kill("SIGKILL");
      await exited;
    },
  };
  const exited = child.output().then(({ stderr }) => {
    daemon.lastWords = `${program} exited:\n${new TextDecoder().decode(stderr).slice(-2000)}`;
  });
  return daemon;
}

async function waitFor(daemons, probe) {
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (true) {
    const { code, stderr } = await probe();
    if (code === 0) return;
    const failure = daemons.find(({ lastWords }) => lastWords !== undefined)?.lastWords;
    if (failure) throw new Error(failure);
    if (Date.now() > deadline) throw new Error(`the API server did not become ready: ${stderr}`);
    await new Promise((resolve) => setTimeout(resolve, 400));
  }
}
