import { gitArguments, gitEnvironment, resolveCommit, tryGit } from "../platform/git.js";
import { supervise } from "../platform/process.js";
import { findProgram } from "../platform/programs.js";
import type { Repository } from "../platform/repository.js";
import { CstError } from "../text/errors.js";
import { clip } from "../text/text.js";
import type { Remote } from "./forge.js";
import { FORGES } from "./index.js";

const IDLE_MS = 180_000;
/** Fetches the commits alone: no ref, tag or submodule changes. */
const ONLY_OBJECTS = ["--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", "--no-prune"];
const FETCH = ["fetch", "--progress", ...ONLY_OBJECTS];
const PUSH = ["push", "--progress", "--no-follow-tags", "--recurse-submodules=no"];
const NO_LOGIN = /could not read (Username|Password)|Authentication failed|Permission denied \(publickey/;
const FORBIDDEN = /returned error: 403/;
const PROGRESS =
  /^(remote: )?(Enumerating|Counting|Compressing|Writing|Receiving|Resolving|Delta|Total|To |Done)/;

/** The login that git has needed for a remote, so that only its first request is refused. */
const logins = new WeakMap<Remote, string[]>();

/** Git's traffic with one remote. It has no terminal to ask on, and is ended when it falls silent. */
export class Transfer {
  constructor(
    private readonly repository: Repository,
    private readonly remote: Remote,
    private readonly signal: AbortSignal | undefined,
  ) {}

  /** The commit at a remote branch's tip, fetched if need be; undefined when there is no such branch. */
  async tip(branch: string): Promise<string | undefined> {
    const ref = `refs/heads/${branch}`;
    const { source } = this.remote;
    const listed = await this.#git("read", ["ls-remote", "--", source, ref]);
    const commit = listed.map((line) => line.split("\t")).find(([, name]) => name === ref)?.[0];
    if (commit && !(await resolveCommit(this.repository.root, commit))) {
      await this.#git("fetch from", [...FETCH, "--", source, commit]);
    }
    return commit;
  }

  /** Proves that git may push here. Nothing is sent. */
  async checkAccess(commit: string): Promise<void> {
    await this.#push(commit, `cst-access-${commit.slice(0, 12)}`, ["--dry-run"]);
  }

  /** Fetches the history below `commit` that a shallow clone lacks. */
  async deepen(commit: string): Promise<void> {
    await this.#git("fetch from", [...FETCH, "--unshallow", "--", this.remote.source, commit]);
  }

  /** Moves one branch forward and nothing else, whatever the user's push settings would add. */
  async push(commit: string, branch: string): Promise<void> {
    const { name } = this.remote;
    // Git LFS uploads from a hook, and hooks are off.
    if (await usesLfs(this.repository, commit))
      await this.#git("upload large files to", ["lfs", "push", name, commit]);
    await this.#push(commit, branch, []);
  }

  async #push(commit: string, branch: string, flags: string[]): Promise<void> {
    const { name } = this.remote;
    const ref = `refs/heads/${branch}`;
    await this.#git(
      "push to",
      [...PUSH, ...flags, "--", name, `${commit}:${ref}`],
      // A single-branch clone would otherwise keep no note that the remote has this branch.
      [`remote.${name}.mirror=false`, `remote.${name}.fetch=+${ref}:refs/remotes/${name}/${branch}`],
    );
  }

  async #git(verb: string, args: string[], settings: string[] = []): Promise<string[]> {
    const lines: string[] = [];
    const login = logins.get(this.remote);
    const argv = ["git", ...gitArguments(args, [...(login ?? []), ...settings])];
    const { exitCode, ended, output } = await supervise(argv, {
      cwd: this.repository.root,
      env: gitEnvironment(),
      signal: this.signal,
      idleMs: IDLE_MS,
      stderrOnly: true,
      onLine: (line) => lines.push(line),
    });
    this.signal?.throwIfAborted();
    if (exitCode === 0) return lines;
    const { name } = this.remote;
    const refused = NO_LOGIN.test(output);
    const isForbidden = FORBIDDEN.test(output);
    if ((refused || isForbidden) && !login) {
      // On a CI runner, the login of the forge's CLI is often the only one.
      const lent = FORGES[this.remote.kind].lendLogin(this.remote, isForbidden);
      logins.set(this.remote, lent);
      if (lent.length > 0) return this.#git(verb, args, settings);
    }
    throw new CstError(
      args[0] === "push" ? "push-failed" : "remote-failed",
      `git could not ${verb} ${name}: ${ended === "idle" ? `no answer for ${IDLE_MS / 1000} seconds` : causeIn(output)}`,
      refused
        ? "cst cannot type a password. Set up a credential helper, or add your key to ssh-agent, then try again."
        : "Fix what git names, then try again.",
      1,
    );
  }
}

async function usesLfs({ root }: Repository, commit: string): Promise<boolean> {
  if (!findProgram("git-lfs")) return false;
  return (await tryGit(root, ["grep", "-qF", "filter=lfs", commit, "--", ":(glob)**/.gitattributes"])).ok;
}

function causeIn(output: string): string {
  const lines = output.split(/[\r\n]+/).map((line) => line.trim());
  const said = lines.filter(
    (line) => line && line !== "remote:" && !PROGRESS.test(line) && !line.startsWith("hint:"),
  );
  return clip(said.join("\n").replace(/\/\/[^/\s]*@/g, "//"), 1200);
}
