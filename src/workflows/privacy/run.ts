import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { findBilling } from "../../claude/billing.js";
import { claudeEnvironment, findClaude } from "../../claude/program.js";
import { parseOwnCommand, refuseFragileRoute, resumeLine } from "../../claude/proxy/own-command.js";
import { pathRule } from "../../claude/settings/confine.js";
import { envOf, settingsFilesEnv } from "../../claude/settings/files.js";
import { openShield } from "../../claude/shield.js";
import { openRepository } from "../../platform/repository.js";
import { inScratch } from "../../platform/scratch.js";
import { exitCodeAfter, onStopSignals } from "../../platform/signals.js";
import { rememberTerminal } from "../../platform/terminal.js";
import { learnFolder, learnOtherProjects } from "../../privacy/secrets/known.js";
import { CstError } from "../../text/errors.js";
import { isRecord } from "../../text/json.js";

/** Runs a user's own `claude` command behind the proxy. With `capture`, its stdout is returned, not shown. */
export async function runShielded(cwd: string, command: string[], { capture }: { capture: boolean }) {
  const own = parseOwnCommand(command, cwd);
  const { program, args, settings } = own;
  const repository = await openRepository(cwd);
  refuseFragileRoute(settings, settingsFilesEnv(repository, cwd));
  const claude = program === "claude" ? findClaude() : program;
  const settingsEnv = envOf(settings);
  const billing = await findBilling(cwd);
  const envFiles = learnFolder(repository.root).files;
  learnOtherProjects(repository.root);
  const shield = await openShield({ repository, cwd, billing, envFiles, settingsEnv, required: true });

  const permissions = isRecord(settings.permissions) ? settings.permissions : {};
  const deny = [permissions.deny ?? [], shield.denyRead.map((path) => pathRule("Read", path))].flat();
  const env = { ...settingsEnv, ...shield.env };

  const restoreTerminal = rememberTerminal();
  const { exitCode, signal, stdout, shortMessage } = await inScratch((folder) => {
    // In a file of the user's own, as `ps` would show the proxy's address to everyone.
    const file = join(folder, "settings.json");
    writeFileSync(file, JSON.stringify({ ...settings, env, permissions: { ...permissions, deny } }));
    const child = execa(claude, ["--settings", file, ...args], {
      cwd,
      // Here too, in case Claude Code drops the settings file.
      env: { ...claudeEnvironment(), ...shield.env },
      extendEnv: false,
      stdio: ["inherit", capture ? "pipe" : "inherit", "inherit"],
      reject: false,
    });
    // Ctrl-C reaches Claude Code from the terminal, and the proxy must last as long as it does.
    return child.finally(onStopSignals((name) => name === "SIGINT" || child.kill()));
  }).finally(() => shield.close());
  if (signal) restoreTerminal();
  if (exitCode === undefined && !signal)
    throw new CstError("claude-missing", `${program} cannot start: ${shortMessage}`, "Check its path.");
  return {
    exitCode: signal ? exitCodeAfter(signal) : exitCode,
    output: stdout ?? "",
    replacements: shield.replacements(),
    resume: resumeLine(own, shield.lastSession?.()) ?? null,
  };
}
