// The ways in which a valid pod and a valid Agent can still add up to an invalid pod.
import {
  asFields,
  asList,
  type Fields,
  getIn,
  type Value,
  withoutNulls,
} from "../../../../data/mod.ts";
import type { Agent } from "../../spec/agent.ts";
import { entryName } from "../../injection/lists.ts";
import { allContainers } from "../../workload.ts";
import type { AdmissionCheck, Violation } from "./check.ts";
import { readRequirements, type Requirements, requirementViolations } from "./resources.ts";

const PROBES = ["livenessProbe", "readinessProbe", "startupProbe"];
const PROBE_ACTIONS = ["exec", "grpc", "httpGet", "tcpSocket"];

export function validationCheck(defaults: Requirements): AdmissionCheck {
  return {
    code: "agent/invalid-pod",
    judge: "Kubernetes",
    cure: "change the Agent or the pod",
    violations(spec, { resource }) {
      const claims = asList(getIn(resource.object, ["spec", "volumeClaimTemplates"]));
      const volumes = [...asList(spec.volumes), ...claims.map((claim) => asFields(claim).metadata)];
      return [
        ...requirementViolations(readRequirements(spec, defaults)),
        ...allContainers(spec).flatMap((container) =>
          containerViolations(container, spec, volumes.map(entryName))
        ),
      ];
    },
  };
}

function containerViolations(
  container: Fields,
  pod: Fields,
  volumes: readonly (string | undefined)[],
): Violation[] {
  const { allowPrivilegeEscalation, capabilities } = asFields(container.securityContext);
  const { runAsUser, runAsNonRoot } = {
    ...asFields(pod.securityContext),
    ...asFields(withoutNulls(container.securityContext)),
  };
  const mountPaths = asList(container.volumeMounts).map((mount) => asFields(mount).mountPath);
  const faults = [
    ...new Set(mountPaths).size < mountPaths.length ? ["has two mounts at one path"] : [],
    ...PROBES.filter((probe) => container[probe] && countActions(container[probe]) !== 1)
      .map((probe) => `needs exactly one of ${PROBE_ACTIONS.join(", ")} in its ${probe}`),
    // The API server stores this one, and the kubelet refuses to start it.
    ...runAsNonRoot === true && runAsUser === 0
      ? ["has runAsUser: 0 under runAsNonRoot: true"]
      : [],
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

function countActions(probe: Value | undefined): number {
  return PROBE_ACTIONS.filter((action) => asFields(probe)[action]).length;
}

/** Whether the Agent leaves it to each pod to have a volume that it mounts. */
export function mountsPodVolume({ spec }: Agent): boolean {
  const ofInitContainers = spec.initContainers.flatMap(({ volumeMounts }) => asList(volumeMounts));
  const volumes = spec.extraVolumes.map(entryName);
  return [...spec.extraVolumeMounts, ...ofInitContainers].some((mount) =>
    !volumes.includes(entryName(mount))
  );
}
