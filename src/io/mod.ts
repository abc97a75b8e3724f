// Files, standard streams and other programs. The Kubernetes client has its own door.
export { decodeText } from "./decode.ts";
export { describeFileError, DISK, exists, type FileSystem } from "./files.ts";
export { findRepository } from "./git.ts";
export { runProgram } from "./programs.ts";
export { Revision } from "./revision.ts";
export { print, printMessage, printResults, readStdin } from "./stdio.ts";
export { getEnv, inTempDir, makeDir, runTool, writeFile } from "./tools.ts";
