// Paths with forward slashes, as kpt gives them. node:path would add 10 ms to every start.

/** Joins paths, and resolves `.` and `..` as far as the text allows. */
export function joinPaths(...paths: string[]): string {
  const joined = paths.join("/");
  const steps: string[] = [];
  for (const step of joined.split("/")) {
    if (step === ".." && steps.length > 0 && steps.at(-1) !== "..") steps.pop();
    else if (step !== "" && step !== ".") steps.push(step);
  }
  return (joined.startsWith("/") ? "/" : "") + steps.join("/") || ".";
}

export function directoryOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash < 0 ? "." : path.slice(0, slash) || "/";
}

/** `directory` and each one above it, nearest first. */
export function ancestorsOf(directory: string): string[] {
  const parent = directoryOf(directory);
  return parent === directory || directory.endsWith("..")
    ? [directory]
    : [directory, ...ancestorsOf(parent)];
}

/** File systems allow 255 bytes in a name. */
const LONGEST_STEM = 200;

/** As much of the start of `text` as fits in so many bytes of UTF-8. */
function cutTo(bytes: number, text: string): string {
  if (3 * text.length <= bytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

/**
 * The file for what a function generates from the sources in `file`: `ci/build.yaml` gives
 * `ci/build.snapshot.precast.yaml`. No object's name has a part in it, so it is stable and safe.
 */
export function outputFileOf(file: string, fn: string): string {
  const stem = file.slice(file.lastIndexOf("/") + 1).replace(
    /(\.[\w-]+\.precast)?\.(ya?ml|json)$/i,
    "",
  );
  return joinPaths(directoryOf(file), `${cutTo(LONGEST_STEM, stem)}.${fn}.precast.yaml`);
}
