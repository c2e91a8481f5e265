import { readFileSync } from "node:fs";
import { quote } from "shlex";
import { managedEnv, settingsFilesEnv } from "../../claude/settings/files.js";
import type { AgentLogins } from "../../ecosystems/ecosystem.js";
import { variablesFromAll } from "../../ecosystems/registry.js";
import type { SandboxConfig } from "../../platform/config/sandbox.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import type { Repository } from "../../platform/repository.js";
import { isShellName } from "../../platform/user-settings.js";
import { packageSettingsFiles, showsCredential } from "../../privacy/secrets/credential-files.js";
import { isCredential } from "../../privacy/secrets/variables.js";
import { findCredentials, removalOf } from "./credentials.js";
import { hiddenInOtherProjects } from "./other-projects.js";
import {
  isGitSettings,
  isLoginVariable,
  referencedVariables,
  withoutLogins,
  withoutUrlLogins,
} from "./package-logins.js";

export interface AccessOptions {
  tree: string;
  repository: Repository;
  config: SandboxConfig;
  /** The files with secrets that the tree was given. The agent may read them unless they are in `denyRead`. */
  secretFiles?: string[];
  /** Absolute files that the agent may not read by any tool. */
  denyRead?: string[];
}

/** bin/redacted-shell tells the agent's commands from hooks and MCP servers by this line. */
const AGENT_COMMAND = ": cst-agent-command";
/** A login in a package manager's ini, YAML, TOML, XML or JSON. The group is the secret. */
const LOGIN =
  /(?:(?:[Tt]oken|TOKEN|[Pp]assword|PASSWORD|[Pp]assphrase|_auth|AuthIdent|[Ss]ecret|[Kk]ey)(?:["']?[ \t]*[=:][ \t]*["']?|>|" value=")|:\/\/[^\s:/@]*:(?=\S+@))([^\s"'<]+(?=@)|[^\s"'<]+)/g;

/** How the user's credentials are kept from an agent. */
export function agentAccess(agent: AccessOptions, save: (name: string, content: string) => string) {
  const { tree, repository, config, secretFiles = [] } = agent;
  const denyRead = (agent.denyRead ?? []).map((path) => realTarget(path));
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    ...settingsFilesEnv(repository, repository.root),
    ...settingsFilesEnv(repository, tree),
    ...managedEnv(),
  };
  const found = findCredentials({ tree, source: repository.root, config }, env);
  const settings = packageSettingsFiles().filter((path) => found.homePaths.includes(path));
  const referenced = referencedVariables(found.checkout);
  const changes: NodeJS.ProcessEnv = removalOf(found.variables.filter(isShellName));
  for (const name of found.variables.filter(isShellName)) {
    const address = withoutUrlLogins(env[name] ?? "");
    if (isLoginVariable(name) && address !== env[name] && !isCredential(name, address))
      changes[name] = address;
    // Yarn stops, and pnpm drops a whole file of settings, if a variable that it names is not set.
    else if (referenced.includes(name)) changes[name] = "";
  }
  const logins: AgentLogins = {
    checkout: found.checkout,
    tree,
    env,
    denyRead,
    hiddenSettings: settings,
    removedVariables: found.variables,
    saveWithoutLogins: (name, lines) => save(name, withoutLogins(lines).join("\n")),
    copy(variable, ending) {
      const files = settings.filter((path) => path.endsWith(ending));
      const lines = files.flatMap((path) => readFileSync(path, "utf8").split(/\r?\n/));
      const kept = withoutLogins(lines).filter((line) => !showsCredential(line));
      return lines.length > 0 ? { [variable]: save(variable.toLowerCase(), kept.join("\n")) } : {};
    },
  };
  const toCopies = variablesFromAll(({ userSettings }) => userSettings?.forAgent?.(logins));

  const given = secretFiles.filter((path) => isInside(tree, path)).map((path) => realTarget(path));
  const masked = settings.filter(canMask);
  // Git stops at settings that it cannot read.
  const guarded = settings.filter((path) => masked.includes(path) || isGitSettings(path));
  const hidden = [...found.homePaths, ...found.checkoutFiles].filter(
    (path) => !given.includes(path) && !guarded.includes(path),
  );
  return {
    /** Shell lines that remove credentials before each command. Claude Code, hooks and MCP servers keep them. */
    prelude: [
      AGENT_COMMAND,
      ...Object.entries({ ...changes, ...toCopies }).map(([name, value]) =>
        value === undefined ? `unset ${name}` : `export ${name}=${quote(value)}`,
      ),
    ],
    /** For Claude Code's environment: empties the credential variables whose names `unset` rejects. */
    env: {
      ...Object.fromEntries(found.variables.filter((name) => !isShellName(name)).map((name) => [name, ""])),
      // With SHLVL unset and a socket as input, bash assumes that it is a remote shell and reads ~/.bashrc.
      SHLVL: "2",
    },
    /** Files and folders that the agent may not read. */
    hidden: [...new Set([...denyRead, ...hidden])],
    /** The same in the user's other projects. They are many, and their names are nothing to tell the model. */
    hiddenElsewhere: hiddenInOtherProjects({ tree, config }, found),
    /** Files that the guard refuses too, but that tools must be able to open. */
    guarded,
    /** Those of `guarded` that the OS sandbox shows with a stand-in for each login. */
    masked: masked.map((path) => ({ path, secret: LOGIN })),
  };
}

/** Whether `LOGIN` can mask the whole file. Yarn, Maven and NuGet stop at one that they cannot read. */
function canMask(path: string): boolean {
  const masked = readFileSync(path, "utf8").replace(LOGIN, (whole, login) =>
    whole.slice(0, -login.length).concat("${x}"),
  );
  return process.platform === "linux" && !showsCredential(masked);
}
