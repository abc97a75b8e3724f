// A container need not declare the ports that it listens on. This reads them from its probes, its
// arguments and its variables, and passes over whatever may as well be a port that it calls.
import {
  asFields,
  asList,
  asText,
  equal,
  type Fields,
  getIn,
  type Path,
} from "../../../../data/mod.ts";
import { type Option, shellWords } from "./options.ts";

/** A port that a container listens on, and the field of the container that shows it. */
export interface Listener {
  readonly port: number;
  readonly path: Path;
}

const HANDLERS = [
  ["livenessProbe"],
  ["readinessProbe"],
  ["startupProbe"],
  ["lifecycle", "postStart"],
  ["lifecycle", "preStop"],
];

const WILDCARD_HOSTS = ["", "*", "+", "0.0.0.0", "[::]", "::"];
const LOCAL_HOSTS = [...WILDCARD_HOSTS, "localhost", "127.0.0.1", "[::1]"];
const ADDRESS =
  /^(?:(?<scheme>https?|tcp):\/\/)?(?:(?<host>\[.*\]|[^:/]*):)?(?<port>\d+)(?:\/.*)?$/;

/** An app may wait for the agent by probing it here. */
const AGENT_STATUS = "/v1/status";

/** Returns the ports of its own pod that a container's probes and lifecycle hooks call. */
export function probedPorts(container: Fields): Listener[] {
  return HANDLERS.flatMap((path) => {
    const handler = getIn(container, path);
    if (!handler) return [];
    const { httpGet, tcpSocket, grpc, exec } = asFields(handler);
    const { port, host, path: urlPath } = asFields(httpGet ?? tcpSocket ?? grpc);
    const words = asList(asFields(exec).command).flatMap((text) => shellWords(asText(text) ?? ""));
    if ([asText(urlPath), ...words].some((text) => text?.includes(AGENT_STATUS))) return [];
    const addresses = typeof port === "number"
      ? [`${asText(host) ?? ""}:${port}`]
      : words.map((word) => word.replace(/^-[^=]*=/, ""));
    return addresses.flatMap((address) => {
      const { host, port } = ADDRESS.exec(address)?.groups ?? {};
      return host !== undefined && LOCAL_HOSTS.includes(host) ? { port: Number(port), path } : [];
    });
  });
}

/** Words that may stand beside "port" in the name of a program's own port, as in `HTTP_PORT`. */
const OWN_PORT_WORDS = (
  "admin app application container debug grpc health healthz http https insecure management " +
  "metrics probe secure server web aspnetcore flask micronaut quarkus run uvicorn"
).split(" ");

/** With one of these in its name, an option is about the other end of a connection, or is not TCP. */
const OTHER_PORT_WORDS = "advertise agent aperture backend connect remote target udp upstream"
  .split(" ");

/** Returns the ports that options tell a program to listen on. Their names may start with `ownName`. */
export function configuredPorts(options: readonly Option[], ownName: string): Listener[] {
  const own = nameWords(ownName);
  const namesOwnPort = (words: readonly string[]) =>
    /^ports?$/.test(words.at(-1) ?? "") &&
    words.slice(own.every((word, i) => words[i] === word) ? own.length : 0, -1)
      .every((word) => OWN_PORT_WORDS.includes(word));
  // Beside `--host db`, `--port` is that of db.
  const hasRemoteHost = (words: readonly string[]) =>
    options.some(({ name, value }) => {
      const other = nameWords(name);
      return /^(host|hostname|addr|address)$/.test(other.at(-1) ?? "") &&
        equal(other.slice(0, -1), words.slice(0, -1)) && !LOCAL_HOSTS.includes(value);
    });

  return options.flatMap(({ name, value, path }) => {
    const { scheme, host, port } = ADDRESS.exec(value)?.groups ?? {};
    if (port === undefined) return [];
    const words = nameWords(name);
    if (words.some((word) => OTHER_PORT_WORDS.includes(word))) return [];
    const isListening = /\b(listen|bind)(,(addr|address|port|ports))?$/.test(words.join()) ||
      (host === undefined
        ? namesOwnPort(words) && !hasRemoteHost(words)
        : WILDCARD_HOSTS.includes(host) && (!scheme || words.includes("urls")));
    return isListening ? { port: Number(port), path } : [];
  });
}

/** `--http-port`, `HTTP_PORT`, `-Dhttp.port` and `httpPort` all have the words "http" and "port". */
function nameWords(name: string): string[] {
  return name.replace(/^-D/, "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase()
    .match(/[a-z\d]+/g) ?? [];
}

/** Where Dataflow's sidecar posts each message. */
const STEP_PORT = 8080;

/** Given a Dataflow step's sidecar, returns the step's port. One that reads a FIFO has none. */
export function stepPorts({ env }: Fields): Listener[] {
  return asList(env).map(asFields).flatMap(({ name, value }, i) =>
    name === "ARGO_DATAFLOW_STEP_SPEC" && !asText(value)?.includes('"fifo":true')
      ? { port: STEP_PORT, path: ["env", i] }
      : []
  );
}
