// Files, standard streams and other programs. The Kubernetes client has its own door.
export { cachedFiles } from "./cached.ts";
export { decodeText } from "./decode.ts";
export { describeFileError, DISK, exists, type FileSystem } from "./files.ts";
export { findRepository, openRepository, type PathTest, unversionedTest } from "./git.ts";
export { mapConcurrently } from "./pool.ts";
export { runProgram } from "./programs.ts";
export { Revision } from "./revision.ts";
export { print, printMessage, printResults, readStdin } from "./stdio.ts";
export { inTempDir, makeDir, writeFile } from "./temp-dir.ts";
export { getEnv, startTool } from "./tools.ts";
export { WorkTree } from "./work-tree.ts";
