// A job's `persistentVolume`: a claim for each Pod, mounted where Flink keeps its temporary files.
import type { V1PersistentVolumeClaim } from "@kubernetes/client-node";
import type { RoleSpec } from "../schema/cluster.ts";
import type { Disk } from "../schema/job.ts";

export const DISK_PATH = "/tmp";

/** Returns the role's claims and mounts, with the disk in place of whatever was mounted at its path. */
export function withDisk(role: RoleSpec, name: string, { type, size }: Disk): RoleSpec {
  const { volumeMounts = [], volumeClaimTemplates = [], sidecars = [], initContainers = [] } = role;
  const claim = {
    metadata: { name },
    spec: {
      accessModes: ["ReadWriteOnce"],
      resources: { requests: { storage: size } },
      storageClassName: type === "PD_SSD" || type === 1 ? "pd-ssd" : "pd-standard",
    },
  } satisfies V1PersistentVolumeClaim;

  const keptMounts = volumeMounts.filter(({ mountPath }) => mountPath !== DISK_PATH);
  const otherMounts = [...sidecars, ...initContainers].flatMap((one) => one.volumeMounts ?? []);
  const orphaned = mountNames(volumeMounts).difference(mountNames([...keptMounts, ...otherMounts]));
  const keptClaims = volumeClaimTemplates.filter(({ metadata }) =>
    metadata.name !== name && !orphaned.has(metadata.name)
  );
  return {
    volumeMounts: [...keptMounts, { name, mountPath: DISK_PATH }],
    volumeClaimTemplates: [claim, ...keptClaims],
  };
}

function mountNames(mounts: readonly { name: string }[]): Set<string> {
  return new Set(mounts.map(({ name }) => name));
}
