import ignore from "ignore";

/** Matches paths against .gitignore patterns. */
export function matcher(patterns: readonly string[], ignoreCase = false): (path: string) => boolean {
  const rules = ignore({ ignoreCase, allowRelativePaths: true }).add([...patterns]);
  return (path) => rules.ignores(path);
}
