// Runs precast's functions over objects that are on their way to a cluster.
import {
  type Input,
  type Item,
  itemSubject,
  type Outcome,
  renderInput,
  type Result,
  warningResult,
  withResults,
} from "../engine/mod.ts";
import { FUNCTIONS } from "../functions/mod.ts";
import { hookPhases, objectId } from "../kube/mod.ts";
import { isApplied } from "./manifests.ts";

export async function renderManifests(input: Input): Promise<Outcome> {
  const outcome = await renderInput(FUNCTIONS, input);
  return withResults(outcome, repeatedObjects(outcome.items));
}

/**
 * Warns of each object that stands twice, since only the last one would take effect. A hook may have
 * the name of another object, if that is applied at another time.
 */
export function repeatedObjects(items: readonly Item[]): Result[] {
  const named = items.filter((item) => item.name !== "" && isApplied(item));
  return [...Map.groupBy(named, (item) => `${objectId(item)} ${hookPhases(item)}`).values()]
    .flatMap((
      [first, ...others],
    ) =>
      others.map((item) =>
        warningResult(
          "input/repeated-object",
          `is also in ${first?.file}; the last one applied counts`,
          itemSubject(item),
        )
      )
    );
}
