// Which workloads get the agent, with a message for each that might have been expected to.
import * as z from "zod/mini";
import { presentKeys } from "../../data/mod.ts";
import type { Context } from "../../engine/mod.ts";
import { getAnnotation, getAnnotations } from "../../kube/mod.ts";
import type { Agent } from "./agent.ts";
import { checkFit } from "./fit.ts";
import { AGENT_GROUP, CONTAINER, INJECTION, RECORD } from "./marks.ts";
import { type Pod, readPod } from "./pod.ts";
import { getPodAnnotations, type Verdict, workloadSelector } from "./select.ts";
import type { Settings } from "./settings.ts";
import type { Undone } from "./undo.ts";
import {
  containerPath,
  findStubs,
  getPodSpec,
  lacksImage,
  runsPods,
  type Stub,
  type Workload,
  workloadsIn,
} from "./workload.ts";

/** A workload to inject. */
export interface Target {
  readonly workload: Workload;
  readonly pod: Pod;
  /** Its own, or else the default one. */
  readonly namespace: string | undefined;
}

const optIn = z.optional(z.string());

export function selectTargets(context: Context<Settings>, agent: Agent, undone: Undone): Target[] {
  const select = workloadSelector(context, agent);
  warnOfSubpackages(context, select);

  return workloadsIn(context.resources).flatMap((workload) => {
    const { resource } = workload;
    const additions = undone.get(resource);
    if (isSelected(context, workload, select(workload), undone.has(resource))) {
      const pod = readPod(context, workload, additions);
      if (!pod) return [];
      const namespace = resource.namespace ?? context.defaultNamespace;
      if (checkFit(context, agent, workload, pod)) return { workload, pod, namespace };
    }
    warnNotInjected(context, workload, additions);
    return [];
  });
}

/** Warns of what a workload loses, or is left with, by not being injected. */
export function warnNotInjected(
  context: Context,
  workload: Workload,
  additions: Stub | undefined,
): void {
  const { resource } = workload;
  if (additions) {
    const fields = presentKeys(additions.container).filter((key) => key !== "name").sort().join(
      ", ",
    );
    context.warn(
      resource,
      "agent/lost-additions",
      `no longer injected, so what was added by hand to ${CONTAINER} (${fields}) is removed with it`,
      containerPath(workload, additions),
    );
  }
  for (const stub of findStubs(workload)) {
    if (!lacksImage(stub.container) || !runsPods(workload)) continue;
    context.warn(
      resource,
      "agent/stub-without-image",
      `${CONTAINER} gets no image, as the workload is not injected; remove the container, ` +
        "or have an Agent select the workload",
      containerPath(workload, stub),
    );
  }
}

function isSelected(
  context: Context,
  workload: Workload,
  verdict: Verdict,
  wasInjected: boolean,
): boolean {
  if (!runsPods(workload)) return false;
  checkAnnotations(context, workload);
  if (verdict !== "presumably not") return verdict === "yes";
  if (!wasInjected || context.view !== "selection") return false;
  context.warn(
    workload.resource,
    "agent/hidden-namespace",
    "stays injected, since the selectors may hide a Namespace that asks for it; select the " +
      `Namespace too, or to remove the agent, annotate the pod with ${INJECTION}: "false"`,
  );
  return true;
}

function checkAnnotations(context: Context, workload: Workload): void {
  const { resource, pod } = workload;
  const onPod = getPodAnnotations(workload);
  if (onPod[INJECTION] !== undefined) {
    context.parse(resource, optIn, [...pod, "metadata", "annotations", INJECTION]);
  }
  for (const key of [INJECTION, AGENT_GROUP]) {
    if (getAnnotations(resource.object)[key] === undefined || onPod[key] !== undefined) continue;
    context.warn(
      resource,
      "agent/misplaced-annotation",
      `has no effect here; move it to the pod template, ${pod.join(".")}.metadata.annotations`,
      ["metadata", "annotations", key],
    );
  }
}

function warnOfSubpackages(
  context: Context<Settings>,
  select: (workload: Workload) => Verdict,
): void {
  for (const workload of workloadsIn(context.readOnly)) {
    const { resource } = workload;
    const isSettled = getAnnotation(resource.object, RECORD) !== undefined ||
      (getPodSpec(workload).hostNetwork === true && context.settings.hostNetwork === "skip");
    if (isSettled || !runsPods(workload) || select(workload) !== "yes") continue;
    context.warn(
      resource,
      "agent/subpackage",
      "not injected, as its subpackage runs precast itself; give the subpackage an Agent, or " +
        'list agent under "functions" in the parent and leave it out of that list in the subpackage',
    );
  }
}

/** What the operator would create for the injected pods, and precast leaves to the user. */
export function reportPrerequisites(
  context: Context,
  { resource, apiKey }: Agent,
  targets: readonly Target[],
): void {
  if (targets.length === 0) return;
  const formatNames = (entryName: (target: Target) => string) => {
    const names = targets.map((target) =>
      target.namespace ? `${target.namespace}/${entryName(target)}` : entryName(target)
    );
    return [...new Set(names)].sort().join(", ");
  };

  if (apiKey) {
    context.info(
      resource,
      `precast makes no Secret; provide the API key as "${apiKey.key}" in Secret ` +
        formatNames(() => apiKey.name),
    );
  }
  context.info(
    resource,
    "precast makes no RBAC; grant get, list and watch on pods and nodes to ServiceAccount " +
      formatNames(({ pod: { spec } }) =>
        spec.serviceAccountName || spec.serviceAccount || "default"
      ),
  );
}
