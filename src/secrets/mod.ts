// Keeps secrets out of reports and messages: which values are secret, and where they are repeated.
export { replaceSpans, type Span } from "./spans.ts";
export { hideInFailure } from "./failures.ts";
export { readSecrets } from "./files.ts";
export { findManifestData, hasDataKey } from "./manifests.ts";
export { hideInResults } from "./results.ts";
export { namesCredential } from "./signs.ts";
export { HIDDEN, SecretValues, SHORTEST } from "./values.ts";
export { isSecretKey, type Zone, zoneInside, zoneOfField } from "./zones.ts";
