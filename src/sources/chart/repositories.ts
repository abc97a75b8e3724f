// The chart repositories that helm may fetch from.
import { asFields, asList, asText, type Fields } from "../../data/mod.ts";
import { decodeText, DISK, exists } from "../../io/mod.ts";
import { parseYaml, writeYaml } from "../../yaml/mod.ts";
import { type Helm, helmEnv } from "./helm.ts";

/**
 * Does what `helm repo add` would for each of `wanted`, as a Chart.yaml names them. One that the user
 * has added keeps its credentials. The user's other repositories are left out, as helm would fetch
 * the index of each.
 */
export async function addRepositories(helm: Helm, wanted: readonly string[]): Promise<void> {
  const remote = [...new Set(wanted)].filter((text) => /^(https?:\/\/|@|alias:)/.test(text));
  if (remote.length === 0) return;
  const known = await readOwnRepositories(helm);
  const bare = (url: string) => url.replace(/\/+$/, "");
  const repositories = remote.flatMap((text, i): Fields[] => {
    const alias = text.replace(/^(@|alias:)/, "");
    return alias === text
      ? [
        known.find(({ url }) => bare(asText(url) ?? "") === bare(text)) ??
          { name: `precast-${i}`, url: text },
      ]
      : known.filter(({ name }) => name === alias);
  });
  const text = writeYaml({ repositories: [...new Set(repositories)] });
  helm.write([[helmEnv(helm.scratch).HELM_REPOSITORY_CONFIG, new TextEncoder().encode(text)]]);
}

async function readOwnRepositories(helm: Helm): Promise<Fields[]> {
  const { HELM_REPOSITORY_CONFIG: _, ...env } = helmEnv(helm.scratch);
  const file = (await helm.run("env", ["HELM_REPOSITORY_CONFIG"], env)).trim();
  if (!exists(DISK, file)) return [];
  return asList(asFields(parseYaml(decodeText(DISK.readFile(file)))).repositories).map(asFields);
}
