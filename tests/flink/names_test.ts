// Each option is written once, under a name that the job's Flink reads.
import assert from "node:assert/strict";
import { currentName, withOneNameEach } from "../../src/functions/flink/properties.ts";
import { EARLY_RENAMES, RENAMES } from "../../src/functions/flink/renames.ts";
import { parseVersion, words } from "../../src/functions/flink/values.ts";
import { objects } from "../support/run.ts";
import { render, specOf, testErrors } from "./support.ts";

const [{ lines, options }] = objects(
  Deno.readTextFileSync(new URL("option-names.yaml", import.meta.url)),
);

/** Each of these was replaced by two options, so it has no one current name. */
const SPLIT = ["jobmanager.web.port", "jobmanager.web.address"];

/** The options that the jars declare. A name that one reads through its fallback is not its own. */
const declared = options.map(([first, last, key, deprecated, fallbacks = []]) => {
  const isInherited = (name) =>
    options.some(([, , other, names]) => fallbacks.includes(other) && names.includes(name));
  return {
    lines: lines.slice(lines.indexOf(first), lines.indexOf(last) + 1),
    names: [key, ...deprecated.filter((name) => !SPLIT.includes(name) && !isInherited(name))],
  };
});

Deno.test("any name of an option becomes one that the release reads", () => {
  const allNames = new Set(declared.flatMap(({ names }) => names));
  assert.ok(allNames.size > 350);
  for (const { lines, names } of declared) {
    const isRelated = (other) => other.names.some((name) => names.includes(name));
    const aliases = [...new Set(declared.filter(isRelated).flatMap(({ names }) => names))];
    for (const line of lines) {
      for (const written of [...aliases.map((name) => [name]), aliases]) {
        const properties = Object.fromEntries(written.map((name) => [name, "x"]));
        const [key, ...others] = Object.keys(withOneNameEach(properties, parseVersion(line)));
        assert.ok(names.includes(key), `Flink ${line} does not read ${key}`);
        assert.deepEqual(others, []);
      }
    }
  }
});

Deno.test("a name that Flink 1 reads stays, and Flink 2 gets the option's key", () => {
  for (const { lines, names } of declared) {
    for (const line of lines) {
      for (const name of names) {
        const expected = line.startsWith("1.") ? name : names[0];
        assert.deepEqual(withOneNameEach({ [name]: "x" }, parseVersion(line)), { [expected]: "x" });
      }
    }
  }
});

Deno.test("the tables hold no rename that the jars lack", () => {
  for (const [old, renamed, endings] of [...Object.values(RENAMES), EARLY_RENAMES].flat()) {
    for (const ending of endings ? words(endings) : [""]) {
      const isDeclared = ({ names }) =>
        names[0] === renamed + ending && names.includes(old + ending);
      assert.ok(declared.some(isDeclared), old + ending);
    }
  }
});

const [OLD, NEW] = ["state.checkpoints.dir", "execution.checkpointing.dir"];
const target = "FlinkDeployment";

async function optionsOf(input) {
  const spec = await specOf(input);
  return spec.flinkProperties ?? spec.flinkConfiguration;
}

const job = (flinkVersion, flinkProperties, fields = {}) => ({
  job: { flinkVersion, flinkProperties, jarFiles: ["/orders.jar"], ...fields },
});

/** The places that give options, from the first to the one that wins. */
const PLACES = [
  (input, options) => input.base = { flinkProperties: options },
  (input, options) => input.job.flinkCluster = { spec: { flinkProperties: options } },
  (input, options) => input.job.flinkProperties = options,
  (input, options) => input.defaultFlinkDeployment = { spec: { flinkConfiguration: options } },
  (input, options) => input.job.flinkDeployment = { spec: { flinkConfiguration: options } },
  (input, options) => input.flinkPropertiesOverride = options,
];

Deno.test("the later of any two places wins, under either name", async () => {
  const nested = (name, value) => name.split(".").reduceRight((v, key) => ({ [key]: v }), value);
  for (const [flinkVersion, name] of [["1.19", OLD], ["2.0", NEW]]) {
    for (const [i, earlier] of PLACES.entries()) {
      for (const later of PLACES.slice(i + 1)) {
        for (const [first, second] of [[OLD, NEW], [NEW, OLD]]) {
          const input = { target, job: { flinkVersion }, ignore: ["flink/ignored-field"] };
          earlier(input, { [first]: "earlier" });
          later(input, nested(second, "later"));
          assert.deepEqual(await optionsOf(input), { [name]: "later" });
        }
      }
    }
  }
});

