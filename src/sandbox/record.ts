import { accessSync, constants, existsSync, renameSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { digest } from "../platform/digest.js";
import { listFolder } from "../platform/folders.js";
import { CHECK_TREES, userPath } from "../platform/paths.js";
import { realTarget } from "../platform/real-path.js";
import type { Repository } from "../platform/repository.js";
import { readState, sparePath, writeState } from "../platform/state.js";
import { CstError, orNothing } from "../text/errors.js";
import { slugify } from "../text/text.js";

const sandboxSchema = z.object({
  version: z.literal(1),
  name: z.string(),
  branch: z.string(),
  worktree: z.string(),
  /** `ref` is the branch that the work is meant for, or a commit where there is none. */
  base: z.object({ ref: z.string(), commit: z.string() }),
  /** The user's working tree that it was made from. */
  checkout: z.string().optional(),
  /** The branch that `merge` last aimed at, which need not be the base. */
  target: z.string().optional(),
  /** The cost of each of its runs that was archived while it stayed. */
  archivedRuns: z.record(z.string(), z.number()).optional(),
  /** Set once a removal has archived everything and may have begun to delete. */
  removal: z
    .object({
      archive: z.string(),
      /** Where the merge that began this removal landed. */
      mergedInto: z.string().optional(),
      discarded: z.array(z.string()),
      rescued: z.array(z.object({ what: z.string(), ref: z.string() })),
    })
    .optional(),
  createdAt: z.string(),
  /** False until the files are all checked out; until then the worktree holds nobody's work. */
  ready: z.boolean(),
});
export type Sandbox = z.infer<typeof sandboxSchema>;

/** The fields that every command reports of a sandbox. */
export function identityOf({ name, branch, worktree, base }: Sandbox) {
  return { name, branch, worktree, base: base.commit, baseRef: base.ref };
}

export function sandboxFile(repository: Repository, name: string): string {
  return join(repository.stateDir, "sandboxes", `${name}.json`);
}

export function loadSandbox(repository: Repository, name: string): Sandbox | undefined {
  return readState(sandboxFile(repository, name), sandboxSchema);
}

export function saveSandbox(repository: Repository, sandbox: Sandbox): void {
  writeState(sandboxFile(repository, sandbox.name), sandbox, { spare: true });
}

/** Deletes a sandbox's record, or moves it into the folder `archive`. */
export function dropRecord(repository: Repository, name: string, archive?: string): void {
  const file = sandboxFile(repository, name);
  if (archive) renameSync(file, join(archive, "sandbox.json"));
  for (const path of [file, sparePath(file)]) rmSync(path, { force: true });
}

export function sandboxNames(repository: Repository): string[] {
  return listFolder(join(repository.stateDir, "sandboxes"))
    .filter((file) => file.endsWith(".json"))
    .map((file) => basename(file, ".json"));
}

/** Every sandbox, newest first. One that cannot be read is reported and hides no other. */
export function loadSandboxes(repository: Repository): { sandboxes: Sandbox[]; problems: string[] } {
  const problems: string[] = [];
  const sandboxes = sandboxNames(repository).flatMap((name) => {
    try {
      return loadSandbox(repository, name) ?? [];
    } catch (error) {
      if (!(error instanceof CstError)) throw error;
      problems.push(error.message);
      return [];
    }
  });
  return { sandboxes: sandboxes.sort((a, b) => b.createdAt.localeCompare(a.createdAt)), problems };
}

/** The sandbox that the user stands in. */
export function currentSandbox(repository: Repository): Sandbox | undefined {
  const sandbox = loadSandbox(repository, basename(repository.root));
  return sandbox?.worktree === repository.root ? sandbox : undefined;
}

/** The repository as seen from the user's own checkout, also when they stand in a sandbox. */
export function userSide(repository: Repository): Repository {
  const sandbox = currentSandbox(repository);
  if (!sandbox) return repository;
  const checkouts = [sandbox.checkout, dirname(repository.commonDir)];
  const root = checkouts.find((path) => path && existsSync(join(path, ".git")));
  return { ...repository, root: root ?? repository.commonDir };
}

/** Holds a folder for each time that a sandbox of this name was removed. */
export function sandboxArchive(repository: Repository, name: string): string {
  return join(repository.stateDir, "archive", "sandboxes", name);
}

/** How the last sandbox of this name was removed. */
export function lastRemoval(repository: Repository, name: string): Sandbox["removal"] {
  const folder = sandboxArchive(repository, name);
  const newest = listFolder(folder).sort().at(-1);
  return newest ? readState(join(folder, newest, "sandbox.json"), sandboxSchema)?.removal : undefined;
}

export function auditLogPath(repository: Repository, name: string): string {
  return join(repository.stateDir, "sandboxes", `${name}.audit.jsonl`);
}

/** Held while worktrees are added or removed: git fails when it meets another's half-written entry. */
export function sandboxLockPath(repository: Repository): string {
  return join(repository.stateDir, "sandboxes.lock");
}

/** Trees live outside the repository, so that no tool finds the user's packages by looking upwards. */
export function treePath(repository: Repository, kind: "worktrees" | "checks", name: string): string {
  const hash = digest(repository.commonDir, 6);
  return join(
    kind === "checks" ? checkTreesFolder() : userPath(kind),
    `${slugify(basename(dirname(repository.commonDir)), 24) || "repository"}-${hash}`,
    name,
  );
}

/**
 * Not below the hidden ~/.cst: Express serves no file with a hidden folder in its path, so tests that pass in the
 * user's checkout would fail there. A CST_HOME elsewhere is the user's choice of disk, and holds them too.
 */
export function checkTreesFolder(): string {
  const home = realTarget(homedir());
  const isDefault = realTarget(userPath()) === join(home, ".cst");
  // A container may have ~/.cst mounted in a home folder that its user cannot write.
  const canWrite = orNothing(() => accessSync(home, constants.W_OK) ?? true);
  return isDefault && canWrite ? join(home, CHECK_TREES) : userPath("cache", "checks");
}
