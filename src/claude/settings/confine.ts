import { execaSync } from "execa";
import * as z from "zod";
import { packagePath } from "../../platform/paths.js";
import { parseJson, valueAt } from "../../text/json.js";
import type { ClaudeSettings, Session } from "../session.js";

/** What an agent may do. sandbox/confine/agent.ts decides it, and `confiningSettings` puts it in Claude Code's terms. */
export interface Confinement {
  guardPolicyFile: string;
  /** A script that runs before each of the agent's commands. */
  preludeFile: string;
  temporaryFolder: string;
  env: Record<string, string>;
  allowTools: string[];
  unreadable: string[];
  /** Absent for an agent that only reads. */
  write?: { tree: string; otherFolders: string[]; interactive: boolean; osSandbox?: OsSandbox };
}

interface OsSandbox {
  filesystem: Record<"allowWrite" | "denyWrite" | "allowRead" | "denyRead", string[]>;
  /** Files that commands see with a stand-in for the first group of each match of `secret`. */
  masked: { path: string; secret: RegExp }[];
  /** Files that commands cannot read. Unlike those in `denyRead`, they are not listed in every request. */
  unlisted: string[];
  hosts: string[];
}

/** The one `--settings` value that confines a call of Claude Code. */
export function confiningSettings(confinement: Confinement): ClaudeSettings {
  const { allowTools, write } = confinement;
  const guard = {
    type: "command",
    command: process.execPath,
    args: [packagePath("dist/guard.cjs"), confinement.guardPolicyFile],
    timeout: 30,
    onFailure: "block",
  };
  const common = {
    autoMemoryEnabled: false,
    includeGitInstructions: false,
    // The user's own `true` would switch the guard off.
    disableAllHooks: false,
    hooks: { PreToolUse: [{ matcher: "*", hooks: [guard] }] },
    env: {
      ...confinement.env,
      CLAUDE_CODE_TMPDIR: confinement.temporaryFolder,
      CLAUDE_ENV_FILE: confinement.preludeFile,
      // A background command would keep an unattended call alive after its result.
      ...(write && !write.interactive && { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1" }),
    },
  };
  const deny = confinement.unreadable.map((path) => pathRule("Read", path));
  if (!write)
    return { ...common, permissions: { allow: allowTools, deny, blockReadsOutsideWorkingDirectories: true } };

  const { tree, otherFolders, interactive, osSandbox } = write;
  // With a person there and no OS sandbox, Claude Code asks before each command.
  const shell = osSandbox || !interactive ? ["Bash"] : [];
  const edits = [tree, ...otherFolders].map((path) => pathRule("Edit", path, "/**"));
  return {
    ...common,
    permissions: {
      allow: [...shell, ...edits, ...allowTools],
      deny,
      additionalDirectories: otherFolders,
      blockWritesOutsideWorkingDirectories: true,
    },
    sandbox: osSandbox ? sandboxSection(osSandbox) : { enabled: false },
  };
}

function sandboxSection({ filesystem, masked, unlisted, hosts }: OsSandbox): ClaudeSettings {
  const mask = { mode: "mask", injectHosts: [], onExtractNoMatch: "deny" };
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    filesystem: { ...filesystem, denyRead: [...filesystem.denyRead, ...behindFillers(unlisted)] },
    credentials: { files: masked.map(({ path, secret }) => ({ path, extract: secret.source, ...mask })) },
    // tsx and Python's multiprocessing talk to themselves over Unix sockets.
    network: { allowedDomains: hosts, allowAllUnixSockets: true, allowLocalBinding: true },
  };
}

/**
 * Claude Code tells the model the first 50 paths that commands cannot read. Paths that do not exist fill those
 * places, so that the names of the user's other projects stay on this machine.
 */
function behindFillers(paths: string[]): string[] {
  const fillers = Array.from({ length: 50 }, (_, index) => `/none/${index}`);
  return paths.length > 0 ? [...fillers, ...paths] : [];
}

/** A permission rule for an absolute path, whose glob characters stay literal. */
export function pathRule(tool: string, path: string, suffix = ""): string {
  return `${tool}(/${path.replace(/[[\]*?\\]/g, "\\$&")}${suffix})`;
}

const groupsSchema = z.array(
  z.object({ hooks: z.array(z.object({ args: z.array(z.string()).default([]) })) }),
);

/** Runs the guard hook on a tool call as Claude Code would, which logs it too. Gives the refusal, if any. */
export function askGuard({ id, cwd, settings }: Session, tool: string, input: unknown): string | undefined {
  const guard = groupsSchema
    .parse(valueAt(settings, ["hooks", "PreToolUse"]))
    .flatMap(({ hooks }) => hooks)
    .find(({ args }) => args[0] === packagePath("dist/guard.cjs"));
  const call = { hook_event_name: "PreToolUse", session_id: id, cwd, tool_name: tool, tool_input: input };
  const { stdout } = execaSync(process.execPath, guard?.args, { input: JSON.stringify(call) });
  return valueAt(parseJson(stdout), ["hookSpecificOutput", "permissionDecisionReason"])?.toString();
}
