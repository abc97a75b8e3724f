// The text of the agent's configuration file.
import { getIn, type Path, setIn } from "../data/path.ts";
import { asFields, isFields, isList, keysOf, type Value } from "../data/value.ts";
import { compareUtf8 } from "../go/json.ts";
import { writeJson } from "../yaml/write.ts";
import type { Agent } from "./agent.ts";
import { CERTS_DIRECTORY, mountsCa } from "./sidecar.ts";

/** `spec.config` as written, since the agent has its own defaults, and what the operator adds. */
export function configFileOf({ resource, spec }: Agent): string {
  const written = asFields(getIn(resource.object, ["spec", "config"]));
  const needsCaFile = mountsCa(spec) && spec.config.agent_functions.client.grpc.tls.ca_file === "";
  const additions: [Path, Value | undefined][] = [
    [["fluxninja", "installation_mode"], "KUBERNETES_SIDECAR"],
    [["server", "listener", "addr"], getIn(written, ["server", "addr"])],
    [
      ["agent_functions", "client", "grpc", "tls", "ca_file"],
      needsCaFile ? `${CERTS_DIRECTORY}/${spec.controller_client_cert.clientCertKeyName}` : null,
    ],
  ];
  const config = additions.reduce(
    (config, [path, value]) => value ? setIn(config, path, value) : config,
    written,
  );
  return `${sortedJson(config, "")}\n`;
}

/** Hosts order keys differently, and the checksum must not depend on the host. */
function sortedJson(value: Value, indent: string): string {
  if (!isList(value) && !isFields(value)) return writeJson(value);
  const inner = `${indent}  `;
  const members = isList(value)
    ? value.map((item) => sortedJson(item, inner))
    : keysOf(value).sort(compareUtf8).map((key) =>
      `${writeJson(key)}: ${sortedJson(value[key] ?? null, inner)}`
    );
  const body = members.length > 0 ? `\n${inner}${members.join(`,\n${inner}`)}\n${indent}` : "";
  return isList(value) ? `[${body}]` : `{${body}}`;
}
