// A kubeconfig may give the server's own certificate as the authority. kubectl then trusts exactly
// that certificate. Deno's TLS insists on its issuer, so the check is made here.
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import type http from "node:http";
import tls from "node:tls";

const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Returns the certificates in `authority` that are no authority, and whose issuer is not there. */
export function findPinned(authority: string): X509Certificate[] {
  const certificates = (authority.match(PEM_CERTIFICATE) ?? [])
    .map((pem) => new X509Certificate(pem));
  const subjects = new Set(certificates.map(({ subject }) => subject));
  return certificates.filter(({ ca, issuer }) => !ca && !subjects.has(issuer));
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
