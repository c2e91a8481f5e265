import { digest } from "../platform/digest.js";

/** Set behind the proxy, so that a cst which Claude Code starts there can tell that its output gets aliased. */
export function aliasedEnv(terms: readonly string[]): { CST_ALIASED: string } {
  return { CST_ALIASED: digest([...new Set(terms)].sort().join("\n"), 12) };
}
