import { scratch } from "../support/files.ts";
import { output } from "../support/process.ts";

/**
 * A directory with `ca.crt`, and certificates for `admin.key`: `admin.crt` may do anything,
 * `nobody.crt` may do nothing, and `stranger.crt` is not from that authority.
 */
export async function clientCertificates() {
  const dir = scratch({ extensions: "extendedKeyUsage=clientAuth" });
  for (
    const line of [
      "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout ca.key -out ca.crt",
      "ecparam -genkey -name prime256v1 -noout -out admin.key",
      "req -new -key admin.key -subj /CN=nobody -out nobody.csr",
      "x509 -req -in nobody.csr -CA ca.crt -CAkey ca.key -set_serial 2 -extfile extensions -out nobody.crt",
      "req -x509 -key admin.key -subj /CN=stranger -out stranger.crt",
      "req -new -key admin.key -subj /O=system:masters/CN=admin -out admin.csr",
      "x509 -req -in admin.csr -CA ca.crt -CAkey ca.key -set_serial 1 -extfile extensions -out admin.crt",
    ]
  ) await output("openssl", line.split(" "), { cwd: dir.path });
  return dir;
}

/**
 * A directory with two authorities, `ca.crt` and `other-ca.crt`, and the first one's certificates
 * for `server.key`: `server.crt`, `sibling.crt` and `expired.crt` are for 127.0.0.1 and
 * cluster.test, and `misnamed.crt` is not.
 */
export async function serverCertificates() {
  const dir = scratch({
    right: "subjectAltName=IP:127.0.0.1,DNS:cluster.test",
    wrong: "subjectAltName=DNS:other.test",
  });
  const newKey = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
  const sign = "x509 -req -in server.csr -CA ca.crt -CAkey ca.key";
  for (
    const line of [
      `req -x509 ${newKey} -subj /CN=ca -keyout ca.key -out ca.crt`,
      `req -x509 ${newKey} -subj /CN=other -keyout other-ca.key -out other-ca.crt`,
      `req -new ${newKey} -subj /CN=server -keyout server.key -out server.csr`,
      `${sign} -set_serial 1 -extfile right -out server.crt`,
      `${sign} -set_serial 2 -extfile right -out sibling.crt`,
      `${sign} -set_serial 3 -extfile right -days -1 -out expired.crt`,
      `${sign} -set_serial 4 -extfile wrong -out misnamed.crt`,
    ]
  ) await output("openssl", line.split(" "), { cwd: dir.path });
  return dir;
}
