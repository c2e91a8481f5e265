import { basename, dirname, join } from "node:path";
import { statsOf } from "../../platform/real-path.js";
import type { FolderContext, IsToolFile } from "../ecosystem.js";

/** What Yarn 2 and later install beside, or in place of, node_modules. */
export const YARN_FILES = [
  ".pnp.cjs",
  ".pnp.loader.mjs",
  ".yarn/cache",
  ".yarn/unplugged",
  ".yarn/install-state.gz",
];

/** What npm, pnpm and Yarn write into node_modules once an install is complete. */
const INSTALL_RECORDS = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];
const PACKAGE = /^.*node_modules\/(?:@[^/]+\/)?[^./][^/]*(?=\/)/;
/** A package's files are all written within this long of its manifest. */
const UNPACKING_MS = 60_000;

/** In node_modules, tells the files that an install wrote from those that somebody changed or added. */
export function installedFiles(
  folder: string,
  { nested, isProvided }: FolderContext,
): IsToolFile | undefined {
  if (nested || basename(folder) !== "node_modules") return undefined;
  const records = INSTALL_RECORDS.map((name) => join(folder, name));
  const installedAt = Math.max(...records.map((record) => statsOf(record)?.ctimeMs ?? 0));
  return (file, stats) => {
    // pnpm and Bun link each file to their store, which keeps it.
    if (records.includes(file) || (stats.nlink > 1 && /\/\.(pnpm|bun)\//.test(file))) return true;
    if (stats.ctimeMs > installedAt) return false;
    if (stats.isSymbolicLink() || basename(dirname(file)) === ".bin") return true;
    const home = PACKAGE.exec(file)?.[0];
    const manifest = home ? statsOf(join(home, "package.json")) : undefined;
    return !!manifest && !isProvided(manifest) && stats.ctimeMs <= manifest.ctimeMs + UNPACKING_MS;
  };
}
