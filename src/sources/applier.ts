// Which tool applies a directory, as far as its repository shows.
import { asText, findEntries, getIn, isWithin, joinPaths, parentDir } from "../data/mod.ts";
import type { Item } from "../engine/mod.ts";
import { type Applier, groupKind } from "../kube/mod.ts";
import type { Checkout } from "./checkout.ts";
import { readObjects } from "./settings.ts";

/** A sign that a tool applies something of the repository. */
interface Evidence {
  readonly applier: Applier;
  /** The directories that it is said to apply, from the root. */
  readonly paths: readonly string[];
}

const MAY_SHOW_APPLIER = /argoproj\.io|fluxcd\.io|kpt\.dev/;

/** Returns the tool that applies the checkout's directory, unless there are signs of none or of several. */
export function findApplier(checkout: Checkout): Applier | undefined {
  // Outside a Git repository, nothing says how far up to look.
  const top = checkout.root === "/" ? checkout.appDir : ".";
  const all = listManifests(checkout, top).flatMap((file) =>
    readObjects(checkout, file, MAY_SHOW_APPLIER).items.flatMap(readEvidence)
  );
  const direct = all.filter(({ paths }) =>
    paths.some((path) => path === "." || isWithin(checkout.appDir, path))
  );
  const [only, other] = new Set((direct.length > 0 ? direct : all).map(({ applier }) => applier));
  return other === undefined ? only : undefined;
}

function listManifests(checkout: Checkout, dir: string): string[] {
  return checkout.list(dir).filter((name) => !/^\.|^node_modules$/.test(name)).flatMap((name) => {
    const { type, path } = checkout.find(dir, name);
    // A link may lead in a circle, and what it leads to is met anyway.
    if (path !== joinPaths(dir, name)) return [];
    if (type === "directory") return listManifests(checkout, path);
    return type === "file" && /^Kptfile$|\.ya?ml$/.test(name) ? [path] : [];
  });
}

const PATH_KEY = new Set(["path"]);

function readEvidence(item: Item): Evidence[] {
  const { object, file = "" } = item;
  const named = findEntries(object.spec, PATH_KEY, []).flatMap(({ value }) => asText(value) ?? []);
  const paths = named.map((path) => joinPaths(".", path));
  switch (groupKind(item)) {
    case "Application.argoproj.io":
    case "ApplicationSet.argoproj.io":
      return [{ applier: "argocd", paths }];
    case "Kustomization.kustomize.toolkit.fluxcd.io":
      return [{
        applier: "flux",
        paths: [joinPaths(".", asText(getIn(object, ["spec", "path"])) ?? "")],
      }];
    case "ResourceGroup.kpt.dev":
      return [{ applier: "kpt", paths: [parentDir(file)] }];
    case "Kptfile.kpt.dev":
      return object.inventory ? [{ applier: "kpt", paths: [parentDir(file)] }] : [];
    default:
      return [];
  }
}
