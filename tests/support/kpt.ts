import { output } from "./process.ts";
import { objects } from "./run.ts";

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
