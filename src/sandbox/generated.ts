import {
  type Dirent,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  type Stats,
} from "node:fs";
import { dirname, join } from "node:path";
import { filePatterns } from "../ecosystems/registry.js";
import { WORK_FOLDER } from "../platform/paths.js";
import { MB } from "../platform/read-text.js";
import { hasCode } from "../text/errors.js";
import { matcher, words } from "../text/patterns.js";
import { Provided, providedPaths } from "./dependencies/record.js";
import { isDuring, isMadeDuring, readToolActivity } from "./origin/tool-activity.js";
import { markedIn } from "./origin/tool-marks.js";

/** Kept out of commits, whether or not the project ignores it. */
export const NEVER_COMMITTED = [
  ...filePatterns("neverCommitted"),
  ".DS_Store",
  `/${WORK_FOLDER}/`,
  "/.claude/.cc-writes",
];

/** Where tools usually write. A file that only matches here is still archived, but needs no --force. */
const OUTPUT = [...filePatterns("output"), ...words("dist/ build/ out/ _build/ coverage/ .cache/ Thumbs.db")];

const COMPARED_BYTES = 64 * MB;

const isNeverCommitted = matcher(NEVER_COMMITTED);
const isOutput = matcher([...NEVER_COMMITTED, ...OUTPUT]);
/** The documents are archived on their own. */
const isCstsOwn = matcher([`/${WORK_FOLDER}/`, "/.claude/.cc-writes"]);

/** Tells whether cst or a tool put an untracked path in the tree, so that it belongs in no commit. */
export function generatedIn(tree: string): (path: string) => boolean {
  const provided = new Set(providedPaths(tree));
  return (path) => isNeverCommitted(path) || isBelow(provided, path);
}

/**
 * Of the ignored and generated `paths`, the files that may exist nowhere else. That leaves out what cst provided,
 * what the checks made too, what carries a tool's mark, and what the user's checkout has an identical copy of.
 */
export function irreplaceable(tree: string, paths: readonly string[], checkout: string): string[] {
  const { installs, installing, setup } = providedTo(tree);
  const timeReproduced = new Map(readToolActivity(tree).reproduced);
  const isProvided = ({ ctimeMs }: Stats) => isDuring(installing, ctimeMs);
  const isMarked = markedIn(tree, isProvided);
  return paths
    .filter((path) => !isCstsOwn(path))
    .flatMap((path) => (lstatSync(join(tree, path)).isDirectory() ? filesBelow(tree, path) : path))
    .filter((path) => {
      const stats = lstatSync(join(tree, path));
      return !(
        ((isProvided(stats) || isDuring(setup, stats.ctimeMs)) && isBelow(installs, path)) ||
        timeReproduced.get(path) === stats.ctimeMs ||
        isMarked(path, stats) ||
        haveSameContent(join(tree, path), join(checkout, path))
      );
    });
}

/**
 * Tells whether a file appeared where output goes while a build or an install was running, or anywhere
 * during the set-up command. That is no ground for deleting it: a person may have saved it there at that moment.
 */
export function builtIn(tree: string): (path: string) => boolean {
  const { installs, installing, setup } = providedTo(tree);
  const tools = [...readToolActivity(tree).builds, ...installing.filter(([from]) => from > 0)];
  return (path) => {
    const stats = lstatSync(join(tree, path));
    const isWhereOutputGoes = isOutput(path) || isBelow(installs, path);
    // Archiving a file by a hard link moves its ctime, and a removal may look again after that.
    const times = [stats.ctimeMs, Math.max(stats.birthtimeMs, stats.mtimeMs)];
    return times.some((time) => isDuring(setup, time)) || (isWhereOutputGoes && isMadeDuring(tools, stats));
  };
}

/** Tells whether an irreplaceable file is probably output all the same, so that archiving it needs no --force. */
export function likelyOutputIn(tree: string): (path: string) => boolean {
  const { installs } = providedTo(tree);
  const { builds } = readToolActivity(tree);
  return (path) =>
    isOutput(path) || isBelow(installs, path) || isMadeDuring(builds, lstatSync(join(tree, path)));
}

/** As `irreplaceable`, without the packages and copies that cst provided, which no commit is expected to hold. */
export function madeInSandbox(tree: string, paths: readonly string[], checkout: string): string[] {
  const provided = new Set(providedPaths(tree));
  const isOwn = (path: string) => !isBelow(provided, path);
  return irreplaceable(tree, paths.filter(isOwn), checkout).filter(isOwn);
}

/** As `madeInSandbox`, without what a build seems to have written. */
export function handMade(tree: string, paths: readonly string[], checkout: string): string[] {
  const isBuilt = builtIn(tree);
  return madeInSandbox(tree, paths, checkout).filter((path) => !isBuilt(path));
}

/** The files and links below a folder, relative to the tree. A folder that cannot be read cannot be deleted either. */
export function filesBelow(tree: string, folder: string): string[] {
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(join(tree, folder), { withFileTypes: true });
  } catch (error) {
    if (!hasCode(error, "EACCES")) throw error;
  }
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesBelow(tree, path);
    return entry.isFile() || entry.isSymbolicLink() ? path : [];
  });
}

/** Whether two files have the same bytes, or two links the same target. */
export function haveSameContent(ours: string, theirs: string): boolean {
  const [a, b] = [ours, theirs].map((path) =>
    existsSync(`${dirname(path)}/`) ? lstatSync(path, { throwIfNoEntry: false }) : undefined,
  );
  if (a?.isSymbolicLink() && b?.isSymbolicLink()) return readlinkSync(ours) === readlinkSync(theirs);
  if (!a?.isFile() || !b?.isFile() || a.size !== b.size || a.size > COMPARED_BYTES) return false;
  return readFileSync(ours).equals(readFileSync(theirs));
}

function providedTo(tree: string) {
  // These two parts hold single files, which are not installed packages.
  const { ignored: _, setup, ...parts } = new Provided(tree).parts;
  const installs = Object.values(parts).filter(({ paths }) => paths.length > 0);
  return {
    installs: new Set(installs.flatMap(({ paths }) => paths)),
    installing: installs.flatMap(({ written = [] }) => written),
    setup: setup?.firstRun ? [setup.firstRun] : [],
  };
}

function isBelow(roots: ReadonlySet<string>, path: string): boolean {
  for (let part = path.replace(/\/$/, ""); part !== "."; part = dirname(part))
    if (roots.has(part)) return true;
  return false;
}
