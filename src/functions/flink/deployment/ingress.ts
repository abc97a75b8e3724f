// A FlinkDeployment's `ingress`. The operator fills in `{{name}}` and `{{namespace}}` in its
// template, but copies `tls` as it stands.
import { nonEmpty } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import type { Cluster } from "../cluster/cluster.ts";
import { type Report, specPath } from "../origins.ts";
import type { DeploymentSpec } from "../schema/deployment.ts";

type Ingress = NonNullable<DeploymentSpec["ingress"]>;

/** A placeholder in `tls` for the template's host, as a partial FlinkDeployment may change that. */
const TEMPLATE = "{{template}}";

export function convertIngress({ metadata, spec }: Cluster): Ingress | undefined {
  if (!spec.jobManager.ingress) return undefined;
  const { hostFormat, annotations, useTls, tlsSecretName } = spec.jobManager.ingress;
  return {
    template: nonEmpty(hostFormat?.replace(/\{\{\s*\$clusterName\s*\}\}/g, metadata.name)),
    annotations: nonEmpty(annotations),
    tls: useTls ? [{ hosts: [TEMPLATE], secretName: nonEmpty(tlsSecretName) }] : undefined,
  };
}

/** Checks the template, and fills in the placeholders in `tls`. */
export function finishIngress(
  ingress: Ingress,
  { name, namespace }: Cluster["metadata"],
  report: Report,
): Ingress {
  const { template, tls } = ingress;
  if (template === undefined) {
    report(error("is required for a FlinkDeployment's ingress", specPath("ingress.template")));
    return ingress;
  }
  if (!/^(.*@)?(\[[\da-f:.]+\]|[^:[\]]*)(:\d*)?$/i.test(getAuthority(template))) {
    const message = "must be a host, a path or both, and any port must be a number";
    report(error(message, specPath("ingress.template")));
  }
  const fillIn = (text: string) => {
    const host = text === TEMPLATE ? getAuthority(template).replace(/:\d*$/, "") : text;
    if (namespace === undefined && /\{\{namespace\}\}/i.test(host)) {
      const message = "a TLS host needs {{namespace}}; give the job one, or set defaultNamespace";
      report(error(message, specPath("ingress.tls")));
    }
    return host.replace(/\{\{name\}\}/gi, name).replace(/\{\{namespace\}\}/gi, namespace ?? "");
  };
  return {
    ...ingress,
    tls: tls?.map((entry) => ({
      ...entry,
      // A template that is only a path has no host.
      hosts: nonEmpty(entry.hosts?.map(fillIn).filter((host) => host !== "")),
    })),
  };
}

/** Returns the host and port of a template. */
function getAuthority(template: string): string {
  return template.replace(/^https?:\/\//i, "").replace(/[/?#].*/s, "");
}
