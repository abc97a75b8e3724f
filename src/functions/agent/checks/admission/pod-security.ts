// The Pod Security Standards, as far as they concern what injection adds: containers and volumes.
// See https://kubernetes.io/docs/concepts/security/pod-security-standards/.
import {
  asFields,
  asList,
  asText,
  type Fields,
  getIn,
  presentKeys,
  type Value,
} from "../../../../data/mod.ts";
import { displayName, getLabels, type Resource } from "../../../../kube/mod.ts";
import { entryName } from "../../injection/lists.ts";
import { allContainers } from "../../workload.ts";
import type { AdmissionCheck } from "./check.ts";

const ENFORCE = "pod-security.kubernetes.io/enforce";

interface Control {
  /** What it asks of each container or volume. */
  readonly demand: string;
  readonly level: "baseline" | "restricted";
  /** The first minor version of Kubernetes to have it, which a Namespace may stay behind. */
  readonly since?: number;
  readonly on?: "volumes";
  readonly allows: (entry: Fields, podSpec: Fields) => boolean;
}

const BASELINE_CAPABILITIES = [
  "AUDIT_WRITE",
  "CHOWN",
  "DAC_OVERRIDE",
  "FOWNER",
  "FSETID",
  "KILL",
  "MKNOD",
  "NET_BIND_SERVICE",
  "SETFCAP",
  "SETGID",
  "SETPCAP",
  "SETUID",
  "SYS_CHROOT",
];

const SELINUX_TYPES = [
  "",
  "container_t",
  "container_init_t",
  "container_kvm_t",
  "container_engine_t",
];

const RESTRICTED_VOLUMES = [
  "configMap",
  "csi",
  "downwardAPI",
  "emptyDir",
  "ephemeral",
  "image",
  "persistentVolumeClaim",
  "projected",
  "secret",
];

const CONTROLS: readonly Control[] = [
  {
    demand: "must not be privileged",
    level: "baseline",
    allows: (container) => security(container, "privileged") !== true,
  },
  {
    demand: "may add only the default capabilities",
    level: "baseline",
    allows: (container) => addsOnly(container, BASELINE_CAPABILITIES),
  },
  {
    demand: "must have no hostPort",
    level: "baseline",
    allows: ({ ports }) => asList(ports).every((port) => !asFields(port).hostPort),
  },
  {
    demand: "must name no host in a probe or a lifecycle hook",
    level: "baseline",
    since: 34,
    allows: ({ livenessProbe, readinessProbe, startupProbe, lifecycle }) =>
      [livenessProbe, readinessProbe, startupProbe, ...Object.values(asFields(lifecycle))].every((
        handler,
      ) => !getIn(handler, ["httpGet", "host"]) && !getIn(handler, ["tcpSocket", "host"])),
  },
  {
    demand: "must have no Unconfined seccomp or AppArmor profile",
    level: "baseline",
    allows: (container) =>
      ["seccompProfile", "appArmorProfile"].every((key) =>
        security(container, key, "type") !== "Unconfined"
      ),
  },
  {
    demand: "must have no SELinux user, role or type of its own",
    level: "baseline",
    allows: (container) => {
      const { user, role, type } = asFields(security(container, "seLinuxOptions"));
      return !user && !role && SELINUX_TYPES.includes(asText(type) ?? "");
    },
  },
  {
    demand: "must have the default procMount",
    level: "baseline",
    allows: (container) => security(container, "procMount") !== "Unmasked",
  },
  {
    demand: "must not be a hostPath",
    level: "baseline",
    on: "volumes",
    allows: ({ hostPath }) => !hostPath,
  },
  {
    demand: `must be one of ${RESTRICTED_VOLUMES.join(", ")}`,
    level: "restricted",
    on: "volumes",
    allows: (volume) =>
      presentKeys(volume).every((key) =>
        key === "name" || !volume[key] || RESTRICTED_VOLUMES.includes(key)
      ),
  },
  {
    demand: "needs allowPrivilegeEscalation: false",
    level: "restricted",
    since: 8,
    allows: (container) => security(container, "allowPrivilegeEscalation") === false,
  },
  {
    demand: "needs capabilities: {drop: [ALL]}, and may add only NET_BIND_SERVICE",
    level: "restricted",
    since: 22,
    allows: (container) =>
      asList(security(container, "capabilities", "drop")).includes("ALL") &&
      addsOnly(container, ["NET_BIND_SERVICE"]),
  },
  {
    demand: "needs runAsNonRoot: true",
    level: "restricted",
    allows: (container, pod) =>
      (security(container, "runAsNonRoot") ?? security(pod, "runAsNonRoot")) === true,
  },
  {
    demand: "needs a runAsUser other than 0",
    level: "restricted",
    since: 23,
    allows: (container) => security(container, "runAsUser") !== 0,
  },
  {
    demand: "needs seccompProfile: {type: RuntimeDefault}",
    level: "restricted",
    since: 19,
    allows: (container, pod) =>
      Boolean(security(container, "seccompProfile") ?? security(pod, "seccompProfile")),
  },
];

function security({ securityContext }: Fields, ...path: string[]): Value | undefined {
  return getIn(securityContext, path);
}

function addsOnly(container: Fields, allowed: readonly Value[]): boolean {
  return asList(security(container, "capabilities", "add")).every((added) =>
    allowed.includes(added)
  );
}

/** The check that a Namespace's labels ask for, if they ask for one. */
export function podSecurityCheck(namespace: Resource): AdmissionCheck | undefined {
  const { [ENFORCE]: enforced, [`${ENFORCE}-version`]: version } = getLabels(namespace.object);
  if (enforced !== "baseline" && enforced !== "restricted") return undefined;
  const minor = Number(/^v1\.(\d+)$/.exec(asText(version) ?? "")?.[1] ?? Infinity);
  const controls = CONTROLS.filter(({ level, since = 0 }) =>
    (level === "baseline" || enforced === "restricted") && since <= minor
  );
  return {
    code: "agent/pod-security",
    judge: `the Pod Security level "${enforced}" of ${displayName(namespace)}`,
    cure: "a container's fields go in the Agent's containerSecurityContext, with enabled: true",
    violations: (spec) =>
      controls.flatMap(({ demand, on, allows }) => {
        const entries = on ? asList(spec[on]).map(asFields) : allContainers(spec);
        return entries.filter((entry) => !allows(entry, spec)).map((entry) => ({
          rule: demand,
          message: `${on ? "volume" : "container"} "${entryName(entry)}" ${demand}`,
        }));
      }),
  };
}
