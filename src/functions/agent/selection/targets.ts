// Which workloads get the agent, with a message for each that might have been expected to.
import * as z from "zod/mini";
import { presentKeys } from "../../../data/mod.ts";
import { type Context, ignorableError, warning } from "../../../engine/mod.ts";
import {
  getAnnotation,
  getAnnotations,
  getPodAnnotations,
  getPodSpec,
  isEncrypted,
  podAnnotationPath,
  type Workload,
  workloadsIn,
} from "../../../kube/mod.ts";
import { AGENT_GROUP, CONTAINER, INJECTION, OPT_OUT, RECORD } from "../annotations.ts";
import { checkHook, type DependencyFinder, mayRunAlone } from "../checks/order.ts";
import type { PortChecker } from "../checks/ports/conflicts.ts";
import { isInjectedAndEncrypted } from "../injection/encrypted.ts";
import type { Undone } from "../injection/undo.ts";
import type { Settings } from "../settings.ts";
import type { Agent } from "../spec/agent.ts";
import { containerPath, findStubs, lacksImage, runsPods, type Stub } from "../workload.ts";
import { checkContainers, checkNode, isWindows } from "./fit.ts";
import { type Verdict, workloadSelector } from "./namespaces.ts";
import { readPod, type Target } from "./pod.ts";

const optIn = z.optional(z.string());

export function selectTargets(
  context: Context<Settings>,
  agent: Agent,
  undone: Undone,
  findDependencies: DependencyFinder,
  checkPorts: PortChecker,
): Target[] {
  const select = workloadSelector(context, agent);
  warnOfSubpackages(context, select);

  return workloadsIn(context.resources).flatMap((workload) => {
    const { resource } = workload;
    if (isEncrypted(resource)) {
      if (select(workload) === "yes") warnOfEncryption(context, workload);
      return [];
    }
    const additions = undone.get(resource)?.additions;
    if (isSelected(context, workload, select(workload), undone.has(resource))) {
      const pod = readPod(context, workload, additions);
      if (!pod) return [];
      const namespace = resource.namespace ?? context.defaultNamespace;
      const target = { workload, pod, written: getPodSpec(workload), namespace };
      if (
        checkHook(context, workload, namespace, findDependencies) && checkNode(context, target) &&
        checkPorts(target)
      ) {
        checkContainers(context, agent, target);
        return target;
      }
    }
    reportNotInjected(context, workload, additions, agent);
    return [];
  });
}

/** Reports what a workload loses, or is left with, by not being injected. */
export function reportNotInjected(
  context: Context,
  workload: Workload,
  additions: Stub | undefined,
  agent: Agent | undefined,
): void {
  const { resource } = workload;
  if (additions) {
    const fields = presentKeys(additions.container).filter((key) => key !== "name").sort();
    const message = `no longer injected, so what was added by hand to ${CONTAINER} ` +
      `(${fields.join(", ")}) is removed with it`;
    context.warn(resource, "agent/lost-additions", message, containerPath(workload, additions));
  }
  for (const stub of findStubs(workload)) {
    if (!lacksImage(stub.container) || !runsPods(workload)) continue;
    // With no Agent in use here, Aperture's operator or a later render may fill the stub in.
    const report = agent ? ignorableError : warning;
    const message = `${CONTAINER} gets no image, as the workload is not injected; ` +
      "remove the container, or have an Agent select the workload";
    const path = containerPath(workload, stub);
    context.report([report("agent/stub-without-image", message, path)], resource);
  }
}

function warnOfEncryption(context: Context, workload: Workload): void {
  if (!runsPods(workload) || isInjectedAndEncrypted(workload.resource)) return;
  const message = "not injected, as SOPS could not decrypt it after an edit; " +
    `keep its secret values in a Secret and decrypt it, or ${OPT_OUT}`;
  context.warn(workload.resource, "agent/encrypted", message);
}

function isSelected(
  context: Context,
  workload: Workload,
  verdict: Verdict,
  wasInjected: boolean,
): boolean {
  if (!runsPods(workload)) return false;
  checkAnnotations(context, workload);
  if (verdict !== "unknown") return verdict === "yes";
  if (!wasInjected || !context.mayLack("applied")) return false;
  context.warn(
    workload.resource,
    "agent/hidden-namespace",
    "stays injected, since the input may lack a Namespace that asks for it; include the " +
      `Namespace, or to remove the agent, annotate the pod with ${INJECTION}: "false"`,
  );
  return true;
}

function checkAnnotations(context: Context, workload: Workload): void {
  const { resource, pod } = workload;
  const onPod = getPodAnnotations(workload);
  if (onPod[INJECTION] !== undefined) {
    context.parse(resource, optIn, podAnnotationPath(pod, INJECTION));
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
    const spec = getPodSpec(workload);
    const wouldBeSkipped = isWindows(spec) || mayRunAlone(resource) ||
      (spec.hostNetwork === true && context.settings.hostNetwork === "skip");
    const isSettled = wouldBeSkipped || getAnnotation(resource.object, RECORD) !== undefined;
    if (isSettled || !runsPods(workload) || select(workload) !== "yes") continue;
    context.warn(
      resource,
      "agent/subpackage",
      "not injected, as its subpackage runs precast itself; give the subpackage an Agent, or " +
        'list agent under "functions" in the parent and leave it out of that list in the subpackage',
    );
  }
}
