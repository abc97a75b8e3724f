// The certificates that a kubeconfig trusts. One of them may be the server's own, which kubectl
// then accepts as it is. Deno's TLS insists on its issuer, so that check is made here.
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import type http from "node:http";
import tls from "node:tls";
import { errorMessage } from "../../data/mod.ts";
import { ConnectionError } from "./errors.ts";
import type { Cluster } from "./kubeconfig.ts";

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Returns none if the cluster relies on the system's. Throws if it gives some and none is sound. */
export function readAuthority(cluster: Cluster): X509Certificate[] {
  const { "certificate-authority": file = "", "certificate-authority-data": data } = cluster;
  if (!file && !data) return [];
  try {
    const pem = data ? atob(data) : Deno.readTextFileSync(file);
    const certificates = (pem.match(PEM_CERTIFICATE) ?? []).flatMap(parseCertificate);
    if (certificates.length === 0) throw new Error("it holds no PEM certificate");
    return certificates;
  } catch (error) {
    throw new ConnectionError(`cannot read the certificate authority: ${errorMessage(error)}`);
  }
}

/** kubectl passes over a damaged certificate, and Deno's TLS would crash on it. */
function parseCertificate(pem: string): X509Certificate[] {
  try {
    return [new X509Certificate(pem)];
  } catch {
    return [];
  }
}

/** Returns the servers' certificates in `authority` whose issuer is not there too. */
export function findPinned(authority: readonly X509Certificate[]): X509Certificate[] {
  const issuers = new Set(authority.filter(({ ca }) => ca).map(({ subject }) => subject));
  return authority.filter(({ ca, issuer }) => !ca && !issuers.has(issuer));
}

/**
 * Waits for the handshake. Throws unless the server's certificate is from an authority or is one
 * of `pinned`, and is valid today for `name`.
 */
export async function verifyPinned(
  request: http.ClientRequest,
  pinned: readonly X509Certificate[],
  name: string,
): Promise<void> {
  const [socket] = await once(request, "socket");
  if (!(socket instanceof tls.TLSSocket)) throw new Error("the connection is not encrypted");
  if (!request.reusedSocket) await once(socket, "secureConnect");
  const peer = socket.getPeerCertificate();
  const match = pinned.find(({ raw }) => raw.equals(peer.raw));
  if (!match && !socket.authorized) {
    throw new Error("the server's certificate is not trusted by the kubeconfig");
  }
  const now = Date.now();
  if (!(Date.parse(peer.valid_from) <= now && now <= Date.parse(peer.valid_to))) {
    throw new Error("the server's certificate has expired or is not yet valid");
  }
  const mismatch = tls.checkServerIdentity(name, peer);
  if (mismatch) throw mismatch;
}
