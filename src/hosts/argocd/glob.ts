// The patterns of Argo CD's `include` and `exclude`. Unlike a shell's, their `*` also matches `/`.
import { InputError } from "../../data/mod.ts";

const TOKEN = /\\.|\[!?[^\]]+\]|\*+|./gsu;

/** Throws an InputError if the pattern is malformed. Argo CD would match nothing by it. */
export function compileGlob(pattern: string): RegExp {
  let depth = 0;
  const source = pattern.replace(TOKEN, (token) => {
    if (token.startsWith("*")) return ".*";
    if (token === "?") return ".";
    if (token.startsWith("[")) return token.replace(/^\[\^/, "[\\^").replace(/^\[!/, "[^");
    if (token === "," && depth > 0) return "|";
    if (token !== "{" && (token !== "}" || depth === 0)) {
      return RegExp.escape(token.replace(/^\\/, ""));
    }
    depth += token === "{" ? 1 : -1;
    return token === "{" ? "(?:" : ")";
  });
  try {
    return new RegExp(`^${source}$`, "s");
  } catch {
    throw new InputError(`the pattern ${pattern} is malformed`);
  }
}
