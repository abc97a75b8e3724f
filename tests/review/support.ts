import { newItem, NOWHERE } from "../../src/engine/item.ts";
import { diffRenders } from "../../src/review/diff.ts";
import { writeYaml } from "../../src/yaml/write.ts";
import { readTree, scratch } from "../support/files.ts";
import { output, precast, ROOT } from "../support/process.ts";

export const stream = (...objects) => objects.map(writeYaml).join("---\n");

export function object(apiVersion, kind, name, rest = {}) {
  return { apiVersion, kind, ...rest, metadata: { name, namespace: "ci", ...rest.metadata } };
}

export const configMap = (name, data) => object("v1", "ConfigMap", name, { data });

export const template = (name, spec) =>
  object("argoproj.io/v1alpha1", "WorkflowTemplate", name, { spec });

export const pipeline = (name, steps) =>
  object("dataflow.argoproj.io/v1alpha1", "Pipeline", name, { spec: { steps } });

export function workload(kind, name, podSpec = {}, spec = {}) {
  const labels = { app: name };
  return object("apps/v1", kind, name, {
    spec: {
      selector: { matchLabels: labels },
      template: {
        metadata: { labels },
        spec: { containers: [{ name: "main", image: "web:1" }], ...podSpec },
      },
      ...spec,
    },
  });
}

/** The files of an example, by their paths under `prefix`. */
export function example(name, prefix = "") {
  const files = Object.entries(readTree(`${ROOT}/examples/${name}`));
  return Object.fromEntries(files.map(([path, text]) => [prefix + path, text]));
}

/** A scratch directory in which precast and kpt can be run. */
export function workspace(files) {
  const dir = scratch(files);
  return Object.assign(dir, {
    precast: (...args) => precast(args, { cwd: dir.path }),
    kpt: (path = ".") => output("kpt", ["fn", "render", "--allow-exec", path], { cwd: dir.path }),
    edit(name, from, to) {
      const text = dir.read(name);
      if (text.replace(from, to) === text) throw new Error(`${name} has no ${from}`);
      dir.write({ [name]: text.replace(from, to) });
    },
  });
}

/** Runs `precast diff` on two lists of objects. What starts a template is pinned. */
export async function diff(before, after, ...flags) {
  using dir = workspace({ "old.yaml": stream(...before), "new.yaml": stream(...after) });
  const settings = [
    "--set",
    "functions=step,flink,synthesis,agent,snapshot",
    "--set",
    "snapshot.pin=true",
    "--set",
    "snapshot.pinSources=false",
  ];
  return await dir.precast("diff", "old.yaml", "new.yaml", ...settings, ...flags);
}

/** A review of environments that are given by path, each as its old objects and its new. */
export function reviewOf(versions) {
  const items = (objects) => objects.map((each) => newItem(each, NOWHERE));
  const environments = Object.entries(versions).map(([path, [before, after]]) => (
    { path, unexpanded: [], ...diffRenders(items(before), items(after)) }
  ));
  return { environments, failures: [], unread: [], results: [] };
}

const GIT_CONFIG = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"];

/** A repository whose one commit, on `main`, has these files and links. */
export async function repository(files, links = {}) {
  const dir = workspace(files);
  for (const [path, target] of Object.entries(links)) {
    Deno.symlinkSync(target, `${dir.path}/${path}`);
  }
  const git = (...args) =>
    output("git", [...GIT_CONFIG.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: dir.path,
    });
  const commit = async () => {
    await git("add", "--all");
    await git("commit", "--no-gpg-sign", "--message=test");
  };
  await git("init", "--initial-branch=main");
  await commit();
  const diff = (...args) => dir.precast("diff", "--base", "main", ...args);
  return Object.assign(dir, { git, commit, diff });
}

/** The added and removed lines of a text report. */
export const edits = ({ stdout }) => stdout.match(/(?<=^ {4})[-+].*/gm) ?? [];

/** The lines of a text report that say which objects were added, changed or removed. */
export const headlines = ({ stdout }) => stdout.match(/^[-+~] .*/gm) ?? [];

/** The lines under a heading of a text report. */
export function section({ stdout }, heading) {
  const paragraph = stdout.split("\n\n").find((text) => text.startsWith(heading)) ?? "";
  return paragraph.trim().split("\n").slice(1).map((line) => line.trim());
}
