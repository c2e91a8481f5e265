import { join } from "node:path";
import { claudeVersion } from "../../claude/program.js";
import { loadConfig } from "../../platform/config/load.js";
import { findRoot } from "../../platform/find-root.js";
import { openRepository } from "../../platform/repository.js";
import { userSide } from "../../sandbox/record.js";
import { hasCode } from "../../text/errors.js";
import { type CheckupLine, check } from "./line.js";
import * as machine from "./machine.js";
import {
  checkChecks,
  checkConfigFiles,
  checkForge,
  checkLibrary,
  checkPlugin,
  checkPrivacy,
  checkRepository,
  checkState,
} from "./project.js";

/** Everything that a run needs of this machine and of the repository around `cwd`. It calls no model. */
export async function runCheckup(cwd: string): Promise<CheckupLine[]> {
  const findings = await Promise.all([
    check("Node", machine.checkNode),
    check("git", () => machine.checkGit(cwd)),
    claudeFindings(cwd),
    check("OS sandbox", machine.checkConfinement),
    check("cst home", machine.checkHome),
    // These keep cst busy, so they let Claude Code start first: it is asked for its settings after its version.
    Promise.allSettled([claudeVersion(cwd)]).then(() => projectFindings(cwd)),
  ]);
  // If Claude Code is missing, only its own line fails; the others that need it are skipped.
  return findings
    .flat()
    .map((finding) =>
      finding.code === "claude-missing" && finding.name !== "Claude Code"
        ? skipped(finding.name, "Needs Claude Code")
        : finding,
    );
}

async function claudeFindings(cwd: string): Promise<CheckupLine[]> {
  const checkout = openRepository(cwd).then(userSide, () => ({ root: cwd, commonDir: join(cwd, ".git") }));
  const [program, ...others] = await Promise.all([
    check("Claude Code", () => machine.checkClaude(cwd)),
    check("Login", () => machine.checkLogin(cwd)),
    check("Claude settings", async () => machine.checkClaudeSettings(await checkout)),
  ]);
  if (program.status !== "fail") return [program, ...others];
  return [program, ...others.map(({ name }) => skipped(name, "Needs Claude Code"))];
}

async function projectFindings(cwd: string): Promise<CheckupLine[]> {
  if (findRoot(cwd) === undefined)
    return [
      skipped("Repository", "This folder is in none"),
      await check("Config", () => checkConfigFiles(undefined)),
    ];
  const repository = await openRepository(cwd)
    .then(userSide)
    .catch((error: Error) => error);
  if (hasCode(repository, "git-missing")) return [skipped("Repository", "Needs git")];
  if (repository instanceof Error) return [await check("Repository", () => Promise.reject(repository))];
  const config = await check("Config", () => checkConfigFiles(repository.root));
  const withConfig = (name: string, look: Parameters<typeof check>[1], onError?: "warn") =>
    config.status === "fail" ? skipped(name, "Needs valid config") : check(name, look, onError);
  return Promise.all([
    check("Repository", () => checkRepository(repository)),
    config,
    withConfig("Checks", () => checkChecks(repository, loadConfig(repository.root))),
    withConfig("Privacy", () => checkPrivacy(repository)),
    withConfig("Forge", () => checkForge(repository, loadConfig(repository.root)), "warn"),
    check("Plugin", () => checkPlugin(repository)),
    check("Library", () => checkLibrary(repository)),
    check("State", () => checkState(repository)),
  ]);
}

function skipped(name: string, detail: string): CheckupLine {
  return { name, status: "skip", detail };
}
