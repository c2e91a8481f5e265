import { resolveCommit, tryGit } from "../platform/git.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import { plural, someOf } from "../text/text.js";

export interface Base {
  /** The branch's name, or the commit where there is none. */
  ref: string;
  commit: string;
  tree: string;
}

/** Where new work starts: `ref`, or the user's current commit. */
export async function resolveBase({ root }: Repository, ref = "HEAD"): Promise<Base> {
  const wanted = [`${ref}^{commit}`, `${ref}^{tree}`, "--symbolic-full-name", ref];
  const found = ref.startsWith("-") ? undefined : await tryGit(root, ["rev-parse", ...wanted, "--"]);
  const [commit, tree, name = ""] = found?.ok ? found.stdout.split("\n") : [];
  if (commit && tree)
    return { ref: /^refs\/(?:heads|remotes)\/(.+)/.exec(name)?.[1] ?? commit, commit, tree };
  if (ref === "HEAD") {
    throw new CstError(
      "no-commits",
      "This repository has no commits yet.",
      'Make one first: git add -A && git commit -m "Start"',
    );
  }
  const remote = await resolveCommit(root, `origin/${ref}`);
  throw new CstError(
    "base-missing",
    `The base "${ref}" is not a branch, tag or commit here.`,
    remote ? `Did you mean origin/${ref}?` : "List the branches: git branch --all",
  );
}

/** A warning that the user's uncommitted files are no part of `what`. cst's own do not count. */
export function leftOutWarning(uncommitted: readonly string[], what: string): string | undefined {
  const paths = uncommitted.filter((path) => !path.startsWith(".cst/"));
  if (paths.length === 0) return undefined;
  return `${plural(paths.length, "uncommitted change")} left out of ${what}: ${someOf(paths, 3)}`;
}

/** `main at 1a2b3c4`, or the commit alone where it has no name. */
export function describeBase({ ref, commit }: Pick<Base, "ref" | "commit">): string {
  return `${ref === commit ? "" : `${ref} at `}${commit.slice(0, 7)}`;
}
