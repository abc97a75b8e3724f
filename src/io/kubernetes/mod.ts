// A small client for the Kubernetes API. It is slow to load, so io/mod.ts leaves it out.
export { Api, type Live, type Scope } from "./api.ts";
export { ApiError, ConnectionError, hasStatus, STATUS } from "./errors.ts";
export { loadKubeConfig } from "./kubeconfig.ts";
export { ATTEMPTS, backOff, inParallel, sleep } from "./pacing.ts";
export { transportFor } from "./transport.ts";
