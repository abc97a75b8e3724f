// Paths with forward slashes, as kpt gives them. node:path would add 10 ms to every start.

/** An empty step, or one of dots. */
const NEEDS_RESOLVING = /\/\/|\/$|(^|\/)\.\.?(\/|$)/;

/** Joins paths, and resolves `.` and `..` as far as the text allows. */
export function joinPaths(...paths: string[]): string {
  const joined = paths.join("/");
  if (joined !== "" && !NEEDS_RESOLVING.test(joined)) return joined;
  const steps: string[] = [];
  for (const step of joined.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "" && step !== ".") steps.push(step);
  }
  return (joined.startsWith("/") ? "/" : "") + steps.join("/") || ".";
}

/** `path` if it is absolute, and otherwise where it leads from `directory`. */
export function resolvePath(directory: string, path: string): string {
  return path.startsWith("/") ? path : joinPaths(directory, path);
}

/** The way from a directory to a path. Both are real, or start at the same place and have no `..`. */
export function relativePath(from: string, to: string): string {
  if (from !== to && isWithin(to, from)) return to.slice(from === "/" ? 1 : from.length + 1);
  const [up = [], down = []] = [from, to].map((path) =>
    path.split("/").filter((step) => step !== "" && step !== ".")
  );
  let shared = 0;
  while (shared < up.length && up[shared] === down[shared]) shared++;
  return [...up.slice(shared).fill(".."), ...down.slice(shared)].join("/") || ".";
}

export function parentDir(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash) || "/";
}

/** The nearest of `directory` and those above it for which `test` holds. */
export function findAncestor(
  directory: string,
  test: (dir: string) => boolean,
): string | undefined {
  for (let dir = directory;; dir = parentDir(dir)) {
    if (test(dir)) return dir;
    if (parentDir(dir) === dir || dir.endsWith("..")) return undefined;
  }
}

/** Whether one real path is another, or is inside it. */
export function isWithin(path: string, root: string): boolean {
  return path === root || path.startsWith(root.endsWith("/") ? root : `${root}/`);
}
