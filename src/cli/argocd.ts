import { generate, openCheckout, readApplication, usesPrecast } from "../hosts/mod.ts";
import { print } from "../io/mod.ts";
import { declareCommand, exitingWith, parseChoice } from "./command.ts";
import { EXIT } from "./exit.ts";
import { printManifests } from "./rendering.ts";

export const command = declareCommand("argocd", {
  summary: "Answer Argo CD, as its config management plugin",
  details: `Argo CD runs this in the Application's directory, and describes it in the environment:

  ARGOCD_APP_SOURCE_PATH  The directory's path in the repository; nothing outside that is read
  ARGOCD_APP_NAMESPACE    The destination, as for "precast render --namespace"
  ARGOCD_APP_PARAMETERS   The plugin parameters, as JSON
  ARGOCD_APP_NAME         The name of a chart's release
  KUBE_VERSION            With KUBE_API_VERSIONS, the cluster as a chart sees it`,
  example: "cd apps/shop && ARGOCD_APP_SOURCE_PATH=apps/shop precast argocd generate",
})
  .argument(
    "<action>",
    '"discover" prints a line if this directory has settings for precast. "generate" prints the ' +
      "manifests of this plain directory, kpt package, kustomization or chart",
    (given) => parseChoice("the action", given, ["discover", "generate"]),
  )
  .option("--enable-helm", "Let kustomizations have helmCharts")
  .action(exitingWith(async (action, { enableHelm = false }) => {
    const checkout = openCheckout();
    if (action === "discover") {
      if (usesPrecast(checkout)) print("precast\n");
      return EXIT.ok;
    }
    const application = readApplication();
    return printManifests(await generate(checkout, application, enableHelm), "yaml", application);
  }));
