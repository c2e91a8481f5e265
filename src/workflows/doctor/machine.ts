import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { findBilling } from "../../claude/billing.js";
import { claudeVersion, findClaude, OLDEST_CLAUDE, UPDATE_CLAUDE } from "../../claude/program.js";
import type { Checkout } from "../../claude/settings/files.js";
import { git } from "../../platform/git.js";
import { userPath } from "../../platform/paths.js";
import { MB } from "../../platform/read-text.js";
import { confinementInForce } from "../../sandbox/confine/in-force.js";
import { detectConfinement } from "../../sandbox/confine/level.js";
import { orNothing } from "../../text/errors.js";
import { isOlder, versionIn } from "../../text/version.js";
import type { CheckupResult } from "./line.js";

const OLDEST_NODE = manifest.engines.node.replace(">=", "");
const OLDEST_GIT = "2.31";
const LITTLE_SPACE = 1024 * MB;

export function checkNode(): CheckupResult {
  return atLeast(process.versions.node, OLDEST_NODE, "Install a current release: https://nodejs.org");
}

export async function checkGit(cwd: string): Promise<CheckupResult> {
  const version = versionIn(await git(cwd, ["--version"])) ?? "0";
  return atLeast(version, OLDEST_GIT, "Install a current release: https://git-scm.com/downloads");
}

export async function checkClaude(cwd: string): Promise<CheckupResult> {
  const version = await claudeVersion(cwd);
  const found = atLeast(version, OLDEST_CLAUDE, UPDATE_CLAUDE);
  return found.status === "ok" ? { ...found, detail: `${version} at ${findClaude()}` } : found;
}

export async function checkLogin(cwd: string): Promise<CheckupResult> {
  const { kind, payer } = await findBilling(cwd);
  return { status: "ok", detail: `Paid by ${payer}`, code: kind };
}

export async function checkConfinement(): Promise<CheckupResult> {
  const { level, reason } = await detectConfinement();
  if (level === "os")
    return { status: "ok", detail: process.platform === "darwin" ? "sandbox-exec" : "bubblewrap" };
  const detail = "There is none, so an agent's shell is limited to the checks and read-only commands.";
  return { status: "warn", detail, fix: reason };
}

/** What Claude Code's settings, the user's and an administrator's, mean for a run. */
export async function checkClaudeSettings(checkout: Checkout): Promise<CheckupResult> {
  const { level, managed, leftOut, invalid } = await confinementInForce(checkout);
  const detail = [`Runs are confined at level ${level}.`, ...managed, ...invalid, ...leftOut].join("\n");
  if (invalid.length > 0) return { status: "warn", detail, fix: "Correct the file." };
  if (managed.length > 0)
    return { status: "warn", detail, fix: "Only whoever manages Claude Code here can change that." };
  return { status: "ok", detail };
}

export function checkHome(): CheckupResult {
  const home = userPath();
  const paths = ["", "worktrees", "cache", "logs"].map((name) => nearestExisting(userPath(name)));
  const blocked = paths.find((path) => !isWritableFolder(path));
  if (blocked) {
    const fix = "Make it yours and writable, or set CST_HOME to another folder.";
    return { status: "fail", detail: `${blocked} is not a folder that you can write.`, fix };
  }
  const { bavail, bsize } = statfsSync(nearestExisting(home));
  const detail = `${home}, with ${((bavail * bsize) / (1024 * MB)).toFixed(1)} GB free`;
  if (bavail * bsize >= LITTLE_SPACE) return { status: "ok", detail };
  const fix = "Free some space: cst sandbox size, then cst sandbox clean";
  return { status: "warn", detail, fix, code: "low-disk" };
}

function atLeast(version: string, oldest: string, fix: string): CheckupResult {
  if (!isOlder(version, oldest)) return { status: "ok", detail: version, version };
  return { status: "fail", detail: `${version} is older than ${oldest}.`, fix, version };
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

function isWritableFolder(path: string): boolean {
  return orNothing(() => accessSync(path, constants.W_OK) ?? statSync(path).isDirectory()) ?? false;
}
