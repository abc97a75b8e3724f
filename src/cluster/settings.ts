import * as z from "zod/mini";
import { planStages, type Result, type SettingsInput } from "../engine/mod.ts";
import { FUNCTIONS } from "../functions/mod.ts";
import { type Settings, settings } from "../functions/snapshot/core/mod.ts";

/** What a command on a cluster takes from the settings. */
export interface ClusterSettings {
  readonly settings: Settings;
  /** The codes of the warnings to leave out. */
  readonly ignored: readonly string[];
}

/** The settings of snapshot, read as for a render. There are none if there are results. */
export function snapshotSettings(
  sources: SettingsInput,
): Partial<ClusterSettings> & { results: Result[] } {
  const { stages: [stage], results, ignored } = planStages(FUNCTIONS, {
    ...sources,
    command: "snapshot",
  });
  return { settings: stage && z.object(settings.shape).parse(stage.settings), ignored, results };
}
