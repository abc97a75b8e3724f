// Runs the commands of plugin.yaml as Argo CD's plugin server does: in the Application's directory,
// with no shell and no stdin, and with the Application described in the environment.
import assert from "node:assert/strict";
import { parseYaml } from "../../src/yaml/read.ts";
import { ROOT, spawn } from "../support/process.ts";
import { assertMentions, objects } from "../support/run.ts";

export const PLUGIN = parseYaml(Deno.readTextFileSync(`${ROOT}/deploy/argocd/plugin.yaml`));

function call(
  { command: [program, ...args] },
  checkout,
  path,
  { parameters, env, flags = [] } = {},
) {
  return spawn(program, [...args, ...flags], {
    cwd: `${checkout}/${path}`,
    env: {
      ARGOCD_APP_NAME: "test",
      ARGOCD_APP_NAMESPACE: "shop",
      ARGOCD_APP_SOURCE_PATH: path,
      ARGOCD_APP_PARAMETERS: JSON.stringify(parameters ?? null),
      ...env,
    },
  });
}

export async function isDiscovered(checkout, path, application?) {
  const { code, stdout, stderr } = await call(
    PLUGIN.spec.discover.find,
    checkout,
    path,
    application,
  );
  assert.equal(code, 0, stderr);
  return stdout.trim() !== "";
}

/** The objects that Argo CD would sync. */
export async function generated(checkout, path, application?) {
  const { code, stdout, stderr } = await call(PLUGIN.spec.generate, checkout, path, application);
  assert.equal(code, 0, stderr);
  return objects(stdout);
}

/** Asserts that generating fails with nothing on stdout, and with a message that has the words. */
export async function assertRefused(checkout, path, words, application?) {
  const { code, stdout, stderr } = await call(PLUGIN.spec.generate, checkout, path, application);
  assert.notEqual(code, 0, stdout);
  assert.equal(stdout, "");
  assertMentions(stderr, ...words);
  return stderr;
}

export const titles = (objects) => objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`);

export const configMap = (name) => `{apiVersion: v1, kind: ConfigMap, metadata: {name: ${name}}}\n`;

/** It renders as the Pod `clicks-main-0`. */
export const PIPELINE = `apiVersion: dataflow.argoproj.io/v1alpha1
kind: Pipeline
metadata: {name: clicks}
spec: {steps: [{name: main, cat: {}}]}
`;