Deno.test("both operators get the names that the job's Flink reads", async () => {
  const wait = "jobmanager.adaptive-scheduler.submission.resource-wait-timeout";
  const attempts = { "restart-strategy.fixed-delay.attempts": "3" };
  const rows = [
    [
      job("1.19", { [NEW]: "s3://c", "execution.checkpointing.savepoint-dir": "s3://s" }),
      { [OLD]: "s3://c", "state.savepoints.dir": "s3://s" },
    ],
    [job("1.16", { "high-availability.type": "kubernetes" }), {
      "high-availability": "kubernetes",
    }],
    [
      job("2.0", { "restart-strategy": "fixed-delay", ...attempts }),
      { "restart-strategy.type": "fixed-delay", ...attempts },
    ],
    [
      {
        base: { flinkProperties: { "state.backend": "hashmap" } },
        ...job("2.0", { "state.backend.type": "rocksdb" }),
      },
      { "state.backend.type": "rocksdb" },
    ],
    [
      {
        base: { flinkProperties: { [wait]: "5min" } },
        ...job("2.0", { "jobmanager.adaptive-scheduler.resource-wait-timeout": "1h" }),
      },
      { [wait]: "1h" },
    ],
    [job("1.20", [{ [NEW]: "first" }, { [OLD]: "second" }]), { [NEW]: "second" }],
    [job("2.4", { [OLD]: "x", "my.own": "y" }), { [NEW]: "x", "my.own": "y" }],
  ];
  for (const [input, expected] of rows) {
    assert.deepEqual(await optionsOf(input), expected);
    assert.deepEqual(await optionsOf({ ...input, target }), expected);
  }
});

Deno.test("the options that precast adds follow the same rules", async () => {
  const resource = { persistentVolume: { size: "1Gi" } };
  assert.deepEqual(
    await optionsOf(job("1.20", { "taskmanager.tmp.dirs": "/a" }, { taskManager: { resource } })),
    { "io.tmp.dirs": "/tmp" },
  );
  const base = { job: { savepointsDir: "s3://s" } };
  assert.deepEqual(await optionsOf({ target, base, ...job("2.1", { [OLD]: "s3://c" }) }), {
    [NEW]: "s3://c",
    "execution.checkpointing.savepoint-dir": "s3://s",
  });
});

Deno.test("the version of a partial FlinkDeployment decides the names", async () => {
  const defaultFlinkDeployment = { spec: { flinkVersion: "v1_18" } };
  const input = { target, defaultFlinkDeployment, ...job(null, { [NEW]: "x" }) };
  assert.deepEqual(await optionsOf(input), { [OLD]: "x" });
});

Deno.test("with no version, options get the names of Flink 1.15", async () => {
  const input = { ignore: ["flink/no-version"], ...job(null, { [NEW]: "x" }) };
  assert.deepEqual(await optionsOf(input), { [OLD]: "x" });
});

Deno.test("Spotify's operator keeps the name of high availability that it looks for", async () => {
  const base = { flinkProperties: { "high-availability": "zookeeper" } };
  const input = { base, ...job("2.0", { "high-availability.type": "kubernetes" }) };
  assert.deepEqual(await optionsOf(input), { "high-availability": "kubernetes" });
  assert.deepEqual(await optionsOf({ ...input, target }), {
    "high-availability.type": "kubernetes",
  });
});

Deno.test("an option of Apache's operator keeps its name, unless it has two", async () => {
  const old = "kubernetes.operator.job.autoscaler.target.utilization";
  const written = { [old]: "0.5", [`${old}.boundary`]: "0.1" };
  assert.deepEqual(await optionsOf({ target, ...job("2.0", written) }), written);

  const base = { flinkProperties: { [currentName(old)]: "0.9" } };
  assert.deepEqual(await optionsOf({ target, base, ...job("1.20", { [old]: "0.5" }) }), {
    "job.autoscaler.utilization.target": "0.5",
  });
});

Deno.test("null removes a group of options under their old names too", async () => {
  const flinkDeployment = { spec: { flinkConfiguration: { pekko: null } } };
  const base = { flinkProperties: { "akka.ask.timeout": "1min", kept: "x" } };
  assert.deepEqual(await optionsOf({ target, base, job: { flinkDeployment } }), { kept: "x" });
});

const OVERLAPPING = { "s3.endpoint": "a", "s3.endpoint.region": "b" };

Deno.test("a key may be a prefix of another where the operator allows it", async () => {
  for (const input of [job("2.0", OVERLAPPING), { target, ...job("1.20", OVERLAPPING) }]) {
    assert.deepEqual((await render(input)).errors, []);
  }
});

testErrors([
  [job("2.0", OVERLAPPING), 'spec.flinkProperties["s3.endpoint"]', "prefix of s3.endpoint.region"],
], { target });
