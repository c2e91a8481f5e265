import { gitNow } from "../../platform/git.js";

/** Those of `values` that a commit holds. They go through standard input, where `ps` does not show them. */
export function heldBy(root: string, commit: string, values: readonly string[]): Set<string> {
  if (values.length === 0) return new Set();
  const search = "grep --fixed-strings --only-matching -I -h --no-color --no-line-number --no-column -f -";
  return new Set(gitNow(root, [...search.split(" "), commit, "--"], values.join("\n"))?.split("\n"));
}
