import { choice, type Command, parseArguments } from "../command.ts";
import { EXIT, UsageError } from "../exit.ts";
import { printManifests } from "../render.ts";
import { renderPaths } from "../rendering.ts";
import { print } from "../stdio.ts";
import { readApplication } from "./application.ts";
import { Checkout } from "./checkout.ts";
import { usesPrecast } from "./discover.ts";
import { renderKustomization } from "./kustomize.ts";
import { kustomizationFiles } from "./layers.ts";

export const command: Command = {
  help: `Usage: precast argocd discover|generate

  discover  Print a line if this directory has settings for precast
  generate  Print the manifests of this plain directory, kpt package or kustomization

Argo CD runs these in the Application's directory, and describes it in the environment:

  ARGOCD_APP_SOURCE_PATH  The directory's path in the repository; nothing outside that is read
  ARGOCD_APP_NAMESPACE    The destination, as for "precast render --namespace"
  ARGOCD_APP_PARAMETERS   The plugin parameters, as JSON

Example:
  cd apps/shop && ARGOCD_APP_SOURCE_PATH=apps/shop precast argocd generate
`,

  async run(args) {
    const [given, ...extra] = parseArguments(args, {}).positionals;
    if (given === undefined || extra.length > 0) {
      throw new UsageError('expected "discover" or "generate", and nothing more');
    }
    const action = choice("the action", given, ["discover", "generate"]);
    const checkout = new Checkout(Deno.cwd(), Deno.env.get("ARGOCD_APP_SOURCE_PATH") ?? "");
    if (action === "discover") {
      if (usesPrecast(checkout)) print("precast\n");
      return EXIT.ok;
    }

    const { strict, ...flags } = readApplication((name) => Deno.env.get(name));
    const outcome = kustomizationFiles(checkout, checkout.appDir).length > 0
      ? await renderKustomization(checkout, flags)
      : await renderPaths(["."], { ...flags, isUnattended: true });
    return printManifests(outcome, "yaml", { strict });
  },
};
