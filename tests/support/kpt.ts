import { writeYaml } from "../../src/yaml/write.ts";
import { output, spawn } from "./process.ts";
import { objects, precastConfig } from "./run.ts";

/** A Kptfile whose mutators are these flow maps. */
export function kptfile(...mutators) {
  const pipeline = mutators.length > 0
    ? `pipeline:\n  mutators:\n${mutators.map((mutator) => `  - ${mutator}\n`).join("")}`
    : "";
  return `apiVersion: kpt.dev/v1\nkind: Kptfile\nmetadata:\n  name: test\n${pipeline}`;
}

/** Renders a scratch package in place with the real kpt, and gives its files. */
export async function kptRender(dir, subpackage = ".") {
  await output("kpt", ["fn", "render", "--allow-exec", "--truncate-output=false", subpackage], {
    cwd: dir.path,
  });
  return dir.files();
}

/** The objects in the YAML files of a tree. */
export function objectsIn(files) {
  return Object.entries(files).flatMap(([name, text]) =>
    name.endsWith(".yaml") ? objects(text) : []
  );
}

/** Renders in place, where that may fail. Gives the exit code, and the messages as `stderr`. */
export function tryKptRender(dir) {
  return spawn("kpt", ["fn", "render", "--allow-exec", "--truncate-output=false"], {
    cwd: dir.path,
  });
}

/** A Kptfile and a Precast with this `spec` under `prefix`, and these mutators after precast. */
export function packageFiles(prefix, spec, ...later) {
  return {
    [`${prefix}Kptfile`]: kptfile("{exec: precast, configPath: precast.yaml}", ...later),
    [`${prefix}precast.yaml`]: stream({
      ...precastConfig(spec),
      metadata: { name: "settings", annotations: { "config.kubernetes.io/local-config": "true" } },
    }),
  };
}

export const stream = (...items) => items.map((item) => writeYaml(item)).join("---\n");
