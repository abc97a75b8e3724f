// The contract between a function and the engine that runs it.
import type * as z from "zod/mini";
import type { Fields, Path, Value } from "../data/mod.ts";
import type { Applier, Kind, Resource } from "../kube/mod.ts";
import type { Code } from "./codes.ts";
import type { Explainer } from "./explainer.ts";
import type { Finding } from "./results.ts";

/** A KRM function. It does no I/O: all that it reads and writes goes through its context. */
export interface KrmFunction<Settings = unknown, Undone = unknown> {
  /** Its command, its section of the settings, and the mark on what it generates. */
  readonly name: string;
  /** One line for the help. */
  readonly summary: string;
  /** Its section of the settings, which is `{}` when absent. */
  readonly settings: z.ZodMiniType<Settings>;
  /** The kinds it reads. An object that looks like a misspelling of one is an error. */
  readonly kinds: readonly Kind[];
  /** Set on a function of the user's own, which a Kptfile's `precast` does not run. */
  readonly isCustom?: boolean;
  /** The `precast.dev/` annotations that users write for it. All others are a render's. */
  readonly userAnnotations?: readonly string[];
  /** What `diff` and `graph` need to know of its output. */
  readonly explain?: Explainer;
  /**
   * Reverses its earlier edits of the user's objects. The engine sees to generated objects and to
   * local-config marks. What this returns is handed to `discards` and `run`.
   */
  undo?(context: Context<Settings>): Undone;
  /**
   * Whether an object that it generated earlier is removed before it runs. By default, and if this
   * gives undefined: in a full view, or when the object's source is in the input. One that stays is
   * replaced if it is generated again.
   */
  discards?(output: Resource, context: Context<Settings>, undone?: Undone): boolean | undefined;
  /** Does the work. */
  run(context: Context<Settings>, undone?: Undone): void | Promise<void>;
}

/**
 * How much of the user's package the input holds.
 *
 * - `full`: a whole kpt package, so a source that is absent was deleted.
 * - `list`: any other input. It may be rendered output, which has lost its local-config sources.
 * - `selection`: part of a package, as a kpt selector or one directory of it gives. Any object may
 *   have been left out.
 */
export type View = "full" | "list" | "selection";

/** What a function may read and do. */
export interface Context<Settings = unknown> {
  readonly settings: Settings;
  /** Where a relative path in the settings starts: at their file, or else the working directory. */
  readonly settingsDir: string;
  /** The namespace to assume for an object that has none. */
  readonly defaultNamespace: string | undefined;
  /** The tool that will apply the output, if the settings or the host say. */
  readonly appliedBy: Applier | undefined;
  readonly view: View;
  /** The objects to work on, as they stood when `undo` or `run` was called. */
  readonly resources: readonly Resource[];
  /** Objects of subpackages that run precast themselves. They may be referred to, not changed. */
  readonly readOnly: readonly Resource[];
  /** In `run`: this function's earlier output that was removed. */
  readonly discarded: readonly Resource[];
  /** Present only if the operator has allowed running programs. */
  readonly exec: Exec | undefined;

  /** The object with this identity, among `resources`, `readOnly` and what was generated since. */
  find(kind: Kind, namespace: string | undefined, name: string): Resource | undefined;

  /** Adds an object made from `source`. It is an error if another object has its identity. */
  generate(object: Fields, source: Resource, options?: GenerateOptions): Resource;
  /** Puts back one of `discarded`, unless it has been generated again. */
  restore(output: Resource): void;
  /** Changes an object. `change` returns a new value and leaves its argument as it is. */
  edit(resource: Resource, change: (object: Fields) => Fields): void;
  /** Marks a source local-config, which takes it out of what is applied. */
  consume(source: Resource): void;

  /** Checks the object, or the part of it at `path`. Reports all faults and gives undefined. */
  parse<T>(resource: Resource, schema: z.ZodMiniType<T>, path?: Path): T | undefined;
  /** The same for a value that is not in the object as it stands. Faults are reported under `path`. */
  parseValue<T>(
    resource: Resource,
    schema: z.ZodMiniType<T>,
    value: Value,
    path: Path,
  ): T | undefined;
  /** Calls `work`. If it throws an InputError, reports that against `resource` and gives undefined. */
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

/** Runs a program, with no shell, and gives its stdout. Rejects with an InputError if it fails. */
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
