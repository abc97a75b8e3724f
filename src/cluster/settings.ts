import * as z from "zod/mini";
import { type ConfigSources, planStages, type Result } from "../engine/mod.ts";
import { FUNCTIONS } from "../functions/mod.ts";
import { type Settings, settings } from "../functions/snapshot/mod.ts";

/** The settings of snapshot, read as for a render. There are none if there are results. */
export function snapshotSettings(
  sources: ConfigSources,
): { settings?: Settings; results: Result[] } {
  const { stages: [stage], results } = planStages(FUNCTIONS, { ...sources, command: "snapshot" });
  return { settings: stage && z.object(settings.shape).parse(stage.settings), results };
}
