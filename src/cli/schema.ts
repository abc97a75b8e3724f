import { suggestion } from "../data/mod.ts";
import { print } from "../io/mod.ts";
import { SCHEMAS, writeJsonSchema } from "../review/mod.ts";
import { declareCommand } from "./command.ts";
import { UsageError } from "./exit.ts";

const KINDS = [...SCHEMAS.keys()];

export const command = declareCommand("schema", {
  summary: "Print the JSON Schema of Precast and FlinkJob, for editors",
  details: "For completion in an editor, start a manifest with this line:\n" +
    "# yaml-language-server: $schema=precast.schema.json",
  example: "precast schema > precast.schema.json",
})
  .argument("[kind]", `${KINDS.join(" or ")}. With none, the schema accepts either`)
  .action((kind) => {
    const chosen = [...SCHEMAS].filter(([name]) =>
      name.toLowerCase() === (kind ?? name).toLowerCase()
    );
    if (chosen.length === 0) {
      throw new UsageError(`unknown kind "${kind}"${suggestion(kind ?? "", KINDS)}`);
    }
    print(writeJsonSchema(chosen.map(([, schema]) => schema)));
  });
