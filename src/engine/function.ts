// The contract between a function and the engine that runs it.
import type * as z from "zod/mini";
import type { Fields, Path, Value } from "../data/mod.ts";
import type { Applier, Kind, ObjectIndex, Resource } from "../kube/mod.ts";
import type { Code } from "./codes.ts";
import type { Explainer } from "./explainer.ts";
import type { Recommendation } from "./recommendation.ts";
import type { RecordKeeper } from "./records.ts";
import type { Finding } from "./results.ts";

/** A KRM function. It does no I/O: all that it reads and writes goes through its context. */
export interface KrmFunction<Settings = unknown, Undone = unknown> extends RecordKeeper {
  /** Its command, its section of the settings, and the mark on what it generates. */
  readonly name: string;
  /** One line for the help. */
  readonly summary: string;
  /** Its section of the settings, which is `{}` when absent. */
  readonly settings: z.ZodMiniType<Settings>;
  /** The kinds it reads. An object that looks like a misspelling of one is an error. */
  readonly kinds: readonly Kind[];
  /** The codes of its warnings. */
  readonly codes?: readonly Code[];
  /** Those of `codes` that say that an object is not in the input. */
  readonly absenceCodes?: readonly Code[];
  /** Set on a function of the user's own, which a Kptfile's `precast` does not run. */
  readonly isCustom?: boolean;
  /** What the commands and the hosts need to know of its output. */
  readonly explain?: Explainer;
  /** Whether it would generate from this object of `input`, or change it. */
  worksOn?(resource: Resource, settings: Settings, input: readonly Resource[]): boolean;
  /**
   * Returns the settings for `init` to write, or undefined if the objects hold no work for it.
   * `randomText` is for a setting that nobody should be able to guess.
   */
  recommend?(resources: readonly Resource[], randomText: string): Recommendation | undefined;
  /**
   * Reverses its earlier edits of the user's objects. The engine sees to generated objects and to
   * local-config marks. What this returns is handed to `discards` and `run`.
   */
  undo?(context: Context<Settings>): Undone;
  /**
   * Whether objects other than its source may use this output. If the input can lack those, the
   * output stays, and is replaced if it is generated again.
   */
  isShared?(output: Resource): boolean;
  /**
   * Whether its earlier output is removed before it runs. By default an output is removed if its
   * source is in the input, or is known to be deleted.
   */
  discards?(undone?: Undone): boolean;
  /** Does the work. */
  run(context: Context<Settings>, undone?: Undone): void | Promise<void>;
}

/** What a function may read and do. */
export interface Context<Settings = unknown> {
  readonly settings: Settings;
  /** Where a relative path in the settings starts: at their file, or else the working directory. */
  readonly settingsDir: string;
  /** The namespace to assume for an object that has none. */
  readonly defaultNamespace: string | undefined;
  /** The tool that will apply the output, if the settings or the host say. */
  readonly appliedBy: Applier | undefined;
  /** The objects to work on, as they stood when `undo` or `run` was called. */
  readonly resources: readonly Resource[];
  /** Objects of subpackages that run precast themselves. They may be referred to, not changed. */
  readonly readOnly: ReadonlySet<Resource>;
  /** All that a reference can lead to: `readOnly`, and then `resources`. */
  readonly visible: readonly Resource[];
  /** Finds objects among `visible` and what was generated since. */
  readonly index: Pick<ObjectIndex, "get" | "resolve" | "resolveAll" | "renamedWith">;
  /** In `run`: this function's earlier output that was removed. */
  readonly discarded: readonly Resource[];
  /** Those of `discarded` that a later function has edited, and cannot edit again in this render. */
  readonly irreplaceable: readonly Resource[];
  /** Present only if the operator has allowed running programs. */
  readonly exec: Exec | undefined;

  /**
   * Whether an object of this sort can exist although the input does not hold it. If so, its absence
   * is no reason to remove or undo anything, nor to warn.
   */
  mayLack(sort: "applied" | "local-config"): boolean;
  /** Returns the object with this identity, as `index` does. */
  find(kind: Kind, namespace: string | undefined, name: string): Resource | undefined;

  /** Adds an object made from `source`. It is an error if another object has its identity. */
  generate(object: Fields, source: Resource, options?: GenerateOptions): Resource;
  /** Puts back one of `discarded`, unless it has been generated again. */
  restore(output: Resource): void;
  /** Changes an object. `change` returns a new value and leaves its argument as it is. */
  edit(resource: Resource, change: (object: Fields) => Fields): void;
  /** Marks a source local-config, which takes it out of what is applied. */
  consume(source: Resource): void;

  /** Checks the object, or the part of it at `path`. Reports all faults and returns undefined. */
  parse<T>(resource: Resource, schema: z.ZodMiniType<T>, path?: Path): T | undefined;
  /** The same for a value that is not in the object as it stands. Faults are reported under `path`. */
  parseValue<T>(
    resource: Resource,
    schema: z.ZodMiniType<T>,
    value: Value,
    path: Path,
  ): T | undefined;
  /** Calls `work`. If it throws an InputError, reports that against `resource` and returns undefined. */
  attempt<T>(resource: Resource, work: () => T): T | undefined;

  /** Reports findings. Each is about its own resource, or else `resource`, or else the settings. */
  report(findings: readonly Finding[], resource?: Resource): void;
  /** Fails the render, once all faults are collected. With no resource, `path` is in the settings. */
  error(resource: Resource | undefined, message: string, path?: Path): void;
  /** Reports something that the user should look at. */
  warn(resource: Resource | undefined, code: Code, message: string, path?: Path): void;
  /** Reports something that the user may want to know. */
  info(resource: Resource | undefined, message: string, path?: Path): void;
}

/** Options of `Context.generate`. */
export interface GenerateOptions {
  /** An unmarked object with the same identity and content, which the new one takes over. */
  readonly replaces?: Resource;
}

/** Runs a program, with no shell, and returns its stdout. Rejects with an InputError if it fails. */
export type Exec = (request: ExecRequest) => Promise<string>;

/** A program to run. */
export interface ExecRequest {
  readonly command: readonly string[];
  /** Where it runs, and where a relative command starts. By default, the working directory. */
  readonly directory?: string;
  /** The whole environment, apart from PATH. */
  readonly env: Readonly<Record<string, string>>;
  readonly stdin: string;
  readonly timeoutMs: number;
  /** Whether its input holds a secret, so that a failure must not quote its stderr. */
  readonly isConfidential: boolean;
}
