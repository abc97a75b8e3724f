// Files as people save them are read as kubectl reads them.
import assert from "node:assert/strict";
import { readManifests } from "../../src/sources/manifests.ts";
import { object, stream, workload, workspace } from "../review/support.ts";
import { output, testWith } from "../support/process.ts";

const configMap = (name) =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  k: |\n    one\n    two\n`;

const FILES = {
  "a comment that touches a marker": `${configMap("a")}---# next\n${configMap("b")}`,
  "line ends that were converted twice": configMap("a").replaceAll("\n", "\r\r\n"),
  "a text on a last line with no break": configMap("a").trimEnd(),
};

for (const [name, stdin] of Object.entries(FILES)) {
  testWith(["kubectl"], name, async () => {
    const args = ["label", "--local", "--filename=-", "a=b", "--output=jsonpath={.data.k}"];
    const { items, results } = readManifests(stdin, "a.yaml", Infinity);
    assert.deepEqual(results, []);
    assert.equal(
      items.map(({ object }) => object.data.k).join(""),
      await output("kubectl", args, { stdin }),
    );
  });
}

testWith(["kpt"], "kpt leaves the comment of an empty map where it was", async () => {
  const web = workload("Deployment", "web", { volumes: [{ name: "a", configMap: { name: "a" } }] });
  const configMap = { functions: "snapshot", "snapshot.workloadSelector": "{}" };
  using dir = workspace({
    Kptfile: stream(
      object("kpt.dev/v1", "Kptfile", "a", {
        pipeline: { mutators: [{ exec: "precast", configMap }] },
      }),
    ),
    "a.yaml": stream(object("v1", "ConfigMap", "a", { data: { a: "a" } })),
    "web.yaml": stream(web).replace(/^ {4}metadata:\n/m, "$&      annotations: {} # mine\n"),
  });
  await dir.kpt();
  assert.match(
    dir.read("web.yaml").match(/.*# mine/g).join(),
    /^ +annotations: \{.*checksum.*\} # mine$/,
  );
  dir.remove("a.yaml");
  dir.edit("Kptfile", /.*workloadSelector.*\n/, "");
  await dir.kpt();
  assert.match(dir.read("web.yaml").match(/.*# mine/g).join(), /^ +# mine$/);
});
