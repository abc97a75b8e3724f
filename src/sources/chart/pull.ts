// Fetches a chart from a chart repository or a registry.
import { InputError, LIMITS } from "../../data/mod.ts";
import { DISK, inTempDir, makeDir } from "../../io/mod.ts";
import type { ChartFiles } from "./files.ts";
import { Helm } from "./helm.ts";

export interface RemoteChart {
  readonly repo: string;
  readonly name: string;
  readonly version?: string;
  /** Whether a version such as 1.0.0-rc1 counts as the latest. */
  readonly devel?: boolean;
}

/** Throws an InputError with helm's message if the chart cannot be had. */
export async function pullChart({ repo, name, version, devel }: RemoteChart): Promise<ChartFiles> {
  if (!/^(https?|oci):\/\//.test(repo)) {
    throw new InputError(
      `the repo of the chart ${name} must start with https://, http:// or oci://`,
    );
  }
  const archive = await inTempDir(async (scratch) => {
    const dir = `${scratch}/pulled`;
    makeDir(dir);
    await new Helm(scratch).run("pull", [
      `--destination=${dir}`,
      ...version ? [`--version=${version}`] : [],
      ...devel ? ["--devel"] : [],
      ...repo.startsWith("oci://")
        ? ["--", `${repo.replace(/\/$/, "")}/${name}`]
        : [`--repo=${repo}`, "--", name],
    ]);
    const [file] = DISK.readDir(dir);
    return DISK.readFile(`${dir}/${file?.name}`);
  });
  const { unpack } = await import("./archive.ts");
  const files = await unpack(`the chart ${name}`, archive, { bytes: LIMITS.inputBytes });
  return new Map([...files].map(([path, bytes]) => [path.slice(path.indexOf("/") + 1), bytes]));
}
