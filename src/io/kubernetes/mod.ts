// A small client for the Kubernetes API. It is slow to load, so io/mod.ts leaves it out.
export { Api, describeScope, type Live, type NamespaceScope } from "./api.ts";
export { mayBeCustom } from "./discovery.ts";
export { ApiError, ConnectionError, hasStatus, isClusterError, STATUS } from "./errors.ts";
export { loadKubeContext } from "./kubeconfig.ts";
export { ATTEMPTS, backOff, defaultWaitOptions, inParallel, sleep } from "./pacing.ts";
export { transportFor } from "./transport.ts";
