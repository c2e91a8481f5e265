import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import fastGlob from "fast-glob";
import type { Session } from "../../claude/session.js";
import { pluginsOfLeftOut, serversOfLeftOut } from "../../claude/settings/extensions.js";
import { inheritSettings } from "../../claude/settings/inherit.js";
import { readClaudeSettings } from "../../claude/settings/read.js";
import type { Shield } from "../../claude/shield.js";
import { withRedactedHooks } from "../../claude/tool-output.js";
import { writeScratch } from "../../platform/files.js";
import { isEnvFile } from "../../privacy/secrets/env-files.js";
import { redactorWithSettings } from "../../privacy/secrets/redact.js";
import { agentSettings } from "../../sandbox/confine/agent.js";
import { auditLogPath } from "../../sandbox/record.js";
import { sections } from "../../text/markdown.js";
import type { ActiveRun } from "../active-run.js";
import type { GuidanceFile } from "../plan/guidance.js";
import type { Plan } from "../plan/plan.js";
import { toolName, WRITING_TOOLS } from "../plan/role-config.js";
import type { Role } from "../plan/roles.js";
import type { Assignment } from "./assignment.js";
import { type Instructions, instructionsLeftOut } from "./instructions.js";
import { roleConfig } from "./model.js";

const DEFAULT_TOOLS = {
  // Grep and Glob would add 4 KB to every request, and a shell does both.
  write: ["Bash", "Read", "Edit", "Write"],
  documents: ["Read", "Grep", "Glob", "Write"],
  read: ["Read", "Grep", "Glob"],
};

/** The tools that reach skills and subagents. */
const DELEGATING_TOOLS = ["Skill", "Agent", "Task"];

/** The file that hands a session its MCP servers. It may hold their keys, so it goes when the session ends. */
export function serversFile(run: ActiveRun): string {
  return run.path("session", "servers.json");
}

/** How Claude Code is set up for a role in this run. */
export async function sessionFor(
  run: ActiveRun,
  { role, step }: Assignment,
  interactive: boolean,
  { denyRead, obstacle }: Pick<Shield, "denyRead" | "obstacle">,
): Promise<Omit<Session, "id" | "resume" | "model">> {
  const { plan, state, repository } = run;
  const { access = "write" } = role;
  const own = roleConfig(plan.config, role.name);
  const scratchDir = run.path("session");
  const settings = await agentSettings({
    access: access === "read" ? "read" : "write",
    writeOnly: access === "documents" ? [] : undefined,
    interactive,
    tree: state.sandbox.worktree,
    repository,
    config: plan.config.sandbox,
    // A role with no shell needs no OS sandbox, whose description is a third of each request.
    level: interactive || toolsFor(plan, role).includes("Bash") ? (state.confinement ?? "rules") : "rules",
    denyRead: interactive ? [...denyRead, serversFile(run)] : denyRead,
    secretFiles: run.envFiles,
    checks: plan.checks,
    protect: [...plan.protect, ...plan.config.protect],
    // A bare rule for one of the usual tools would undo its confinement.
    allowTools: toolRules(plan, role).filter((rule) => !Object.values(DEFAULT_TOOLS).flat().includes(rule)),
    auditLog: auditLogPath(repository, state.sandbox.name),
    scratchDir,
  });
  // Keeps the plugin's start hook quiet: the handoff in a sandbox is the developer's to edit too.
  if (!interactive) settings.env = { ...settings.env, CST_RUN: state.id };
  // The sandbox's CLAUDE.md is the developer's to edit, so a read-only role gets the user's copy instead.
  if (access === "read") settings.env = { ...settings.env, CLAUDE_CODE_DISABLE_CLAUDE_MDS: "1" };
  const tree = state.sandbox.worktree;
  const report = await readClaudeSettings(repository);
  const inherited = inheritSettings(report, repository, tree, obstacle && withRedactedHooks);
  const { sources } = inherited;
  const delegates = interactive || toolsFor(plan, role).some((name) => DELEGATING_TOOLS.includes(name));
  // Claude Code's note on a file that changed after an edit quotes its lines, and no hook can redact that. The note
  // cannot be switched off alone, and some sessions need the others: they list skills, subagents and servers.
  const addsLater = !obstacle || access === "read" || delegates || own?.mcpConfig !== undefined;
  if (!addsLater) settings.env = { ...settings.env, CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" };
  const redact = redactorWithSettings(plan.task);
  const holdsSecret = ({ path, text }: GuidanceFile) =>
    !!obstacle && (isEnvFile(path) || redact(text) !== text);
  const leftOut =
    access === "read"
      ? { files: [], nested: [], excluded: [] }
      : await instructionsLeftOut(tree, { sources, addsLater, holdsSecret });
  settings.claudeMdExcludes = leftOut.excluded.map((path) => fastGlob.escapePath(path));

  const mcpConfigs = own?.mcpConfig ? [resolve(repository.root, own.mcpConfig)] : [];
  // An unattended role has only the servers that cst's config gives it.
  const mcpServers = interactive ? serversOfLeftOut(sources, repository, report.effective) : {};
  if (Object.keys(mcpServers).length > 0) {
    writeScratch(serversFile(run), JSON.stringify({ mcpServers }), 0o600);
    mcpConfigs.unshift(serversFile(run));
  }
  const system = [systemPrompt(plan, role, tree), describeInstructions(leftOut)].filter(Boolean).join("\n\n");
  return {
    cwd: tree,
    effort: step.effort ?? own?.effort ?? role.effort,
    system: { text: system, replacesBuiltIn: access !== "write" },
    settings,
    inherited,
    mcpConfigs,
    pluginFolders: delegates ? pluginsOfLeftOut(sources, tree, scratchDir) : [],
    scratchDir,
  };
}

/** The built-in tools that an unattended role is offered. */
export function toolsFor(plan: Plan, role: Role): string[] {
  return [...new Set(toolRules(plan, role).map(toolName))].filter((name) => !name.startsWith("mcp__"));
}

/** Nothing here depends on the task, so the prompt cache holds from one round, and one run, to the next. */
export function systemPrompt(plan: Plan, role: Role, worktree: string): string {
  // Claude Code loads what is in the sandbox by itself; a file that was never committed is not there.
  const guidance = plan.guidance.filter(
    ({ path }) => role.access === "read" || !existsSync(join(worktree, path)),
  );
  const instructions = Object.fromEntries(
    guidance.map(({ path, text }) => [`The project's instructions (${path})`, text]),
  );
  return [role.prompt, plan.scaffold, sections(instructions)].filter(Boolean).join("\n\n");
}

function describeInstructions({ files, nested }: Instructions): string {
  return sections({
    ...Object.fromEntries(files.map(({ path, text }) => [`The user's instructions (${path})`, text])),
    "Instructions for subfolders, to read before you work there": nested.join("\n"),
  });
}

function toolRules(plan: Plan, role: Role): string[] {
  const { access = "write" } = role;
  const rules = [
    ...(role.tools ?? DEFAULT_TOOLS[access]),
    ...(roleConfig(plan.config, role.name)?.tools ?? []),
  ];
  return rules.filter((rule) => access !== "read" || !WRITING_TOOLS.includes(toolName(rule)));
}
