// What the commands that take a whole repository find in it.
import { orElse } from "../data/mod.ts";
import { DISK, findRepository, openRepository, type PathTest, unversionedTest } from "../io/mod.ts";
import { sourcePath, type Surveyed, surveyPaths } from "../sources/mod.ts";
import { chartOptions } from "./charts.ts";
import type { PathFlags } from "./rendering.ts";

/** Returns every source under `paths`, at any depth; by default, under the current directory. */
export function surveyIn(paths: readonly string[], flags: PathFlags): Surveyed {
  const options = { prefersKustomize: flags.kustomize, chart: chartOptions(flags) };
  return surveyPaths(
    DISK,
    paths.length > 0 ? paths.map(sourcePath) : ["."],
    (dir) => ({ ...options, isUnversioned: findUnversioned(dir) }),
  );
}

/** Without a repository that Git can read, all that is on disk counts. */
function findUnversioned(dir: string): PathTest | undefined {
  const root = findRepository(DISK.realPath(dir));
  return root ? orElse(() => unversionedTest(openRepository(root)), () => undefined) : undefined;
}
