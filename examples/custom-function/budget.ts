#!/usr/bin/env -S deno run --quiet --no-prompt
import { serve } from "precast";
import * as z from "zod/mini";

const deploymentSpec = z.object({
  replicas: z._default(z.int(), 1),
  selector: z.looseObject({}),
});

await serve({
  name: "budget",
  summary: "Give each Deployment that has several replicas a PodDisruptionBudget",
  settings: { maxUnavailable: z._default(z.int().check(z.minimum(1)), 1) },

  run({ objects, settings, parse, generate, warn }) {
    for (const deployment of objects.filter(({ kind }) => kind === "Deployment")) {
      const spec = parse(deployment, deploymentSpec, ["spec"]);
      if (!spec) continue;
      if (spec.replicas < 2) {
        warn(deployment, "has no spare replica, so it gets no budget", ["spec", "replicas"]);
        continue;
      }
      const { name, namespace } = deployment.metadata;
      generate({
        apiVersion: "policy/v1",
        kind: "PodDisruptionBudget",
        metadata: { name, namespace },
        spec: { maxUnavailable: settings.maxUnavailable, selector: spec.selector },
      }, deployment);
    }
  },
});
