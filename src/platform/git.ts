import { statfsSync } from "node:fs";
import { execa, execaSync } from "execa";
import { quote } from "shlex";
import { CstError, hasCode, orNothing } from "../text/errors.js";
import { leaseStdio } from "./lease.js";

export interface GitOptions {
  input?: string;
  env?: Record<string, string>;
}

// Hooks and a file system monitor would run the repository's code unconfined. Background maintenance would inherit
// the run's lock (lease.ts) and hold it after cst has ended.
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "gc.auto=0",
  "maintenance.auto=false",
  "core.quotePath=false",
];

/** Searches text files for fixed strings, in a format that the user's settings do not change. */
export const GREP = ["grep", "-IF", "--no-color", "--no-line-number", "--no-column"];
/** Lists what is uncommitted, whatever the user's settings hide, once it is told which untracked files to show. */
export const STATUS = ["status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=none"];

/** Set when cst runs inside a git hook or alias. They would aim every call at the user's checkout. */
const LOCATION = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY)$/;

export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION.test(name)));
}

/** The arguments for any git that cst starts: its own settings, then `more`, then `args`. */
export function gitArguments(args: readonly string[], more: readonly string[] = []): string[] {
  return [...[...SETTINGS, ...more].flatMap((setting) => ["-c", setting]), ...args];
}

/** Has git speak English, which cst reads, and never wait for a password. */
export function gitEnvironment(): NodeJS.ProcessEnv {
  return {
    ...withoutGitLocation(process.env),
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
  };
}

/** Runs git and gives its result, whatever the exit code. */
export async function tryGit(cwd: string, args: readonly string[], { input, env }: GitOptions = {}) {
  const result = await execa("git", gitArguments(args), {
    cwd,
    env: { ...gitEnvironment(), ...env },
    extendEnv: false,
    // Out of Ctrl-C's reach: git finishes its write and leaves no lock file behind.
    detached: true,
    input,
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe", leaseStdio()],
    reject: false,
  });
  if (hasCode(result, "ENOENT") && !result.message?.includes('"cwd"')) {
    throw new CstError("git-missing", "git is not on PATH.", "Install git 2.31 or later.");
  }
  return {
    ok: !result.failed,
    exitCode: result.exitCode,
    stdout: result.stdout,
    stderr: result.stderr || (result.shortMessage ?? ""),
  };
}

/** Runs git and gives its output without the final newline. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const { ok, stdout, stderr } = await tryGit(cwd, args, options);
  if (ok) return stdout;
  throw machineProblemIn(cwd, stderr) ?? gitFailed(`git ${args[0]} failed in ${cwd}`, stderr);
}

export function gitFailed(what: string, stderr: string): CstError {
  return new CstError("git-failed", `${what}: ${stderr.trim()}`, "Fix what git names, then try again.", 1);
}

/** The error for a failure of git's that lies with the machine: a lock file in its way, or a full disk. */
export function machineProblemIn(cwd: string, stderr: string): CstError | undefined {
  const lock = /Unable to create '(.+\.lock)': File exists/.exec(stderr)?.[1];
  if (!lock)
    return ranOutOfSpace(cwd, stderr) ? diskFull(`git failed in ${cwd}: ${stderr.trim()}`) : undefined;
  // Only the user can tell a dead lock from that of a `git commit` whose editor is still open.
  return new CstError(
    "git-locked",
    `git is locked out by ${lock}: another git command is at work, or one was cut off.`,
    `If none is at work, delete the lock and try again: rm ${quote(lock)}`,
    1,
  );
}

/** Runs a git command that was given `-z`, and splits its output. */
export async function gitList(cwd: string, args: readonly string[], options?: GitOptions): Promise<string[]> {
  return (await git(cwd, args, options)).split("\0").filter(Boolean);
}

/** Paths as a git command with `-z --stdin` reads them. */
export function nulTerminated(paths: readonly string[]): string {
  return paths.map((path) => `${path}\0`).join("");
}

/** The commit that a name stands for, or undefined. */
export async function resolveCommit(cwd: string, name: string): Promise<string | undefined> {
  const verify = ["rev-parse", "--verify", "--quiet", "--end-of-options"];
  const { ok, stdout } = await tryGit(cwd, [...verify, `${name}^{commit}`]);
  return ok ? stdout : undefined;
}

/** Changed and untracked paths, whatever the user's status settings hide. */
export async function uncommittedFiles(cwd: string): Promise<string[]> {
  const entries = await gitList(cwd, [...STATUS, "--untracked-files=normal"]);
  return entries.map((entry) => entry.slice(3));
}

/** Less free space than this counts as full: git deletes its partial file on failure, which frees a little. */
const FULL_BYTES = 256 * 1024;

/** Whether a program that failed in `folder`, saying `output`, ran out of space. Few say so every time. */
function ranOutOfSpace(folder: string, output: string): boolean {
  if (/No space left on device|Out of diskspace|Disk quota exceeded|ENOSPC|EDQUOT/i.test(output)) return true;
  const disk = orNothing(() => statfsSync(folder));
  // Some network file systems report no size at all.
  return !!disk?.blocks && disk.bavail * disk.bsize < FULL_BYTES;
}

/** Runs a read-only git command synchronously and gives its output. Undefined when it fails. */
export function gitSync(cwd: string, args: readonly string[], input?: string): string | undefined {
  const { failed, stdout } = execaSync("git", gitArguments(args), {
    cwd,
    env: gitEnvironment(),
    extendEnv: false,
    input,
    reject: false,
  });
  return failed ? undefined : stdout;
}

function diskFull(what: string): CstError {
  return new CstError("disk-full", `The disk is full: ${what}`, "Free some disk space, then try again.", 1);
}
