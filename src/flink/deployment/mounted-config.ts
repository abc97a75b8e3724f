// Hadoop's configuration and GCP's key, which only Spotify's operator mounts by itself.
import type { Path } from "../../data/path.ts";
import type { ClusterSpec, EnvVar, Mount, Volume } from "../schema/cluster.ts";

export interface MountedConfig {
  /** The field that asks for it. */
  readonly path: Path;
  readonly volume: Volume;
  readonly mount: Mount;
  /** Tells the client library where to look. */
  readonly env: EnvVar;
}

export function mountedConfigs({ hadoopConfig, gcpConfig }: ClusterSpec): MountedConfig[] {
  return [
    ...hadoopConfig ? [hadoop(hadoopConfig)] : [],
    ...gcpConfig?.serviceAccount ? [gcp(gcpConfig.serviceAccount)] : [],
  ];
}

function hadoop(config: { configMapName?: string; mountPath?: string }): MountedConfig {
  const name = "hadoop-config-volume";
  const mountPath = config.mountPath || "/etc/hadoop/conf";
  return {
    path: ["spec", "hadoopConfig"],
    volume: { name, configMap: { name: config.configMapName } },
    mount: { name, mountPath, readOnly: true },
    env: { name: "HADOOP_CONF_DIR", value: mountPath },
  };
}

function gcp(
  account: { secretName?: string; keyFile?: string; mountPath?: string },
): MountedConfig {
  const name = "gcp-service-account-volume";
  const { secretName, keyFile = "", mountPath = "" } = account;
  return {
    path: ["spec", "gcpConfig", "serviceAccount"],
    volume: { name, secret: { secretName } },
    mount: { name, mountPath, readOnly: true },
    env: {
      name: "GOOGLE_APPLICATION_CREDENTIALS",
      value: `${mountPath}/${keyFile}`.replace(/\/+/g, "/"),
    },
  };
}
