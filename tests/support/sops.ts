import { writeYaml } from "../../src/yaml/write.ts";
import { scratch } from "./files.ts";
import { output } from "./process.ts";
import { objects } from "./run.ts";

/** What to give `testWith` for a test that calls `encrypt`. */
export const SOPS_PROGRAMS = ["sops", "age-keygen"];

/** Returns the object as SOPS writes it, with the values under the keys that match `keys` encrypted. */
export async function encrypt(object, keys) {
  const [recipient] = /age1\w+/.exec(await output("age-keygen"));
  using dir = scratch({ "plain.yaml": writeYaml(object) });
  const args = ["--encrypt", "--age", recipient, "--encrypted-regex", keys, "plain.yaml"];
  return objects(await output("sops", args, { cwd: dir.path }))[0];
}
