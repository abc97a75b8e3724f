// What the user or an Application says about a chart. The names are those of Argo CD's Helm source.

/** A key of the values, in the syntax of Helm's `--set`, and what to give it. */
export type Assignment = readonly [key: string, text: string];

export interface ChartOptions {
  /** By default Helm's own, `release-name`. */
  readonly releaseName?: string;
  /** Each path starts at the working directory, or else at the chart. Later files win. */
  readonly valueFiles?: readonly string[];
  /** YAML, which wins over the files. */
  readonly values?: string;
  /** Each is one `--set`, and wins over `values`. */
  readonly parameters?: readonly Assignment[];
  readonly stringParameters?: readonly Assignment[];
  /** The text of each is a path, as in `valueFiles`. */
  readonly fileParameters?: readonly Assignment[];
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly skipCrds?: boolean;
  readonly skipTests?: boolean;
  readonly skipSchemaValidation?: boolean;
  /** Tells by its real path what is no part of the repository. Such a dependency is built anew. */
  readonly isUnversioned?: (real: string) => boolean;
}
