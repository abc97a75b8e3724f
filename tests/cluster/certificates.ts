import { scratch } from "../support/files.ts";
import { output } from "../support/process.ts";

/** A directory with `ca.crt`, and `admin.crt` and `admin.key` for a user who may do anything. */
export async function clientCertificates() {
  const dir = scratch({ extensions: "extendedKeyUsage=clientAuth" });
  for (
    const line of [
      "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -keyout ca.key -out ca.crt",
      "ecparam -genkey -name prime256v1 -noout -out admin.key",
      "req -new -key admin.key -subj /O=system:masters/CN=admin -out admin.csr",
      "x509 -req -in admin.csr -CA ca.crt -CAkey ca.key -set_serial 1 -extfile extensions -out admin.crt",
    ]
  ) await output("openssl", line.split(" "), { cwd: dir.path });
  return dir;
}
