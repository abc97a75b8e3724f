// Renders both versions of each source that may differ, and compares them.
import { type Fields, LIMITS } from "../../data/mod.ts";
import { hasErrors, infoResult, type Result } from "../../engine/mod.ts";
import { type FileSystem, mapConcurrently } from "../../io/mod.ts";
import { hideInResults, readSecrets, SecretValues } from "../../secrets/mod.ts";
import type { Rendering, RenderOptions, Source } from "../../sources/mod.ts";
import { diffRenders } from "../diff.ts";
import { mergeReviews, type Review } from "../review.ts";
import { type Match, matchSources, type Side } from "./match.ts";
import { haveSameObjects, mayDraw, withoutRandomValues } from "./random.ts";
import { findFunctionInputs, findUnexpanded } from "./unexpanded.ts";

const NOTHING: Rendering = { inputs: [], items: [], results: [] };

/** Both versions of a source, rendered. */
interface Rendered {
  readonly path: string;
  readonly before: Rendering;
  readonly after: Rendering;
  /** For objects that have none. */
  readonly namespace?: string;
}

/** Each pair is an old version and a new one. */
export async function compareSides(pairs: readonly (readonly [Side, Side])[]): Promise<Review> {
  const found = pairs.map(([old, current]) => ({ old, current, ...matchSources(old, current) }));
  const rendered = await mapConcurrently(
    found.flatMap(({ matches, old, current }) => matches.map((match) => ({ match, old, current }))),
    ({ match, old, current }) => renderBoth(match, old, current),
  );
  // One environment's Secret may be repeated in another.
  const items = rendered.flatMap(({ before, after }) => [before, after])
    .flatMap(({ inputs, items }) => items.length > 0 ? items : inputs);
  const built = new Set(rendered.flatMap(({ path, after }) => after.items.length > 0 ? path : []));
  const unrendered = items.length === 0 ? [] : found.flatMap(({ matches, fs }) => {
    const sources = matches.flatMap(({ after }) => after ?? []);
    return secretsInFiles(fs, sources.filter(({ name }) => !built.has(name)));
  });
  const secrets = new SecretValues([...items, ...unrendered]);
  const review = mergeReviews([
    ...found.map(({ unread, results }) => ({ environments: [], failures: [], unread, results })),
    ...rendered.map((each) => compareRendered(each, secrets)),
  ]);
  return {
    ...review,
    failures: review.failures.map((each) => ({
      ...each,
      errors: hideInResults(each.errors, secrets),
    })),
    results: hideInResults(review.results, secrets),
  };
}

/** Returns the Secrets that sources hold or generate, as far as their files show without a build. */
function secretsInFiles(fs: FileSystem, sources: readonly Source[]): { object: Fields }[] {
  const files = [...new Set(sources.flatMap((source) => source.files()))]
    .filter((path) => fs.stat(path).size <= LIMITS.documentBytes);
  const decoder = new TextDecoder();
  return readSecrets(files.map((path) => ({ path, text: decoder.decode(fs.readFile(path)) })));
}

async function renderBoth(match: Match, old: Side, current: Side): Promise<Rendered> {
  const path = (match.after ?? match.before)?.name ?? ".";
  if (!match.mayDiffer) return { path, before: NOTHING, after: NOTHING };
  const render = () =>
    Promise.all([
      match.before ? renderOld(match.before, old.options) : NOTHING,
      match.after?.render(current.options) ?? NOTHING,
    ]);
  const first = await render();
  const isChart = match.before?.type === "chart" && match.after?.type === "chart";
  const isRandom = isChart && (mayDraw(old.fs, match.before) || mayDraw(current.fs, match.after));
  const [before, after] = isRandom ? await withoutRandomValues(first, render) : first;
  const namespace = after.defaultNamespace ?? current.options.namespace;
  if (!isChart || !haveSameObjects(before, after)) return { path, before, after, namespace };
  const note = infoResult("has changed, but renders the same with these values", { file: path });
  return { path, before, after: { ...after, results: [...after.results, note] } };
}

/**
 * The commit that adds `secretSalt` has an old version with none. Any other salt serves for that, as
 * the checksums of plain Secrets do change with the commit.
 */
async function renderOld(source: Source, options: RenderOptions): Promise<Rendering> {
  const rendering = await source.render(options);
  const lacksSalt = rendering.results.some((result) =>
    isError(result) && result.field?.path.endsWith("secretSalt")
  );
  if (!lacksSalt) return rendering;
  const salt = ["snapshot.secretSalt", STAND_IN_SALT] as const;
  return source.render({ ...options, overrides: [...options.overrides ?? [], salt] });
}

const STAND_IN_SALT = "stands-in-for-a-missing-salt";

function compareRendered(
  { path, before, after, namespace }: Rendered,
  secrets: SecretValues,
): Review {
  // The report has a note on those.
  const results = after.results.filter(({ tags }) => tags?.code !== "kpt/other-function");
  const isOldBroken = hasErrors(before.results);
  if (isOldBroken || hasErrors(results)) {
    const side = !hasErrors(results) ? "old" : isOldBroken ? "both" : "new";
    const errors = (side === "old" ? before.results : results).filter(isError);
    return { environments: [], failures: [{ path, side, errors }], unread: [], results };
  }
  const environment = {
    path,
    ...diffRenders(before.items, after.items, secrets, namespace),
    unexpanded: findUnexpanded([...before.items, ...after.items]),
  };
  const unread = findFunctionInputs(before.inputs, after.inputs);
  return { environments: [environment], failures: [], unread, results };
}

function isError({ severity }: Result): boolean {
  return severity === "error";
}
