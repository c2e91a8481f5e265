import { posix } from "node:path";
import { fromAll } from "../../../ecosystems/registry.js";
import { GREP, tryGit } from "../../../platform/git.js";
import { type Change, readBlobs } from "../../changes.js";
import { isBuiltInTest, isCheckConfig } from "../../file-patterns.js";
import { declaresTests } from "../../source/declarations.js";
import type { VerifierContext } from "../checks/run-checks.js";

const IMPORTS = fromAll(({ imports }) => imports);
/** Names that only tests have. */
const SURELY_TEST = /(^|\/)(tests?|__\w+__|test-?utils?)\/|\.(test|spec)\./i;
/** Each candidate costs a search, and work that changes more of them is changing a test suite. */
const MOST_SEARCHED = 20;

/**
 * Changed files that are named like tests but belong to the product, such as `src/ab-test.js` or
 * `src/snapshots/store.ts`: they declare no test, and source imports them. An existing file must have
 * been imported at the base, or the work could free a test helper by importing it.
 */
export async function findLookalikes(
  context: VerifierContext,
  changes: readonly Change[],
): Promise<Set<string>> {
  const { repository, base, tree } = context;
  const candidates: Change[] = [];
  for (const change of changes) {
    const { path } = change;
    if (!importsOf(path) || !isBuiltInTest(path) || SURELY_TEST.test(path)) continue;
    if (candidates.length < MOST_SEARCHED && !(await declaresTests(path, tree.read(path))))
      candidates.push(change);
  }
  const textOf = await readBlobs(repository.root, candidates);
  const found = new Set<string>();
  for (const { path, before } of candidates) {
    if (await declaresTests(path, textOf(before))) continue;
    if (await isImportedBySource(tree.path, before ? base : "HEAD", path)) found.add(path);
  }
  return found;
}

async function isImportedBySource(cwd: string, commit: string, path: string): Promise<boolean> {
  const imports = importsOf(path);
  if (!imports) return false;
  const module = imports.moduleOf(path);
  const { stdout } = await tryGit(cwd, [...GREP, "-z", "-e", posix.basename(module), commit, "--"]);
  return stdout.split("\n").some((hit) => {
    const [file = "", line = ""] = hit.slice(commit.length + 1).split("\0");
    if (!imports.files.test(file) || isBuiltInTest(file) || isCheckConfig(file)) return false;
    const wanted = imports.importedBy(line);
    if (!wanted) return false;
    if (wanted.startsWith(".")) return posix.join(posix.dirname(file), wanted) === module;
    return `/${module}`.endsWith(`/${wanted}`);
  });
}

function importsOf(path: string) {
  return IMPORTS.find(({ files }) => files.test(path));
}
