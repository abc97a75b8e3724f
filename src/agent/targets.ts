// Settles which workloads get the agent, and explains each surprise among those that do not.
import * as z from "zod/mini";
import { keysOf } from "../data/value.ts";
import type { Context } from "../krm/function.ts";
import { annotationOf, annotationsOf } from "../kube/object.ts";
import type { Agent } from "./agent.ts";
import { checkFit } from "./fit.ts";
import { AGENT_GROUP, CONTAINER, INJECTION, RECORD } from "./names.ts";
import { type Pod, readPod } from "./pod.ts";
import { podAnnotationsOf, selectorOf, type Verdict } from "./select.ts";
import type { Settings } from "./settings.ts";
import type { Undone } from "./undo.ts";
import {
  lacksImage,
  pathOf,
  podSpecOf,
  runsPods,
  type Stub,
  stubsOf,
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

const wish = z.optional(z.string());

export function targetsOf(context: Context<Settings>, agent: Agent, undone: Undone): Target[] {
  const select = selectorOf(context, agent);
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
    passOver(context, workload, additions);
    return [];
  });
}

/** Warns of what a workload loses, or is left with, by not being injected. */
export function passOver(context: Context, workload: Workload, additions: Stub | undefined): void {
  const { resource } = workload;
  if (additions) {
    const fields = keysOf(additions.container).filter((key) => key !== "name").sort().join(", ");
    context.warn(
      resource,
      `no longer injected, so what was added by hand to ${CONTAINER} (${fields}) is removed with it`,
      pathOf(workload, additions),
    );
  }
  for (const stub of stubsOf(workload)) {
    if (!lacksImage(stub.container) || !runsPods(workload)) continue;
    context.warn(
      resource,
      `${CONTAINER} gets no image, as the workload is not injected; remove the container, ` +
        "or have an Agent select the workload",
      pathOf(workload, stub),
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
    "stays injected, since the selectors may hide a Namespace that asks for it; select the " +
      `Namespace too, or to remove the agent, annotate the pod with ${INJECTION}: "false"`,
  );
  return true;
}

function checkAnnotations(context: Context, workload: Workload): void {
  const { resource, pod } = workload;
  const onPod = podAnnotationsOf(workload);
  if (onPod[INJECTION] !== undefined) {
    context.parse(resource, wish, [...pod, "metadata", "annotations", INJECTION]);
  }
  for (const key of [INJECTION, AGENT_GROUP]) {
    if (annotationsOf(resource.object)[key] === undefined || onPod[key] !== undefined) continue;
    context.warn(
      resource,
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
    const isSettled = annotationOf(resource.object, RECORD) !== undefined ||
      (podSpecOf(workload).hostNetwork === true && context.settings.hostNetwork === "skip");
    if (isSettled || !runsPods(workload) || select(workload) !== "yes") continue;
    context.warn(
      resource,
      "not injected, as its subpackage runs precast itself; give the subpackage an Agent, or " +
        'list agent under "functions" in the parent and leave it out of that list in the subpackage',
    );
  }
}
