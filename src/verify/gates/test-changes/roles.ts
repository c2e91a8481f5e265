import { posix } from "node:path";
import { filePatterns } from "../../../ecosystems/registry.js";
import { matcher } from "../../../text/patterns.js";
import { type Change, listFiles, readBlob } from "../../changes.js";
import { isBuiltInTest, isCheckConfig } from "../../file-patterns.js";
import type { VerifierContext } from "../checks/run-checks.js";
import { findLookalikes } from "./lookalikes.js";
import { manifestRestorer } from "./manifests.js";
import { findRunByChecks, type RunByChecks } from "./named-files.js";

/** `test` covers fixtures and snapshots. A `manifest` is part configuration, part dependencies. */
export type FileRole = "test" | "config" | "manifest" | "source";

export interface Roles extends RunByChecks {
  of(path: string): FileRole;
}

/** Whether each path is a test, configuration or source, going by the base's scripts and not the work's. */
export async function findRoles(context: VerifierContext, changes: readonly Change[]): Promise<Roles> {
  const { repository, checks, config, tree } = context;
  const changed = new Map(changes.map((change) => [change.path, change]));
  const texts = new Map<string, string | undefined>();
  async function readBase(path: string) {
    const change = changed.get(path);
    if (!texts.has(path))
      texts.set(path, change ? await readBlob(repository.root, change, "before") : tree.read(path));
    return texts.get(path);
  }
  const folders = [...new Set(changes.flatMap(({ path }) => ancestors(path)))];
  const named = await findRunByChecks(checks, folders, readBase);
  const newPackages = await findNewPackages(context, changes);
  const lookalikes = await findLookalikes(context, changes);
  const sharesProcess = matcher(filePatterns("sharesProcess"));
  const isUsersTest = matcher(config.testFiles);
  return {
    ...named,
    of(path) {
      if (isUsersTest(path)) return "test";
      // A new package has no earlier tests to weaken, and does not build without its own configuration.
      if (!sharesProcess(path) && newPackages.some((folder) => path.startsWith(folder))) return "source";
      if (manifestRestorer(path) && !/(^|\/)(\w*fixtures\w*|testdata)\//.test(path)) return "manifest";
      if (isCheckConfig(path)) return "config";
      return (isBuiltInTest(path) && !lookalikes.has(path)) || named.files.has(path) ? "test" : "source";
    },
  };
}

async function findNewPackages(
  { repository, base }: VerifierContext,
  changes: readonly Change[],
): Promise<string[]> {
  const folders = changes
    .filter(
      ({ path, before }) => !before && path.includes("/") && !isBuiltInTest(path) && manifestRestorer(path),
    )
    .map(({ path }) => `${posix.dirname(path)}/`);
  if (folders.length === 0) return [];
  const existing = [...(await listFiles(repository.root, base)).keys()];
  return folders.filter((folder) => !existing.some((path) => path.startsWith(folder)));
}

function ancestors(path: string): string[] {
  const parent = posix.dirname(path);
  return parent === "." ? [parent] : [parent, ...ancestors(parent)];
}
