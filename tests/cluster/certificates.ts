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
