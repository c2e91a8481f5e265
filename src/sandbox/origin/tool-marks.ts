import { existsSync, type Stats } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { peekFolder } from "../../platform/folders.js";
import { readText } from "../../platform/read-text.js";
import { statsOf } from "../../platform/real-path.js";
import { matcher } from "../../text/patterns.js";

/** Kinds of file that only tools write. */
const isToolsFormat = matcher([
  "**/__pycache__/*.py[co]",
  "*.tsbuildinfo",
  "*.class",
  "*.o",
  "**/*.egg-info/PKG-INFO",
  ...["SOURCES", "dependency_links", "entry_points", "requires", "top_level"].map(
    (name) => `**/*.egg-info/${name}.txt`,
  ),
  ".eslintcache",
  ".coverage",
  "next-env.d.ts",
  ".DS_Store",
  "Thumbs.db",
]);

/** The first line of a tag, from https://bford.info/cachedir/ */
const CACHE_SIGNATURE = "Signature: 8a477f597d28d172789f06886806bc55";
/** What npm, pnpm and Yarn write into node_modules once an install is complete. */
const INSTALL_RECORDS = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];
const PACKAGE = /^.*node_modules\/(?:@[^/]+\/)?[^./][^/]*(?=\/)/;
/** A package's files are all written within this long of its manifest. */
const UNPACKING_MS = 60_000;
const VENV_FRAME =
  /^(pyvenv\.cfg|\.gitignore|\.lock|CACHEDIR\.TAG|lib64|bin\/((de)?activate|python|pydoc)[\w.]*|.*\/_virtualenv\.(py|pth))$/i;

type Test = (file: string, stats: Stats) => boolean;

/**
 * Tells whether a file carries a tool's own mark: its format, a package manager's record or a cache's tag.
 * `isProvided` recognises a package that cst put there, in which any later change is a person's.
 */
export function markedIn(tree: string, isProvided: (stats: Stats) => boolean): Test {
  const tests = new Map<string, Test | undefined>();
  const testFor = (folder: string): Test | undefined => {
    if (folder === tree) return undefined;
    if (!tests.has(folder)) {
      const outer = testFor(dirname(folder));
      const own =
        venvTest(folder) ?? cacheTest(folder) ?? (outer ? undefined : packagesTest(folder, isProvided));
      tests.set(folder, own ?? outer);
    }
    return tests.get(folder);
  };
  return (path, stats) => {
    const file = join(tree, path);
    // A pattern also matches what lies in a folder of that name.
    const isFormat = isToolsFormat(path) && !isToolsFormat(`${dirname(path)}/x`);
    return isFormat || (testFor(dirname(file))?.(file, stats) ?? false);
  };
}

function cacheTest(folder: string): Test | undefined {
  const tag = join(folder, "CACHEDIR.TAG");
  if (!statsOf(tag)?.isFile() || !readText(tag)?.startsWith(CACHE_SIGNATURE)) return undefined;
  if (/cache/i.test(basename(folder))) return () => true;
  // Cargo tags all of target/, though people leave results there too. Its own folders have a .fingerprint.
  const isProfile = (path: string) => existsSync(join(path, ".fingerprint"));
  const hasProfiles = peekFolder(folder).some((name) => isProfile(join(folder, name)));
  return (file, { nlink }) => {
    const [first = "", second = "", ...rest] = relative(folder, file).split("/");
    if (!second) return file === tag || first === ".rustc_info.json";
    if (!hasProfiles) return true;
    if (isProfile(dirname(file))) return nlink > 1 || /\.d$|\/\.cargo-lock$/.test(file);
    return isProfile(join(folder, first)) || (rest.length > 0 && isProfile(join(folder, first, second)));
  };
}

function packagesTest(folder: string, isProvided: (stats: Stats) => boolean): Test | undefined {
  if (basename(folder) !== "node_modules") return undefined;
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

/** An installer lists a package's files in its RECORD, which it writes last. */
function venvTest(folder: string): Test | undefined {
  if (!existsSync(join(folder, "pyvenv.cfg"))) return undefined;
  const installedAt = new Map<string, number>();
  for (const python of peekFolder(join(folder, "lib"))) {
    const packages = join(folder, "lib", python, "site-packages");
    for (const name of peekFolder(packages).filter((each) => each.endsWith(".dist-info"))) {
      const record = join(packages, name, "RECORD");
      const time = statsOf(record)?.ctimeMs ?? 0;
      for (const line of readText(record)?.split(/\r?\n/) ?? [])
        installedAt.set(join(packages, line.replace(/,[^,]*,[^,]*$/, "")), time);
    }
  }
  return (file, { mtimeMs }) =>
    mtimeMs <= (installedAt.get(file) ?? -1) || VENV_FRAME.test(relative(folder, file));
}
