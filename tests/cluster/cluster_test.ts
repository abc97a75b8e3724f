// Starting a cluster takes seconds, so all scenarios share one, each in a namespace of its own.
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.ts";
import { testWith } from "../support/process.ts";
import { clientCertificates } from "./certificates.ts";
import { CRDS } from "./crds.ts";
import { adminClient } from "./proxy.ts";
import { ACCESS, WITHOUT_ARGO } from "./scenarios/access.ts";
import { COMMANDS } from "./scenarios/commands.ts";
import { FAULTS } from "./scenarios/faults.ts";
import { PRUNE } from "./scenarios/prune.ts";
import { PUBLISH } from "./scenarios/publish.ts";
import { createWorld } from "./world.ts";

testWith(
  [...CLUSTER_PROGRAMS, "openssl"],
  "publish and prune, against a real API server",
  async (t) => {
    using certificates = await clientCertificates();
    await using started = await startCluster({
      serverArgs: [`--client-ca-file=${certificates.path}/ca.crt`],
    });
    const cluster = { ...started, certificates };
    using admin = adminClient(cluster);
    async function play(scenarios) {
      for (const [name, scenario] of Object.entries(scenarios)) {
        await t.step(name, async () => {
          await using world = await createWorld(cluster, admin);
          await scenario(world);
        });
      }
    }

    await play(WITHOUT_ARGO);
    await cluster.installCrds({ stdin: CRDS });
    await play({ ...PUBLISH, ...FAULTS, ...PRUNE, ...COMMANDS, ...ACCESS });
  },
);
