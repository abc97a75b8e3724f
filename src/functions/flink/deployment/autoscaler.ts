// What the operator's validator asks of the autoscaler's options, once it is enabled.
import type { StringMap } from "../../../data/mod.ts";
import { error } from "../../../engine/mod.ts";
import { optionPath, type Report } from "../origins.ts";
import { getOption } from "../properties.ts";
import { parseDecimal } from "../values.ts";

export function checkAutoscaler(configuration: StringMap, report: Report): void {
  const read = (name: string) => getOption(configuration, `job.autoscaler.${name}`);
  const isEnabled = (feature: string) => read(`${feature}.enabled`)?.toLowerCase() === "true";
  const fail = (name: string, message: string) =>
    report(error(message, optionPath(`job.autoscaler.${name}`)));

  const target = parseDecimal(read("utilization.target") ?? "") ?? 0.7;
  const ranges: Record<string, [min: number, max?: number]> = {
    "scale-down.max-factor": [0],
    "scale-up.max-factor": [0],
    "utilization.target": [0, 1],
    "target.utilization.boundary": [0],
    "utilization.min": [0, target],
    "utilization.max": [target, 1],
    "observed-scalability.coefficient-min": [0.01, 1],
    "memory.gc-pressure.threshold": [0, 1],
    "memory.heap-usage.threshold": [0, 1],
    ...isEnabled("memory.tuning") && { "memory.tuning.overhead": [0, 1] },
    ...isEnabled("scaling.effectiveness.detection") &&
      { "scaling.effectiveness.threshold": [0, 1] },
  };
  for (const [name, [min, max]] of Object.entries(ranges)) {
    const text = read(name);
    const value = parseDecimal(text ?? "") ?? NaN;
    if (text === undefined || (value >= min && value <= (max ?? Infinity))) continue;
    fail(
      name,
      `must be a number ${max === undefined ? `of ${min} or more` : `from ${min} to ${max}`}`,
    );
  }

  const periods = read("excluded.periods")?.split(";").filter((period) => period.trim() !== "") ??
    [];
  for (const period of periods.filter((period) => !isPeriod(period))) {
    fail(
      "excluded.periods",
      `${JSON.stringify(period)} must be a time of day such as 9:30-17:00, a Quartz cron ` +
        'expression such as "* * 9-17 ? * MON-FRI", or one of each with && between',
    );
  }
}

function isPeriod(period: string): boolean {
  const parts = period.trim().replace(/^(["'])(.*)\1$/, "$2").split("&&").map((part) =>
    part.trim()
  );
  const [daily, cron] = [parts.filter(isDailyRange).length, parts.filter(isQuartzCron).length];
  return daily <= 1 && cron <= 1 && daily + cron === parts.length;
}

function isDailyRange(text: string): boolean {
  const [start = NaN, end = NaN, ...more] = text.split("-").map((time) => {
    const match = /^([01]?\d|2[0-3]):([0-5]?\d)(?::([0-5]?\d)(?::(\d{1,3}))?)?$/.exec(time);
    const [, hours, minutes, seconds = 0, millis = 0] = match ?? [];
    return Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds) + Number(millis) / 1000;
  });
  return start < end && more.length === 0;
}

/** Checks only the outline: six or seven fields, with `?` for either the day of the month or of the week. */
function isQuartzCron(text: string): boolean {
  const fields = text.split(/\s+/);
  return (fields.length === 6 || fields.length === 7) &&
    (fields[3] === "?") !== (fields[5] === "?");
}
