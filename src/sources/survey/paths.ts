// Every source under the paths that the user has named.
import { parentDir } from "../../data/mod.ts";
import { errorResult, infoResult, type Result } from "../../engine/mod.ts";
import { exists, type FileSystem } from "../../io/mod.ts";
import { CHART_FILE } from "../chart/mod.ts";
import { filesSource } from "../files/source.ts";
import { findFiles, isKustomizationFile, MANIFEST } from "../files/walk.ts";
import type { Source } from "../source.ts";
import { rootOf } from "./roots.ts";
import { Survey, type SurveyOptions } from "./survey.ts";

export interface Surveyed {
  readonly sources: readonly Source[];
  /** One for each file that could hold or feed a manifest, and that no source reads. */
  readonly unread: readonly Result[];
}

/** The file that makes a directory a source stands for it. By itself it has no objects to review. */
export function sourcePath(path: string): string {
  return isKustomizationFile(path) || `/${path}`.endsWith(`/${CHART_FILE}`)
    ? parentDir(path)
    : path;
}

/** The files that are named, and the plain manifests at the top of each directory, are one source. */
export function surveyPaths(
  fs: FileSystem,
  paths: readonly string[],
  optionsFor: (dir: string) => SurveyOptions,
): Surveyed {
  const { dirs = [], files = [] } = Object.groupBy(
    new Set(paths),
    (path) => path !== "-" && exists(fs, path) && fs.stat(path).isDirectory ? "dirs" : "files",
  );
  const surveys = dirs.map((dir) => new Survey(fs, dir, optionsFor(dir)));
  const unread = surveys.flatMap(describeUnread);
  if (paths.length === 1 && surveys[0]) {
    return { sources: [...surveys[0].sources().values()], unread };
  }

  const atTop = surveys.flatMap((survey) => {
    const roots = survey.findRoots();
    return survey.manifests.filter((place) => rootOf(place, roots) === ".")
      .map((place) => survey.pathTo(place));
  });
  const others = surveys.flatMap((survey) =>
    [...survey.sources()].flatMap(([place, source]) =>
      place === "." && source.type === "files" ? [] : source
    )
  );
  const found = findFiles(fs, [...files, ...atTop]);
  const hasFiles = files.length + atTop.length > 0 || others.length === 0;
  return { sources: hasFiles ? [filesSource(fs, paths, found), ...others] : others, unread };
}

function describeUnread(survey: Survey): Result[] {
  const at = (place: string) => ({ file: survey.pathTo(place) });
  return [
    ...survey.inputs.map((place) => infoResult("not checked, as no source reads it", at(place))),
    ...[...survey.faults].map(([place, message]) =>
      MANIFEST.test(place)
        ? errorResult(message, at(place))
        : infoResult(`not checked: ${message}`, at(place))
    ),
  ];
}
