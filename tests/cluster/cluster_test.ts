// Starting a cluster takes seconds, so all scenarios share one, each in a namespace of its own.
// To play only some, give a pattern of their names: deno test -A --no-check THIS_FILE -- history
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.ts";
import { testWith } from "../support/process.ts";
import { clientCertificates } from "./certificates.ts";
import { CRDS } from "./crds.ts";
import { adminClient } from "./proxy.ts";
import { ACCESS, WITHOUT_ARGO } from "./scenarios/access.ts";
import { ARGO_CD } from "./scenarios/argocd.ts";
import { COMMANDS } from "./scenarios/commands.ts";
import { COPIES } from "./scenarios/copies.ts";
import { EVIDENCE } from "./scenarios/evidence.ts";
import { FAULTS } from "./scenarios/faults.ts";
import { HISTORY } from "./scenarios/history.ts";
import { KUBECONFIG } from "./scenarios/kubeconfig.ts";
import { PRUNE } from "./scenarios/prune.ts";
import { PUBLISH } from "./scenarios/publish.ts";
import { SETTINGS } from "./scenarios/settings.ts";
import { createWorld } from "./world.ts";

testWith(
  [...CLUSTER_PROGRAMS, "openssl"],
  "publish, prune and history, against a real API server",
  async (t) => {
    using certificates = await clientCertificates();
    await using started = await startCluster({
      serverArgs: [`--client-ca-file=${certificates.path}/ca.crt`],
    });
    const cluster = { ...started, certificates };
    using admin = adminClient(cluster);
    async function play(scenarios) {
      for (const [name, scenario] of Object.entries(scenarios)) {
        if (!name.match(Deno.args[0] ?? "")) continue;
        await t.step(name, async () => {
          await using world = await createWorld(cluster, admin);
          await scenario(world);
        });
      }
    }

    await play(WITHOUT_ARGO);
    await cluster.installCrds({ stdin: CRDS });
    await play({
      ...PUBLISH,
      ...FAULTS,
      ...PRUNE,
      ...ARGO_CD,
      ...COPIES,
      ...COMMANDS,
      ...ACCESS,
      ...EVIDENCE,
      ...HISTORY,
      ...SETTINGS,
      ...KUBECONFIG,
    });
  },
);
