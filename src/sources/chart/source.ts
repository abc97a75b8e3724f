// A Helm chart: helm builds it, and then precast runs.
import { asFields, asText, joinPaths, memoized, orElse } from "../../data/mod.ts";
import { errorResult, hasErrors, type Outcome, PRECAST } from "../../engine/mod.ts";
import type { FileSystem } from "../../io/mod.ts";
import { isKind } from "../../kube/mod.ts";
import { asSeenFrom, failure, reportNoSettings } from "../built.ts";
import type { Checkout } from "../checkout.ts";
import { renderManifests } from "../render.ts";
import { findSettingsBeside, type FoundSettings } from "../settings.ts";
import type { RenderOptions, Source } from "../source.ts";
import { build } from "./build.ts";
import { CHART_FILE } from "./files.ts";
import { listInputs } from "./inputs.ts";
import type { ChartOptions } from "./options.ts";

const NO_OPTIONS: ChartOptions = {};

/** `name` is how the user would name the checkout's directory, and how messages do. */
export function chartSource(
  fs: FileSystem,
  checkout: Checkout,
  name: string,
  isNamed = true,
): Source {
  const settingsFiles = () =>
    findOwnSettings(checkout).items.flatMap(({ file }) =>
      file ? joinPaths(checkout.root, file) : []
    );
  const inputs = memoized((options: ChartOptions) =>
    orElse(
      () => listInputs(fs, checkout, options, settingsFiles()),
      () => ({ sure: [], doubtful: [] }),
    )
  );
  return {
    type: "chart",
    name,
    isNamed,
    files(options = NO_OPTIONS): string[] {
      const { sure, doubtful } = inputs(options);
      return [...sure, ...doubtful];
    },
    doubtfulFiles: (options = NO_OPTIONS) => [...inputs(options).doubtful],
    settings: () => findOwnSettings(checkout),
    async render(options) {
      const outcome = await renderChart(fs, checkout, options).catch(failure);
      return asSeenFrom(checkout, name, outcome, options.config);
    },
  };
}

/** A values file may hold a Precast for the chart to render, and is no broken manifest for that. */
function findOwnSettings(checkout: Checkout): FoundSettings {
  const { items, errors } = findSettingsBeside(checkout);
  return { items, errors: errors.filter(({ file }) => !/values[^/]*$/.test(file?.path ?? "")) };
}

/** Throws an InputError if helm fails. */
async function renderChart(
  fs: FileSystem,
  checkout: Checkout,
  { config, chart = {}, isInPlace: _, ...options }: RenderOptions,
): Promise<Outcome> {
  const beside = findOwnSettings(checkout);
  const given = config ?? { items: beside.items, results: beside.errors };
  if (hasErrors(given.results)) return { items: [], results: given.results };

  // Objects that name the release's namespace must be in the same one as those that name none.
  const namespace = options.namespace ?? findDefaultNamespace(given, options) ?? "default";
  const { items, results: ofBuild } = await build(fs, checkout, namespace, chart);
  const results = [...given.results, ...ofBuild];
  if (hasErrors(results)) return { items: [], results };

  const subject = { file: joinPaths(checkout.appDir, CHART_FILE) };
  const rendered = config ? [] : items.filter((item) => isKind(item, PRECAST));
  const [settings, ...others] = [...given.items, ...rendered];
  if (others.length > 0) {
    const message = `there are ${others.length + 1} Precasts beside the chart and in what it ` +
      "renders; keep one";
    return { items: [], results: [errorResult(message, subject)] };
  }
  if (settings || options.overrides?.length) {
    const baseDir = config ? undefined : checkout.root;
    const pass = { ...options, namespace, config: settings, baseDir, view: "list" } as const;
    return renderManifests({ items, passes: [pass], results });
  }
  const note = reportNoSettings(subject.file, options);
  return renderManifests({ items, passes: [], results: [...results, ...note] });
}

function findDefaultNamespace(
  { items }: Outcome,
  { overrides }: RenderOptions,
): string | undefined {
  const { spec, data } = items[0]?.object ?? {};
  const override = overrides?.findLast(([key]) => key === "defaultNamespace")?.[1];
  return override || asText(asFields(spec ?? data).defaultNamespace) || undefined;
}
