// JSON, durations and text/template, as Go does them.
export { formatDuration, parseDuration, parseMilliseconds } from "./duration.ts";
export { compareUtf8, marshal, marshalString, unicodeEscape } from "./json.ts";
export { renderTemplate, type TemplateData } from "./template/mod.ts";
