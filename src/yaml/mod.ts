// YAML as Kubernetes reads it, and edits that keep the text around them.
export { lostComments } from "./comments.ts";
export { editYaml } from "./edit.ts";
export { formatDiagnostic, YamlError } from "./error.ts";
export {
  asListItem,
  checkItemCount,
  type Fragment,
  type Listing,
  parseItems,
  sliceItems,
} from "./items.ts";
export {
  countLines,
  type DocumentText,
  isJson,
  normalize,
  parseYaml,
  readDocument,
  splitDocuments,
  splitFile,
} from "./read.ts";
export { isBlock, writeBlock, writeFlow, writeJson, writeScalar, writeYaml } from "./write.ts";
