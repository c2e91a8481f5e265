import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { findRoot } from "../../platform/find-root.js";
import { peekFolder } from "../../platform/folders.js";
import { gitSync } from "../../platform/git.js";
import { CHECK_TREES, userPath } from "../../platform/paths.js";
import { readText } from "../../platform/read-text.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import type { Repository } from "../../platform/repository.js";
import { orNothing } from "../../text/errors.js";
import {
  BUILD_OUTPUT,
  entriesOf,
  GENERATED_MARKS,
  holdsCredential,
  isCacheFolder,
  isFile,
  isNamedCredential,
  MAX_SETTINGS_FILES,
  SETTINGS_NAME,
} from "./credential-files.js";
import { isDotenvFile, readSecretFiles } from "./env-files.js";

/** The search ends at whichever comes first. The time is for a slow file system, such as Windows's under WSL. */
const MAX_FOLDERS = 10_000;
const MAX_MS = 2000;
/** Each hidden file costs a mount for each command. */
const MAX_FILES = 500;
/** One folder of data or of packages must not use up the search of those beside it. */
const MAX_SUBFOLDERS = 300;
const REUSE_MS = 120_000;

/** In the home folder: what programs keep for themselves, and media. credential-files.ts knows their logins. */
const NOT_PROJECTS = /^(\..*|Library|Applications|Movies|Music|Pictures|Videos|snap)$/;
/** macOS stops a program that opens one of these, to ask the user. */
const ASKS_FIRST = process.platform === "darwin" ? ["Desktop", "Documents", "Downloads"] : [];
const GO_MODULES = /\/pkg\/mod$/;
/** A project that depends on its neighbour imports these, whatever they are called. */
const COMPILED = /\.([cm]?[jt]sx?|map|pyc|class|o)$/;
const FOR_SECRETS = /secret|credential|\.pem$/i;

interface Folder {
  path: string;
  /** The top of the working tree that it lies in. */
  project?: string;
}

let last: { key: string; at: number; files: string[] } | undefined;

/**
 * The credential files of the user's other work: in the repository's other worktrees, beside its checkout and in
 * the home folder. Only single files are named, so a neighbour that the project builds with stays readable.
 */
export function otherProjectsCredentialFiles(repository: Repository): string[] {
  const [checkout, home] = [realTarget(repository.root), realTarget(homedir())];
  const key = `${checkout}\0${home}`;
  if (last?.key !== key || Date.now() - last.at > REUSE_MS) {
    const starts = [...worktreesOf(repository), dirname(checkout), home, ...ownStores(repository)];
    last = { key, files: search(starts, checkout, home), at: Date.now() };
  }
  return last.files.filter(isFile);
}

/** Whether a file lies in a sandbox, a check tree or the archive, where an agent or a test may have made it up. */
export function isInOwnStore(repository: Repository, path: string): boolean {
  const stores = [...ownStores(repository), userPath("cache"), join(homedir(), CHECK_TREES)];
  return stores.some((folder) => isInside(realTarget(folder), path));
}

function worktreesOf({ commonDir }: Repository): string[] {
  const records = peekFolder(join(commonDir, "worktrees")).map((name) => join(commonDir, "worktrees", name));
  const linked = records.flatMap((record) => {
    const link = orNothing(() => readText(join(record, "gitdir")));
    return link ? resolve(record, link.trim()) : [];
  });
  return [commonDir, ...linked].filter((path) => basename(path) === ".git").map(dirname);
}

/** Other repositories' sandboxes have copies of env files, and the archive keeps those of removed ones. */
function ownStores({ stateDir }: Repository): string[] {
  return [userPath("worktrees"), join(stateDir, "archive")];
}

function search(starts: string[], checkout: string, home: string): string[] {
  const byProject = candidatesBelow(starts, checkout, home);
  return [...byProject].flatMap(([project, files]) => credentialsAmong(files, project)).slice(0, MAX_FILES);
}

/** The files whose names may mean a credential, nearest first, by the project that they lie in. */
function candidatesBelow(starts: string[], checkout: string, home: string) {
  const candidates = new Map<string | undefined, string[]>();
  // A repository of dotfiles at the top of the home folder makes no project of all that lies below it.
  const asProject = (root: string | undefined) => (root && !isInside(root, home) ? root : undefined);
  const queue: Folder[] = starts
    .map((path) => realTarget(path))
    .filter((path) => path !== "/")
    .map((path) => ({ path, project: asProject(findRoot(path)) }));
  const seen = new Set([checkout]);
  const deadline = Date.now() + MAX_MS;
  for (const { path, project: outer } of queue) {
    if (seen.size > MAX_FOLDERS || Date.now() > deadline) break;
    if (seen.has(path)) continue;
    seen.add(path);
    const entries = entriesOf(path);
    if (entries.some(({ name }) => GENERATED_MARKS.includes(name)) || GO_MODULES.test(path)) continue;
    const project = entries.some(({ name }) => name === ".git") ? asProject(path) : outer;

    const files = candidates.get(project) ?? [];
    for (const entry of entries)
      if (entry.isFile() && isCandidate(`${basename(path)}/${entry.name}`))
        files.push(join(path, entry.name));
    if (files.length > 0) candidates.set(project, files);

    const isSkipped = (name: string) =>
      isCacheFolder(name) || (path === home && (NOT_PROJECTS.test(name) || ASKS_FIRST.includes(name)));
    const subfolders = entries.filter((entry) => entry.isDirectory() && !isSkipped(entry.name));
    for (const { name } of project ? subfolders.slice(0, MAX_SUBFOLDERS) : subfolders)
      queue.push({ path: join(path, name), project });
  }
  return candidates;
}

function isCandidate(path: string): boolean {
  return !COMPILED.test(path) && (isNamedCredential(path) || SETTINGS_NAME.test(basename(path)));
}

/**
 * What a project tracks is no secret of this machine's. Outside any project only a telling name counts, since
 * toolchains lie there too: Maven's own settings.xml has a sample password, and Go cannot run without its go.env.
 */
function credentialsAmong(candidates: string[], project: string | undefined): string[] {
  const tracked = new Set(project ? gitSync(project, ["ls-files", "-z"])?.split("\0") : []);
  const files = candidates.filter((path) => !project || !tracked.has(relative(project, path)));
  const isTelling = (path: string) => isNamedCredential(path) || FOR_SECRETS.test(basename(path));
  const isSettings = (path: string) => project && !BUILD_OUTPUT.test(relative(project, path));
  const doubtful = [
    ...files.filter(isTelling).slice(0, MAX_FILES),
    ...files.filter((path) => !isTelling(path) && isSettings(path)).slice(0, MAX_SETTINGS_FILES),
  ];
  const holdsValues = (path: string) => readSecretFiles([path]).secrets.some(({ credential }) => credential);
  const found = doubtful.filter((path) => holdsCredential(path) || (isTelling(path) && holdsValues(path)));
  const envFiles = files.filter((path) => isDotenvFile(path) && (project || basename(path).startsWith(".")));
  return [...new Set([...envFiles, ...found])];
}
