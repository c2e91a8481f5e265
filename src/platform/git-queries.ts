import type { SimpleGit } from "simple-git";
import { CstError, messageOf } from "../text/errors.js";

// Read-only questions whose answers simple-git parses. Anything that writes, lists paths or must give a
// message back byte for byte goes through git.ts.

export interface LoggedCommit {
  id: string;
  subject: string;
  /** When it was committed, in ISO 8601. */
  committedAt: string;
  /** The run that made it, from its `Cst-Run` trailer; empty for anyone else's commit. */
  run: string;
}

/** The commits that `git log` lists for these revisions and flags, newest first. */
export async function listCommits(cwd: string, ...revisions: string[]): Promise<readonly LoggedCommit[]> {
  const format = {
    id: "%H",
    committedAt: "%cI",
    run: "%(trailers:key=Cst-Run,valueonly,separator=%x2C)",
    subject: "%s",
  };
  const flags = Object.fromEntries(["--no-show-signature", ...revisions].map((flag) => [flag, null]));
  return (await ask(cwd, (git) => git.log<LoggedCommit>({ format, splitter: "\x1f", ...flags, "--": null })))
    .all;
}

/** When a commit was made, in epoch milliseconds. */
export async function commitTime(cwd: string, commit: string): Promise<number> {
  const [{ committedAt = "" } = {}] = await listCommits(cwd, "--max-count=1", commit);
  return Date.parse(committedAt);
}

/** The size of the change between two commits. */
export async function changeSize(cwd: string, from: string, to: string) {
  const summary = await ask(cwd, (git) => git.diffSummary(["--numstat", from, to, "--"]));
  return { files: summary.changed, insertions: summary.insertions, deletions: summary.deletions };
}

export async function remoteNames(cwd: string): Promise<string[]> {
  return (await ask(cwd, (git) => git.getRemotes())).map(({ name }) => name);
}

async function ask<T>(cwd: string, query: (git: SimpleGit) => Promise<T>): Promise<T> {
  const { simpleGit } = await import("simple-git");
  const git = simpleGit(cwd, {
    // Waiting for the exit event as well would add 50 ms.
    completion: { onClose: true, onExit: false },
    // simple-git would drop these, and a CI job may have set safe.directory through them.
    allowEnvironment: Object.keys(process.env).filter((name) => name.startsWith("GIT_CONFIG_")),
  });
  return query(git).catch((error) => {
    const cause = `git failed in ${cwd}: ${messageOf(error).trim()}`;
    throw new CstError("git-failed", cause, "Fix what git names, then try again.", 1);
  });
}
