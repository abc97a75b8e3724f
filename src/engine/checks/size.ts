// Objects too large to apply, and output too large to write.
import {
  asFields,
  asText,
  isFields,
  isList,
  LIMITS,
  presentEntries,
  TOO_MUCH_OUTPUT,
  type Value,
} from "../../data/mod.ts";
import { marshal } from "../../go/mod.ts";
import { annotationText, isLocalConfig, SYNC_OPTIONS } from "../../kube/mod.ts";
import { type Item, itemSubject } from "../item.ts";
import { errorResult, type Result, warningResult } from "../results.ts";

const KiB = 1024;
/** Client-side apply copies the object into an annotation, and annotations may total this much. */
const APPLY_LIMIT = 256 * KiB;
const DATA_LIMIT = 1024 * KiB;
const ETCD_LIMIT = 1536 * KiB;
/** No character takes more than this many bytes of JSON. */
const WIDEST = 6;

/** Warns of objects that the API server, or `kubectl apply`, would refuse for their size. */
export function oversized(items: readonly Item[]): Result[] {
  const large = items.filter(mayBeOversized);
  // Copies of one string cost nothing until they are written, so this is found out before that.
  if (large.reduce((sum, { object }) => sum + estimateLength(object), 0) > LIMITS.outputBytes) {
    return [errorResult(TOO_MUCH_OUTPUT)];
  }
  return large.flatMap((item) => {
    const message = isLocalConfig(item.object) ? undefined : sizeFault(item);
    return message ? warningResult("output/too-large", message, itemSubject(item)) : [];
  });
}

/** Spares all ordinary objects from being encoded, and most from being looked at. */
function mayBeOversized({ object, original, fragment }: Item): boolean {
  const text = object === original ? fragment?.text : undefined;
  const length = text === undefined || text.includes("*") ? estimateLength(object) : text.length;
  return length * WIDEST >= APPLY_LIMIT;
}

function sizeFault(item: Item): string | undefined {
  const size = utf8Length(marshal(item.object));
  const data = dataSize(item);
  if (data > DATA_LIMIT) {
    return `its data is ${Math.ceil(data / KiB)} KiB, and the API server accepts 1024 KiB`;
  }
  const prefix = `it is ${Math.ceil(size / KiB)} KiB as JSON`;
  if (data === 0 && size > ETCD_LIMIT) {
    return `${prefix}, and the API server accepts 1536 KiB by default`;
  }
  const options = annotationText(item, SYNC_OPTIONS) ?? "";
  if (size <= APPLY_LIMIT || /(ServerSideApply|Replace)=true/.test(options)) return undefined;
  return `${prefix}, and client-side apply accepts 256 KiB; apply it server-side`;
}

function dataSize({ group, kind, object }: Item): number {
  if (group !== "" || (kind !== "ConfigMap" && kind !== "Secret")) return 0;
  const [plain, base64] = kind === "Secret"
    ? [object.stringData, object.data]
    : [object.data, object.binaryData];
  const total = (map: Value | undefined) =>
    presentEntries(asFields(map)).reduce(
      (sum, [, value]) => sum + utf8Length(asText(value) ?? ""),
      0,
    );
  return total(plain) + total(base64) * 3 / 4;
}

function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}

function estimateLength(value: Value | undefined): number {
  if (typeof value === "string") return value.length + 1;
  let length = 4;
  if (isList(value)) {
    for (const item of value) length += estimateLength(item);
  } else if (isFields(value)) {
    for (const key in value) length += key.length + 1 + estimateLength(value[key]);
  }
  return length;
}
