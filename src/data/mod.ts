// JSON values with exact integers, paths into them, errors and limits.
export * from "./error.ts";
export * from "./file-path.ts";
export * from "./hash.ts";
export * from "./limits.ts";
export * from "./path.ts";
export * from "./text.ts";
export * from "./tree.ts";
export * from "./value.ts";
