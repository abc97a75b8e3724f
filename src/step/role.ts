// The Role of an account: all that its sidecars ask of the API server, and no more.
import type { V1PolicyRule } from "@kubernetes/client-node";
import { getIn } from "../data/path.ts";
import { asFields, asList, asText, type Fields } from "../data/value.ts";
import { GROUP } from "./dataflow.ts";
import type { Step } from "./step.ts";

const PERMISSIONS = [
  // The sidecar looks these up whether they exist or not, and exits if it is forbidden to.
  { apiGroup: "", resource: "secrets", verb: "get", namesFor: brokerSecrets },
  // No Step is there to patch, but "not found" is ignored where "forbidden" fills the log.
  { apiGroup: GROUP, resource: "steps/status", verb: "patch", namesFor: stepObjects },
];

function brokerSecrets({ spec: { sources = [], sinks = [] } }: Step): string[] {
  return [...sources, ...sinks].flatMap(({ kafka, stan }) => [
    ...kafka ? [`dataflow-kafka-${kafka.name}`] : [],
    ...stan ? [`dataflow-stan-${stan.name}`] : [],
  ]);
}

function stepObjects({ pipeline, spec }: Step): string[] {
  return [`${pipeline}-${spec.name}`];
}

/** The rules for `steps`, which also keep all that the Role `earlier` allowed. */
export function rulesFor(steps: readonly Step[], earlier: Fields = {}): Fields[] {
  return PERMISSIONS.flatMap(({ apiGroup, resource, verb, namesFor }) => {
    const names = new Set([...steps.flatMap(namesFor), ...namesAllowed(earlier, resource)]);
    // A rule with no names would allow every name.
    if (names.size === 0) return [];
    return {
      apiGroups: [apiGroup],
      resources: [resource],
      resourceNames: [...names].sort(),
      verbs: [verb],
    } satisfies V1PolicyRule;
  });
}

function namesAllowed(role: Fields, resource: string): string[] {
  const rule = asList(role.rules).find((rule) => getIn(rule, ["resources", 0]) === resource);
  return asList(asFields(rule).resourceNames).flatMap((name) => asText(name) ?? []);
}
