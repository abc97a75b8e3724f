// Argo Dataflow's Pipelines and Steps as the Pods and Services that its controller would make.
import { nearest } from "../../data/mod.ts";
import { type Context, hasErrors, type KrmFunction } from "../../engine/mod.ts";
import { displayName, type Resource, withSourceWave } from "../../kube/mod.ts";
import { CODES } from "./codes.ts";
import { recommend } from "./recommend.ts";
import { grantAccess, isAccess } from "./access.ts";
import { checkStep } from "./checks.ts";
import { PIPELINE, STEP } from "./dataflow.ts";
import { flow } from "./flow.ts";
import { buildManifests } from "./manifests.ts";
import { FUNCTION_NAME, type HiddenStep, hiddenSteps } from "./output.ts";
import { type Settings, settings } from "./settings.ts";
import { aboutStep, namespacedName, readSteps, type Step } from "./step.ts";

const KINDS = [PIPELINE, STEP];

export const step: KrmFunction<Settings> = {
  name: FUNCTION_NAME,
  summary: "Turn Argo Dataflow Pipelines and Steps into Pods and Services",
  settings,
  kinds: KINDS,
  codes: CODES,
  worksOn: isSource,
  recommend,
  explain: { flow },

  // The steps of several sources can run as one account.
  isShared: isAccess,

  run(context) {
    const sources = context.resources.filter(isSource);
    const declared = sources.flatMap((source) => readSteps(source, context));
    const steps = withoutNamesakes(declared, context).filter((step) => isRenderable(step, context));
    const hidden = hiddenSteps(context.resources);

    grantAccess(context.settings.rbac ? steps : [], hidden, context);
    for (const step of steps) {
      for (const object of buildManifests(step, context.settings)) {
        context.generate(withSourceWave(object, step.source), step.source);
      }
    }
    for (const source of sources) context.consume(source);
    warnOfUnusedPending([...declared, ...hidden], context);
  },
};

function isSource({ apiVersion, kind }: Resource): boolean {
  return KINDS.some((known) => known.kind === kind && known.apiVersion === apiVersion);
}

/** Returns the first step of each full name. The others are reported. */
function withoutNamesakes(steps: readonly Step[], context: Context): Step[] {
  const firsts = new Map<string, Step>();
  for (const step of steps) {
    const { source, fullName, spec, path } = step;
    const place = namespacedName(source.namespace, fullName, context);
    const first = firsts.get(place);
    if (first) {
      const message = `its full name, "${fullName}", is also that of step ` +
        `"${first.spec.name}" of ${displayName(first.source)}; rename one of them`;
      context.error(source, aboutStep(spec.name, message), path);
    } else firsts.set(place, step);
  }
  return [...firsts.values()];
}

/** Also reports the step's errors and warnings. */
function isRenderable(step: Step, context: Context<Settings>): boolean {
  const { source, spec: { name } } = step;
  const findings = checkStep(step, context.settings).map((finding) => ({
    ...finding,
    message: aboutStep(name, finding.message),
    path: [...step.path, ...finding.path],
  }));
  context.report(findings, source);
  return !hasErrors(findings);
}

function warnOfUnusedPending(
  steps: readonly (Step | HiddenStep)[],
  context: Context<Settings>,
): void {
  if (context.mayLack("applied")) return;
  const known = new Set(steps.map(({ fullName }) => fullName));
  for (const name of Object.keys(context.settings.pending).sort()) {
    if (known.has(name)) continue;
    const match = nearest(name, [...known]);
    const hint = match ? `did you mean "${match}"?` : "it is <pipeline>-<step>, or a Step's name";
    context.warn(undefined, "step/unused-pending", `no step has this full name; ${hint}`, [
      "pending",
      name,
    ]);
  }
}
