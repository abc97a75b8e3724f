// Trees in which a parent and a subpackage share the work.
import { configMap, deployment } from "../snapshot/fixtures.ts";
import { packageFiles, stream } from "../support/kpt.ts";
import { SHOP } from "./shop.ts";

const snapshot = { pin: true, pinSources: false, workloadSelector: {}, workloadMode: "copy" };
export const running = (prefix, functions, ...later) =>
  packageFiles(prefix, { functions, snapshot }, ...later);

export const AGENT = SHOP["agent.yaml"];
const WEB = stream(configMap("page"), deployment("web", ["page"], {}));

export const SIDECAR_BELOW = {
  ...running("", ["agent", "snapshot"]),
  ...running("sub/", ["snapshot"]),
  "sub/agent.yaml": AGENT,
  "sub/web.yaml": WEB,
};
