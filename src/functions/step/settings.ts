import * as z from "zod/mini";
import { InputError, own } from "../../data/mod.ts";
import { formatDuration, parseDuration } from "../../go/mod.ts";
import {
  checkedText,
  compareQuantities,
  converted,
  deferred,
  described,
  nonEmptyText,
  parseQuantity,
  quantity,
  validateDnsSubdomain,
} from "../../kube/mod.ts";

const imageFormat = checkedText((format) =>
  /^[^%]*%s[^%]*$/.test(format)
    ? undefined
    : `${JSON.stringify(format)} must have "%s" once, for the image's name, and no other "%"`
);

const interval = converted(z.string(), (text) => {
  const duration = parseDuration(text);
  if (duration <= 0n) throw new InputError(`must be above zero, not ${JSON.stringify(text)}`);
  return formatDuration(duration);
});

const secretName = checkedText(validateDnsSubdomain);
const secretKey = checkedText((key) =>
  /^[-.\w]{1,253}$/.test(key) ? undefined : 'must be 1 to 253 letters, digits, "-", "_" and "."'
);

const pullSecret = deferred(() =>
  converted(
    z.union([secretName, z.strictObject({ name: secretName })]),
    (entry) => typeof entry === "string" ? { name: entry } : entry,
  )
);

const requirements = z.optional(deferred(() => {
  const amounts = z.optional(z.record(
    z.string(),
    quantity.check(z.refine((amount) => !amount.startsWith("-"), "must not be negative")),
  ));
  return converted(z.strictObject({ limits: amounts, requests: amounts }), (resources) => {
    for (const [name, request] of Object.entries(resources.requests ?? {})) {
      const limit = own(resources.limits ?? {}, name);
      if (limit && compareQuantities(parseQuantity(request), parseQuantity(limit)) > 0) {
        throw new InputError(`${request} is above the limit of ${limit}`, ["requests", name]);
      }
    }
    return resources;
  });
}));

export const settings = z.strictObject({
  workload: described(
    "What runs a step: bare Pods, as under the controller, or a StatefulSet.",
    z._default(z.enum(["Pod", "StatefulSet"]), "Pod"),
  ),
  rbac: described(
    "Whether to generate the ServiceAccount, Role and RoleBinding that the Pods need.",
    z._default(z.boolean(), false),
  ),
  imageFormat: described(
    "The reference of Dataflow's images, with %s for the image's name.",
    z._default(imageFormat, "quay.io/argoproj/%s:v0.0.30"),
  ),
  runnerImage: described(
    "The image of init, sidecar and the built-in steps. By default, imageFormat's dataflow-runner.",
    z.optional(nonEmptyText),
  ),
  pullPolicy: described(
    "The imagePullPolicy of all three containers.",
    z.optional(z.enum(["Always", "IfNotPresent", "Never"])),
  ),
  imagePullSecrets: described(
    "The Pods' imagePullSecrets, each as a name or as {name}.",
    z._default(z.array(pullSecret), []),
  ),
  resources: described(
    "Requests and limits for the init, sidecar and main containers, in place of Dataflow's.",
    z.prefault(
      z.strictObject({ init: requirements, sidecar: requirements, main: requirements }),
      {},
    ),
  ),
  updateInterval: described(
    "How often the sidecar reports its status, as a Go duration.",
    z.prefault(interval, "30s"),
  ),
  pending: described(
    "The number of waiting messages that a step is scaled for, by the step's full name.",
    z._default(z.record(z.string(), z.int().check(z.gte(0))), {}),
  ),
  bearerTokenSecret: described(
    "The Secret, and the key in it, from which the sidecar reads its token.",
    z.prefault(
      z.strictObject({
        name: z._default(secretName, "dataflow-bearer-token"),
        key: z._default(secretKey, "token"),
      }),
      {},
    ),
  ),
});

export type Settings = z.output<typeof settings>;

/** The reference of one of Dataflow's own images. */
export function dataflowImage(name: string, { imageFormat }: Settings): string {
  return imageFormat.replace("%s", `dataflow-${name}`);
}

export function chooseRunnerImage(settings: Settings): string {
  return settings.runnerImage ?? dataflowImage("runner", settings);
}
