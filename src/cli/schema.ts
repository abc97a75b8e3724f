import { suggestion } from "../data/suggest.ts";
import { SCHEMAS, writeJsonSchema } from "../review/schema.ts";
import { type Command, parseArguments } from "./command.ts";
import { EXIT, UsageError } from "./exit.ts";
import { print } from "./stdio.ts";

const KINDS = [...SCHEMAS.keys()];

export const command: Command = {
  help: `Usage: precast schema [KIND]

KIND is ${KINDS.join(" or ")}. With none, the schema accepts either.

Example:
  precast schema > precast.schema.json

For completion in an editor, start a manifest with this line:
  # yaml-language-server: $schema=precast.schema.json
`,

  run(args) {
    const [kind, extra] = parseArguments(args, {}).positionals;
    if (extra !== undefined) throw new UsageError("schema takes one KIND, or none for all");
    const chosen = [...SCHEMAS].filter(([name]) =>
      name.toLowerCase() === (kind ?? name).toLowerCase()
    );
    if (chosen.length === 0) {
      throw new UsageError(`unknown kind "${kind}"${suggestion(kind ?? "", KINDS)}`);
    }
    print(writeJsonSchema(chosen.map(([, schema]) => schema)));
    return EXIT.ok;
  },
};
