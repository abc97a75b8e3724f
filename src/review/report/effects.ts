// The lists at the top of a report: what could not be compared, and what applying the change does.
import { listed } from "../../data/mod.ts";
import { formatResult } from "../../engine/mod.ts";
import { displayName } from "../../kube/mod.ts";
import type { Verdict } from "../effects/immutable.ts";
import type { Effect } from "../effects/readers/mod.ts";
import type { Environment, Failure, Review } from "../review.ts";
import { describePlaces, groupCopies, nameCopies, type Placed, type Quote } from "./places.ts";

export interface Section {
  readonly heading: string;
  readonly lines: readonly string[];
}

/** An object, and what there is to say of it. */
interface Remark extends Placed {
  readonly text: string;
}

/** Returns the worst first. No section is without lines. */
export function listEffects(
  { environments, failures, unread }: Review,
  placeOf: (environment: Environment, file?: string) => string | undefined,
  quote: Quote,
): Section[] {
  const changes = environments.flatMap((environment) =>
    environment.changes.map((change) => {
      // The plain manifests at the top of a repository may lie anywhere in it.
      const file = environment.path === "." && environments.length > 1 ? change.file : undefined;
      return { ...change, place: placeOf(environment, file) };
    })
  );
  const readers = environments.flatMap((environment) =>
    environment.readers.map((reader) => ({ ...reader, place: placeOf(environment) }))
  );

  const refused = (verdict: Verdict) =>
    changes.filter(({ refusal }) => refusal.verdict === verdict)
      .map((change) => ({ ...change, text: listed(change.refusal.fields.map(quote)) }));
  const rolling = (verdict: Verdict) =>
    changes.filter(({ rolls }) => rolls === verdict).map((change) => ({ ...change, text: "" }));
  const reading = (wanted: Effect) =>
    readers.filter(({ effect }) => effect === wanted).map((reader) => {
      const { source: { kind, name }, keys, cure } = reader;
      const what = keys.length > 0 ? `${listed(keys.map(quote))} of ` : "";
      const text = `reads ${what}${quote(displayName({ kind, name }))}${cure ? `; ${cure}` : ""}`;
      return { ...reader, text };
    });
  const failing = (sides: readonly Failure["side"][]) =>
    failures.filter(({ side }) => sides.includes(side)).map((each) => describeFailure(each, quote));
  const lines = (remarks: readonly Remark[]) => remarkLines(remarks, quote);

  return Object.entries({
    "Will not start again, as what it requires is removed (broken)": lines(reading("broken")),
    "Will keep the old value (stale)": lines(reading("stale")),
    "Does not build": failing(["new", "both"]),
    "Not compared, as the old version does not build": failing(["old"]),
    "Changed, but not read": unread.map(quote),
    "Cannot be updated in place": lines(refused("yes")),
    "May be refused": lines(refused("may")),
    "Will roll": lines(rolling("yes")),
    "May roll": lines(rolling("may")),
    "Will be restarted by Reloader or Wave": lines(reading("restarted")),
    "Will use the new value from its next run": lines(reading("next-run")),
    "Will have its mounted files refreshed, with no restart": lines(reading("refreshed")),
  }).flatMap(([heading, lines]) => lines.length > 0 ? { heading, lines } : []);
}

/** One line serves the copies that several environments have of an object. */
function remarkLines(remarks: readonly Remark[], quote: Quote): string[] {
  return [...Map.groupBy(remarks, ({ text }) => text)].flatMap(([text, objects]) =>
    groupCopies(objects).map((copies) =>
      `${nameCopies(copies, quote)}${describePlaces(copies, quote)}${text && `: ${text}`}`
    )
  );
}

/** kustomize repeats a failure for each layer that it passes through, and the cause comes last. */
const MOST_REASON_LENGTH = 300;

function describeFailure({ path, side, errors }: Failure, quote: Quote): string {
  const [reason = ""] = errors.map((error) =>
    formatResult({ ...error, file: error.file?.path === path ? undefined : error.file })
      .replace(/^error: /, "")
  );
  const half = MOST_REASON_LENGTH / 2;
  const short = reason.length > MOST_REASON_LENGTH
    ? `${reason.slice(0, half)} … ${reason.slice(-half)}`
    : reason;
  return `${quote(path)}${side === "both" ? " (nor did the old version)" : ""}: ${quote(short)}`;
}
