// Runs helm in a scratch directory, with no plugin and no cluster.
import { InputError, type StringMap } from "../../data/mod.ts";
import { decodeText, startTool, writeFile } from "../../io/mod.ts";
import { withoutSecrets } from "../built.ts";

/** The variables that keep helm's state inside `scratch`. Logins to registries stay the user's. */
export function helmEnv(scratch: string): StringMap & { HELM_REPOSITORY_CONFIG: string } {
  return {
    HELM_CACHE_HOME: `${scratch}/helm/cache`,
    HELM_CONTENT_CACHE: `${scratch}/helm/cache/content`,
    HELM_REPOSITORY_CACHE: `${scratch}/helm/cache/repository`,
    HELM_REPOSITORY_CONFIG: `${scratch}/helm/repositories.yaml`,
    // A plugin can take over a URL scheme, and so be run for a dependency.
    HELM_PLUGINS: `${scratch}/helm/plugins`,
    // In this mode a failure prints all that was rendered.
    HELM_DEBUG: "false",
    KUBECONFIG: `${scratch}/helm/kubeconfig`,
    TMPDIR: scratch,
  };
}

export interface HelmFailure {
  says(text: string): boolean;
  /** Takes the secrets out of helm's message, for which it parses every file of the chart. */
  toError(): InputError;
}

export class Helm {
  /** All that helm could quote on failing. */
  readonly #inputs = new Map<string, Uint8Array>();
  /** What to call each scratch path in a message. */
  readonly #names = new Map<string, string>();

  constructor(readonly scratch: string) {}

  /** Writes files for helm to read. Each path is absolute. */
  write(files: Iterable<readonly [string, Uint8Array]>): void {
    for (const [path, bytes] of files) {
      writeFile(path, bytes);
      this.#inputs.set(path, bytes);
    }
  }

  /** Writes a file that is no part of a chart, and returns its path. Messages call it `name`. */
  add(name: string, bytes: Uint8Array): string {
    const path = `${this.scratch}/given/${this.#names.size}.yaml`;
    this.#names.set(path, name);
    this.write([[path, bytes]]);
    return path;
  }

  /** Returns what a command prints. Throws an InputError with helm's message if it fails. */
  async run(command: string, args: readonly string[], env?: StringMap): Promise<string> {
    const result = await this.attempt(command, args, env);
    if (typeof result === "string") return result;
    throw result.toError();
  }

  /** As `run`, for a command whose failure may be of no interest. */
  async attempt(
    command: string,
    args: readonly string[],
    env: StringMap = helmEnv(this.scratch),
  ): Promise<string | HelmFailure> {
    if (args.some((arg) => arg.includes("\0"))) throw new InputError("a value has a NUL in it");
    const output = await startTool("helm", [...command.split(" "), ...args], env);
    if (!output) throw new InputError('this directory has a chart, but "helm" is not on the PATH');
    const { success, signal, stdout, stderr } = output;
    if (success) return decodeText(stdout);
    // This is no fault of the input, and the command is not to go on with other charts.
    if (signal) throw new Error(`helm ${command} failed: ${signal}`);
    // Of a repository that it cannot reach, helm says on stderr only that a cached file is missing.
    const unreached = new TextDecoder().decode(stdout).match(/Unable to get an update.*\n.*/g);
    const reason = unreached?.join("\n") ?? new TextDecoder().decode(stderr);
    return {
      says: (text) => reason.includes(text),
      toError: () => new InputError(`helm ${command} failed: ${this.#tidy(reason)}`),
    };
  }

  #tidy(message: string): string {
    let said = withoutSecrets(message, this.#inputs);
    for (const [path, name] of this.#names) said = said.replaceAll(path, () => name);
    return said.replaceAll(`${this.scratch}/repository/`, "").replaceAll(`${this.scratch}/`, "")
      .replace(/^(Error: |Use --debug flag.*|level=[A-Z]+ msg=.*)|"precast-\d+" /gm, "").replace(
        /\s+/g,
        " ",
      ).trim();
  }
}
