// Label selectors, as a Deployment's `spec.selector` is written.
import * as z from "zod/mini";
import { type Fields, own } from "../data/mod.ts";
import { validateLabelValue, validateQualifiedName } from "./names.ts";
import { checkedText, deferred } from "./schema.ts";

export type Selector = {
  readonly matchLabels?: Readonly<Record<string, string>>;
  readonly matchExpressions?: readonly Requirement[];
};

type Requirement = {
  readonly key: string;
  readonly operator: "In" | "NotIn" | "Exists" | "DoesNotExist";
  readonly values?: readonly string[];
};

const labelKey = checkedText(validateQualifiedName);
const labelValue = checkedText(validateLabelValue);

const requirement = deferred(() =>
  z.strictObject({
    key: labelKey,
    operator: z.enum(["In", "NotIn", "Exists", "DoesNotExist"]),
    values: z.optional(z.array(labelValue)),
  }).check(({ value, issues }) => {
    const needsValues = value.operator === "In" || value.operator === "NotIn";
    if (needsValues === Boolean(value.values?.length)) return;
    const message = `must ${needsValues ? "not " : ""}be empty with the operator ${value.operator}`;
    issues.push({ code: "custom", message, path: ["values"], input: value });
  })
);

export const selector: z.ZodMiniType<Selector> = deferred(() =>
  z.strictObject({
    matchLabels: z.optional(z.record(labelKey, labelValue)),
    matchExpressions: z.optional(z.array(requirement)),
  })
);

/** Whether the labels meet all that the selector asks. An empty selector matches everything. */
export function matches(
  { matchLabels = {}, matchExpressions = [] }: Selector,
  labels: Fields,
): boolean {
  const labelValueAt = (key: string) => {
    const value = own(labels, key);
    // The API server stores a null label as an empty one.
    return value === null ? "" : typeof value === "object" ? undefined : value?.toString();
  };
  return Object.entries(matchLabels).every(([key, value]) => labelValueAt(key) === value) &&
    matchExpressions.every((requirement) => isMet(requirement, labelValueAt(requirement.key)));
}

function isMet({ operator, values = [] }: Requirement, value: string | undefined): boolean {
  const isListed = value !== undefined && values.includes(value);
  return {
    In: isListed,
    NotIn: !isListed,
    Exists: value !== undefined,
    DoesNotExist: value === undefined,
  }[operator];
}
