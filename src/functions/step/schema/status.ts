// The status of a Step, from which the sidecar carries on counting. Fields are in JSON order.
import * as z from "zod/mini";
import { converted, deferred, quantity } from "../../../kube/mod.ts";
import { defaulted, omitEmpty, struct, text, uint32, uint64 } from "./fields.ts";

/** Kubernetes writes Go's zero time as null. */
const ZERO_TIME = "0001-01-01T00:00:00Z";

const timestamp = deferred(() =>
  converted(
    z.iso.datetime({ offset: true, error: 'must be a time such as "2021-06-04T07:30:00Z"' }),
    (given) => {
      const utc = new Date(given).toISOString().replace(/\.\d+Z$/, "Z");
      return utc === ZERO_TIME ? null : utc;
    },
  )
);
const time = defaulted(timestamp, ZERO_TIME);

const words = z._default(z.string(), "");

const lastMessage = z.optional(struct(() => ({ data: words, time })));
const lastError = z.optional(struct(() => ({ message: words, time })));
const metrics = omitEmpty(z.record(
  z.string(),
  struct(() => ({
    total: omitEmpty(uint64),
    errors: omitEmpty(uint64),
    rate: defaulted(quantity, "0"),
  })),
));

const source = struct(() => ({ lastMessage, lastError, pending: z.optional(uint64), metrics }));
const sink = struct(() => ({ lastMessage, lastError, metrics }));

export const stepStatus = struct(() => ({
  phase: z._default(z.enum(["", "Pending", "Running", "Succeeded", "Failed"]), ""),
  reason: words,
  message: words,
  replicas: z._default(uint32, 0),
  selector: text,
  lastScaledAt: time,
  sourceStatuses: z._default(z.nullable(z.record(z.string(), source)), null),
  sinkStatuses: z._default(z.nullable(z.record(z.string(), sink)), null),
}));

export type StepStatus = z.output<typeof stepStatus>;

/** The status of a step of a Pipeline, which has never run. */
export const NO_STATUS: StepStatus = {
  phase: "",
  reason: "",
  message: "",
  replicas: 0,
  lastScaledAt: null,
  sourceStatuses: null,
  sinkStatuses: null,
};
