import { dirname } from "node:path";

/** A temporary directory with these files in it. Declare it with `using`, and it is removed. */
export function scratch(files = {}) {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "precast-" }));
  const dir = {
    path,
    write(files) {
      for (const [name, content] of Object.entries(files)) {
        Deno.mkdirSync(dirname(`${path}/${name}`), { recursive: true });
        Deno.writeFileSync(
          `${path}/${name}`,
          typeof content === "string" ? new TextEncoder().encode(content) : content,
        );
      }
    },
    read: (name) => Deno.readTextFileSync(`${path}/${name}`),
    remove: (name) => Deno.removeSync(`${path}/${name}`, { recursive: true }),
    files: () => readTree(path),
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
  dir.write(files);
  return dir;
}

/** The text of every file under a directory, by its path from there. */
export function readTree(root, prefix = "") {
  const entries = [...Deno.readDirSync(`${root}/${prefix}`)].sort((a, b) =>
    a.name < b.name ? -1 : 1
  );
  return Object.fromEntries(
    entries.flatMap(({ name, isDirectory }) =>
      isDirectory
        ? Object.entries(readTree(root, `${prefix}${name}/`))
        : [[prefix + name, Deno.readTextFileSync(`${root}/${prefix}${name}`)]]
    ),
  );
}
