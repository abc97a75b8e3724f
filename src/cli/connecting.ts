// What the commands that talk to a cluster have in common: their options, settings and connection.
import * as z from "zod/mini";
import { Api, type Scope } from "../cluster/api.ts";
import { loadKubeConfig } from "../cluster/kubeconfig.ts";
import { transportFor } from "../cluster/transport.ts";
import { messageOf } from "../data/error.ts";
import { planStages } from "../krm/config.ts";
import { hasErrors } from "../krm/result.ts";
import { dnsLabelFault } from "../kube/names.ts";
import { FUNCTIONS } from "../pipeline.ts";
import { millisecondsOf, type Settings, settings } from "../snapshot/settings.ts";
import { UsageError } from "./exit.ts";
import { loadConfig } from "./load.ts";
import { overridesOf } from "./rendering.ts";
import { printResults } from "./stdio.ts";

export const CLUSTER_OPTIONS = {
  output: { type: "string", short: "o" },
  namespace: { type: "string", short: "n" },
  "all-namespaces": { type: "boolean", short: "A" },
  kubeconfig: { type: "string" },
  context: { type: "string" },
  config: { type: "string" },
  set: { type: "string", multiple: true },
} as const;

export const CLUSTER_OPTIONS_HELP = `\
  -o, --output FORMAT   table (the default) or json
  -n, --namespace NS    The namespace; by default, that of the context
  -A, --all-namespaces  Every namespace, and ClusterWorkflowTemplates
  --kubeconfig FILE     By default $KUBECONFIG, else ~/.kube/config, else the Pod's credentials
  --context NAME        The context in the kubeconfig; by default, the current one
  --config FILE         The settings: a Precast or a ConfigMap
  --set KEY=VALUE       One setting, over the others, as in snapshot.templateQuiet=1m. Repeatable`;

interface ClusterFlags {
  readonly namespace?: string;
  readonly "all-namespaces"?: boolean;
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly config?: string;
  readonly set?: readonly string[];
}

/** The settings of snapshot. If they are wrong, prints why and gives undefined. */
export function readSettings(flags: ClusterFlags): Settings | undefined {
  const overrides = overridesOf(flags.set);
  const { items = [], results: ofFile = [] } = flags.config === undefined
    ? {}
    : loadConfig(flags.config);
  printResults(ofFile);
  if (hasErrors(ofFile)) return undefined;
  const { stages: [stage], results } = planStages(FUNCTIONS, {
    config: items[0],
    command: "snapshot",
    overrides,
  });
  printResults(results);
  return stage && z.object(settings.shape).parse(stage.settings);
}

export async function connect(flags: ClusterFlags): Promise<{ api: Api; scope: Scope }> {
  const fault = flags.namespace && dnsLabelFault(flags.namespace);
  if (fault) throw new UsageError(`--namespace: ${fault}`);
  const { config, namespace } = await loadKubeConfig(flags);
  const scope = flags["all-namespaces"] ? undefined : flags.namespace || namespace;
  return { api: new Api(transportFor(config)), scope };
}

/** The value of an option such as `--timeout 5m`, in milliseconds. */
export function durationOption(flag: string, text: string): number {
  try {
    return millisecondsOf(text);
  } catch (error) {
    throw new UsageError(`${flag}: ${messageOf(error)}`);
  }
}
