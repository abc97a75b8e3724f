// Times whole processes, as a host would see them.

/** A command line, run with its stdin from a file and its stdout to one. */
export interface Job {
  readonly command: readonly string[];
  readonly input: string;
  readonly output: string;
  readonly env?: Record<string, string>;
}

export interface Measurement {
  readonly ms: number;
  readonly megabytes: number;
}

// Deno cannot ask for a child's peak memory, or give it a file as stdin.
const RUNNER = `
import json, os, sys, time
command, source, target = json.loads(sys.argv[1]), sys.argv[2], sys.argv[3]
files = [(os.POSIX_SPAWN_OPEN, 0, source, os.O_RDONLY, 0),
         (os.POSIX_SPAWN_OPEN, 1, target, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644),
         (os.POSIX_SPAWN_OPEN, 2, target + ".log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o644)]
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ, file_actions=files), 0)
kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
print(status, (time.perf_counter() - start) * 1000, kilobytes / 1024)
`;

function runOnce({ command, input, output, env }: Job): Measurement {
  const args = ["-c", RUNNER, JSON.stringify(command), input, output];
  const { stdout } = new Deno.Command("python3", { args, env, stderr: "inherit" }).outputSync();
  const [status, ms = NaN, megabytes = NaN] = new TextDecoder().decode(stdout).split(" ").map(
    parseFloat,
  );
  if (status !== 0) {
    throw new Error(`${command.join(" ")} failed:\n${Deno.readTextFileSync(`${output}.log`)}`);
  }
  return { ms, megabytes };
}

/** The medians of each job, after one run to warm caches. Jobs take turns, so they share any drift. */
export function measure<Name extends string>(
  jobs: Record<Name, Job>,
  runs: number,
): (name: Name) => Measurement {
  const all: [string, Job][] = Object.entries(jobs);
  const rounds = Array.from(
    { length: runs + 1 },
    () => new Map(all.map(([name, job]) => [name, runOnce(job)])),
  ).slice(1);
  return (name) => {
    const median = (key: keyof Measurement) =>
      rounds.map((round) => round.get(name)?.[key] ?? NaN).sort((a, b) =>
        a - b
      )[Math.floor(runs / 2)] ?? NaN;
    return { ms: median("ms"), megabytes: median("megabytes") };
  };
}
