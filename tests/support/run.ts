// Runs functions in this process, through the same text that a host would send and read.
import assert from "node:assert/strict";
import { formatResult } from "../../src/engine/results.ts";
import { FUNCTIONS } from "../../src/functions/pipeline.ts";
import { respond } from "../../src/hosts/resource-list/mod.ts";
import { parseYaml, splitDocuments } from "../../src/yaml/read.ts";
import { writeYaml } from "../../src/yaml/write.ts";

/** The objects of a YAML stream. */
export function objects(stream) {
  return splitDocuments(stream).map(({ text }) => parseYaml(text)).filter((value) =>
    value !== null
  );
}

export function precastConfig(spec) {
  return { apiVersion: "precast.dev/v1alpha1", kind: "Precast", metadata: { name: "test" }, spec };
}

export function resourceList(items, functionConfig?) {
  return writeYaml({
    apiVersion: "config.kubernetes.io/v1",
    kind: "ResourceList",
    items,
    functionConfig,
  });
}

/** Adds the annotations by which a host shows a `full` or a `selection` view. */
function seenAs(view, item, i) {
  if (view === "list") return item;
  const annotations = {
    "internal.config.kubernetes.io/path": `file-${i}.yaml`,
    ...item.metadata?.annotations,
    ...view === "selection" && { "internal.config.k8s.io/kpt-resource-id": String(i) },
  };
  return { ...item, metadata: { ...item.metadata, annotations } };
}

/** What makes a view `full`. Answers leave it out. */
const KPTFILE = {
  apiVersion: "kpt.dev/v1",
  kind: "Kptfile",
  metadata: { name: "whole", annotations: { "internal.config.kubernetes.io/path": "Kptfile" } },
};

/** Answers the text of a ResourceList. Messages come as the lines that stderr would show. */
export async function answer(input, { functions = FUNCTIONS, ...options } = {}) {
  const { output, results } = await respond(functions, input, options);
  const text = output.join("");
  const lines = (wanted) => results.filter(({ severity }) => severity === wanted).map(formatResult);
  const items = parseYaml(text).items.filter(({ kind, metadata }) =>
    kind !== KPTFILE.kind || metadata.name !== KPTFILE.metadata.name
  );
  return {
    text,
    items,
    errors: lines("error"),
    warnings: lines("warning"),
    infos: lines("info"),
    /** The items of a kind. */
    all: (kind) => items.filter((item) => item.kind === kind),
    /** The only item of a kind, or of a kind and name. */
    one(kind, name?) {
      const found = items.filter((item) =>
        item.kind === kind && (!name || item.metadata.name === name)
      );
      assert.equal(
        found.length,
        1,
        `${kind} ${name ?? ""}: ${results.map(formatResult).join("\n")}`,
      );
      return found[0];
    },
  };
}

/**
 * Runs `precast <command>`, or with no command `precast`, over objects or a YAML stream.
 * `settings` is the command's section, and `spec` is the rest of the Precast's spec.
 */
export function run(command, input, { settings, spec, view = "list", ...options } = {}) {
  const items = (typeof input === "string" ? objects(input) : input).map((item, i) =>
    seenAs(view, item, i)
  );
  if (view === "full") items.push(KPTFILE);
  const config = precastConfig({ ...spec, ...settings && { [command]: settings } });
  return answer(resourceList(items, config), { command, ...options });
}

/** Asserts that one of the messages has all of the words, or matches all of the patterns. */
export function assertMentions(messages, ...words) {
  const has = (message, word) =>
    word instanceof RegExp ? word.test(message) : message.includes(word);
  const lines = typeof messages === "string" ? messages.split("\n") : messages;
  assert.ok(
    lines.some((message) => words.every((word) => has(message, word))),
    `no message has ${words.join(" and ")}:\n${lines.join("\n")}`,
  );
}

/** Objects in an order that does not depend on the host. */
export function sortObjects(items) {
  const key = ({ kind, metadata }) => `${kind}/${metadata.namespace}/${metadata.name}`;
  return items.toSorted((a, b) => key(a) < key(b) ? -1 : 1);
}
