// Freezes Argo templates, with all that they use, under names made from their content.
import type { KrmFunction } from "../krm/function.ts";
import { withoutAnnotation } from "../kube/object.ts";
import { CONFIG_MAP } from "../krm/resource.ts";
import { noteOf, SNAPSHOT_NAME } from "./annotations.ts";
import { Catalog } from "./catalog.ts";
import { CLUSTER_TEMPLATE, isTemplate, REFERRERS, TEMPLATE } from "./kinds.ts";
import { Outputs } from "./outputs.ts";
import { unpinAll } from "./pins.ts";
import { report } from "./report.ts";
import { checkChoice } from "./selection.ts";
import { type Settings, settings } from "./settings.ts";
import { freezeTemplates, pinReferrers } from "./templates.ts";
import { freezeWorkloads } from "./workloads.ts";

export const snapshot: KrmFunction<Settings> = {
  name: "snapshot",
  summary: "Freeze Argo templates and ConfigMaps under names made from their content",
  settings,
  kinds: [TEMPLATE, CLUSTER_TEMPLATE, CONFIG_MAP, ...REFERRERS],

  undo(context) {
    unpinAll(context);
    // Under a selector, the workload that a ConfigMap's note stands for may be out of sight.
    if (context.view === "selection") return;
    for (const resource of context.resources) {
      // A template's note leads to its last copies, so it stays until `run` replaces it.
      if (noteOf(resource, SNAPSHOT_NAME) === undefined || isTemplate(resource)) continue;
      context.edit(resource, (object) => withoutAnnotation(object, SNAPSHOT_NAME));
    }
  },

  withdraws: (_output, { view }) => view !== "selection",

  run(context) {
    const { withdrawn, readOnly, resources, defaultNamespace } = context;
    const catalog = new Catalog([...withdrawn, ...readOnly, ...resources], defaultNamespace);
    const outputs = new Outputs(context, catalog);

    report(context, resources.flatMap(checkChoice));
    const names = freezeTemplates(context, catalog, outputs);
    if (context.settings.pin) pinReferrers(context, catalog, names);
    freezeWorkloads(context, catalog, outputs);
    outputs.keepWhatIsUsed();
  },
};
