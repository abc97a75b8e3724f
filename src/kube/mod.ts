// Kubernetes objects: their kinds, names, references, selectors, quantities and schemas.
export { isCiphertext } from "./config/content.ts";

export * from "./appliers.ts";
export * from "./config/mod.ts";
export * from "./hash-suffix.ts";
export * from "./kinds.ts";
export * from "./metadata.ts";
export * from "./names.ts";
export * from "./object-index.ts";
export * from "./pod-template.ts";
export * from "./quantity.ts";
export * from "./references.ts";
export * from "./resource.ts";
export * from "./schema.ts";
export * from "./secret.ts";
export * from "./selector.ts";
export * from "./sops.ts";
export * from "./validate.ts";
export * from "./workload-kinds.ts";
