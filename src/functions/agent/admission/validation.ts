// The ways in which a valid pod and a valid Agent can still add up to an invalid pod.
import { asFields, asList, type Fields, getIn } from "../../../data/mod.ts";
import type { Agent } from "../spec/agent.ts";
import { entryName } from "../injection/lists.ts";
import { allContainers } from "../workload.ts";
import type { AdmissionCheck, Violation } from "./check.ts";
import { readRequirements, type Requirements, requirementViolations } from "./resources.ts";

export function validationCheck(defaults: Requirements): AdmissionCheck {
  return {
    code: "agent/invalid-pod",
    judge: "the API server",
    cure: "change the Agent or the pod",
    violations(spec, { resource }) {
      const claims = asList(getIn(resource.object, ["spec", "volumeClaimTemplates"]));
      const volumes = [...asList(spec.volumes), ...claims.map((claim) => asFields(claim).metadata)];
      return [
        ...requirementViolations(readRequirements(spec, defaults)),
        ...allContainers(spec).flatMap((container) =>
          containerViolations(container, volumes.map(entryName))
        ),
      ];
    },
  };
}

function containerViolations(
  container: Fields,
  volumes: readonly (string | undefined)[],
): Violation[] {
  const { allowPrivilegeEscalation, capabilities } = asFields(container.securityContext);
  const faults = [
    ...asList(container.volumeMounts).map(entryName).filter((name) => !volumes.includes(name))
      .map((name) => `mounts "${name}", which is no volume of the pod`),
    ...Number(getIn(container, ["livenessProbe", "successThreshold"])) > 1
      ? ["needs a successThreshold of 1 in its livenessProbe"]
      : [],
    ...allowPrivilegeEscalation === false &&
        asList(asFields(capabilities).add).includes("CAP_SYS_ADMIN")
      ? ["cannot add CAP_SYS_ADMIN with allowPrivilegeEscalation: false"]
      : [],
  ];
  return faults.map((fault) => ({
    rule: fault,
    message: `container "${entryName(container)}" ${fault}`,
  }));
}

/** Whether the Agent leaves it to each pod to have a volume that it mounts. */
export function mountsPodVolume({ spec }: Agent): boolean {
  const ofInitContainers = spec.initContainers.flatMap(({ volumeMounts }) => asList(volumeMounts));
  const volumes = spec.extraVolumes.map(entryName);
  return [...spec.extraVolumeMounts, ...ofInitContainers].some((mount) =>
    !volumes.includes(entryName(mount))
  );
}
