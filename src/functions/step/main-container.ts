// The container that does a step's work. The sidecar feeds it and takes its results.
import type { Fields } from "../../data/mod.ts";
import {
  LARGE_RESOURCES,
  SHARED_MOUNT,
  SHARED_PATH,
  SHARED_VOLUME,
  SMALL_RESOURCES,
} from "./dataflow.ts";
import type { StepSpec } from "./schema/spec.ts";
import { chooseRunnerImage, dataflowImage, type Settings } from "./settings.ts";

export function mainContainer(spec: StepSpec, settings: Settings): Fields {
  const { resources = SMALL_RESOURCES, volumeMounts = [SHARED_MOUNT], ...program } = buildProgram(
    spec,
    settings,
  );
  return {
    name: "main",
    ...program,
    imagePullPolicy: settings.pullPolicy,
    resources: settings.resources.main ?? resources,
    volumeMounts,
    lifecycle: { preStop: { exec: { command: [`${SHARED_PATH}/prestop`] } } },
  };
}

/** The fields that depend on the step's type, of which it has exactly one. */
function buildProgram(spec: StepSpec, settings: Settings): Fields {
  const { container, git, handler, group, filter, map, flatten, expand } = spec;
  const builtIn = (...args: string[]) => ({ image: chooseRunnerImage(settings), args });

  if (container) {
    const { image, command, args, env, volumeMounts = [] } = container;
    return { image, command, args, env, volumeMounts: [...volumeMounts, SHARED_MOUNT] };
  }
  if (git) {
    const { image, command, env } = git;
    return { image, command, workingDir: `${SHARED_PATH}/wd`, env, resources: LARGE_RESOURCES };
  }
  if (handler) {
    return { image: dataflowImage(handler.runtime, settings), resources: LARGE_RESOURCES };
  }
  if (group) {
    const { key, endOfGroup, format = "", storage } = group;
    const { name, subPath } = storage ?? { name: SHARED_VOLUME, subPath: "groups" };
    return {
      ...builtIn("group", key, endOfGroup, format),
      volumeMounts: [{ name, mountPath: `${SHARED_PATH}/groups`, subPath }],
    };
  }
  if (filter) return builtIn("filter", filter);
  if (map) return builtIn("map", map);
  return builtIn(flatten ? "flatten" : expand ? "expand" : "cat");
}
