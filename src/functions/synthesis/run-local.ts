// `run: local`: runs each Synthesizer's command, and emits the objects that Eno would apply.
import { formatPath, InputError, type StringMap } from "../../data/mod.ts";
import {
  type Context,
  error,
  type Exec,
  type ExecRequest,
  type Finding,
  info,
  warning,
} from "../../engine/mod.ts";
import { checkComposition } from "./annotations.ts";
import { derivedUuid, synthesisDigest } from "./digest.ts";
import { containerEnv, expandEnv } from "./env.ts";
import type { Synthesis } from "./inputs.ts";
import { checkDefaultCommands, checkProgramNames, chooseProgram } from "./programs.ts";
import { isSecret, maskSecrets, readResponse, type Response, writeRequest } from "./protocol.ts";
import { asApplied } from "./reconciler.ts";
import type { Settings } from "./settings.ts";

export async function runLocally(
  syntheses: readonly Synthesis[],
  context: Context<Settings>,
): Promise<void> {
  const { exec } = context;
  if (!exec) {
    const message = '"local" runs programs that the package names, so it needs the flag ' +
      "--allow-exec on precast itself";
    return context.error(undefined, message, ["run"]);
  }
  if (syntheses.length === 0) return;
  const faults = checkDefaultCommands(syntheses.map(({ synthesizer }) => synthesizer), context);
  context.report([...faults, ...checkProgramNames(context)]);
  if (faults.length > 0) return;
  // One at a time, so that a command has the whole of its timeout.
  for (const synthesis of syntheses) await synthesize(synthesis, exec, context);
}

async function synthesize(
  synthesis: Synthesis,
  exec: Exec,
  context: Context<Settings>,
): Promise<void> {
  const { composition, synthesizer, inputs } = synthesis;
  const secrets = inputs.flatMap(({ resource }) => resource ?? []).filter(isSecret);
  const request = context.attempt(composition, () => ({
    ...chooseProgram(synthesizer, context),
    env: buildEnv(synthesis),
    stdin: writeRequest(synthesis),
    timeoutMs: Math.ceil(Number(synthesizer.spec.execTimeout ?? context.settings.timeout) / 1e6),
    isConfidential: secrets.length > 0,
  }));
  if (!request) return;

  const report: Report = (finding) => {
    const message = `Synthesizer "${synthesizer.resource.name}": ${finding.message}`;
    context.report([{ ...finding, message }], composition);
  };
  const response = await runCommand(request, exec, report);
  if (!response) return;
  for (const { severity = "", message } of response.results) {
    report(programFinding(severity, maskSecrets(message || "(no message)", secrets)));
  }
  if (response.results.some(({ severity }) => severity === "error")) return;

  if (response.items.length === 0) report(info("it gave no objects"));
  const { objects, findings } = asApplied(response.items, composition, context.appliedBy);
  findings.forEach(report);
  context.report(checkComposition(composition), composition);
  for (const object of objects) context.generate(object, composition);
  // Otherwise Eno would synthesize the same objects, and fight GitOps for them.
  for (const source of [composition, ...synthesizer.copies]) context.consume(source);
}

type Report = (finding: Finding) => void;

function programFinding(severity: string, message: string): Finding {
  if (severity === "error") return error(message);
  return severity === "warning" ? warning("synthesis/program", message) : info(message);
}

function buildEnv(synthesis: Synthesis): StringMap {
  const uuid = synthesis.liveUuid ??
    derivedUuid(synthesisDigest(synthesis, { env: containerEnv(synthesis, "") }));
  return expandEnv(containerEnv(synthesis, uuid));
}

async function runCommand(
  request: ExecRequest,
  exec: Exec,
  report: Report,
): Promise<Response | undefined> {
  try {
    const response = readResponse(await exec(request));
    if (response.ok) return response.value;
    for (const { path, message } of response.faults) {
      const field = path.length > 0 ? `${formatPath(path)} of ` : "";
      report(error(`${field}its output ${message}`));
    }
  } catch (fault) {
    if (!(fault instanceof InputError)) throw fault;
    report(error(fault.message));
  }
  return undefined;
}
