// `run: local`: runs each Synthesizer's command, and emits the objects that Eno would apply.
import {
  asFields,
  asText,
  type Fields,
  formatPath,
  InputError,
  presentKeys,
} from "../../data/mod.ts";
import {
  type Context,
  error,
  type Exec,
  type ExecRequest,
  type Finding,
  info,
  warning,
} from "../../engine/mod.ts";
import { getAnnotations } from "../../kube/mod.ts";
import { ENO_PREFIX, PATCH } from "./api.ts";
import { derivedUuid, synthesisDigest } from "./digest.ts";
import { containerEnv, expandEnv } from "./env.ts";
import type { Synthesis } from "./inputs.ts";
import { isSecret, masked, readResponse, type Response, writeRequest } from "./protocol.ts";

export async function runLocally(syntheses: readonly Synthesis[], context: Context): Promise<void> {
  const { exec } = context;
  if (!exec) {
    const message = '"local" runs programs that the package names, so it needs the flag ' +
      "--allow-exec on precast itself";
    return context.error(undefined, message, ["run"]);
  }
  // One at a time, so that a command has the whole of its execTimeout.
  for (const synthesis of syntheses) await synthesize(synthesis, exec, context);
}

async function synthesize(synthesis: Synthesis, exec: Exec, context: Context): Promise<void> {
  const { composition, synthesizer, inputs } = synthesis;
  const secrets = inputs.flatMap(({ resource }) => resource ?? []).filter(isSecret);
  const request = context.attempt(composition, () => ({
    ...buildInvocation(synthesis),
    isConfidential: secrets.length > 0,
  }));
  if (!request) return;

  const report: Report = (finding) => {
    const message = `Synthesizer "${synthesizer.resource.name}": ${finding.message}`;
    context.report([{ ...finding, message }], composition);
  };
  const response = await responseTo(request, exec, report);
  if (!response) return;
  for (const { severity = "", message } of response.results) {
    report(programFinding(severity, masked(message || "(no message)", secrets)));
  }
  if (response.results.some(({ severity }) => severity === "error")) return;

  if (response.items.length === 0) report(info("it gave no objects"));
  for (const item of response.items) {
    checkItem(item, report);
    context.generate(item, composition);
  }
  // Otherwise Eno would synthesize the same objects, and fight GitOps for them.
  for (const source of [composition, ...synthesizer.copies]) context.consume(source);
}

type Report = (finding: Finding) => void;

function programFinding(severity: string, message: string): Finding {
  if (severity === "error") return error(message);
  return severity === "warning" ? warning("synthesis/program", message) : info(message);
}

function buildInvocation(synthesis: Synthesis): Omit<ExecRequest, "isConfidential"> {
  const { command, execTimeout } = synthesis.synthesizer.spec;
  const uuid = synthesis.liveUuid ??
    derivedUuid(synthesisDigest(synthesis, { env: containerEnv(synthesis, "") }));
  return {
    command,
    env: expandEnv(containerEnv(synthesis, uuid)),
    stdin: writeRequest(synthesis),
    timeoutMs: Math.ceil(Number(execTimeout) / 1e6),
  };
}

async function responseTo(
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

/** Some of what a Synthesizer can ask for is done by Eno's reconciler, which is not there. */
function checkItem(item: Fields, report: Report): void {
  const title = `${item.kind} "${asText(asFields(item.metadata).name)}"`;
  if (item.apiVersion === PATCH.apiVersion && item.kind === PATCH.kind) {
    report(error(`it gave ${title}, which only Eno's reconciler can apply`));
  }
  for (const key of presentKeys(getAnnotations(item)).filter((key) => key.startsWith(ENO_PREFIX))) {
    report(
      warning(
        "synthesis/reconciler-only",
        `${title} has the annotation ${key}, which only Eno's reconciler acts on`,
      ),
    );
  }
}
