// Trees of kpt packages, and the passes that render them. A function's start loads this.
export { parseInvocation } from "./invocation.ts";
export { isKptfile, isPackageFile, type Mutator, readMutators } from "./kptfile.ts";
export {
  deepestFirst,
  type Package,
  packageFinder,
  readPackages,
  STDIN,
  withPackages,
} from "./packages.ts";
export { outsidePipelines, planCall, planTree } from "./plan.ts";
