import { mkdirSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { quote } from "shlex";
import type { ClaudeSettings } from "../../claude/session.js";
import { type Confinement, confiningSettings } from "../../claude/settings/confine.js";
import { registryHosts, toolchainEnv, toolchainsOf, withoutDaemons } from "../../ecosystems/toolchains.js";
import type { ConfinementLevel } from "../../evidence/evidence.js";
import { digest } from "../../platform/digest.js";
import { writeScratch } from "../../platform/files.js";
import { gitDirOf } from "../../platform/find-root.js";
import { isInside, realTarget } from "../../platform/real-path.js";
import { expandPath } from "../../platform/user-settings.js";
import { beginningsByFile } from "../../privacy/secrets/known.js";
import type { Policy } from "../guard/policy.js";
import { hostSockets } from "../network/sockets.js";
import { type AccessOptions, agentAccess } from "./agent-access.js";
import { exitIfUnconfined, hidePlaceholders, ownLfsStorage } from "./shell-prelude.js";
import { makeTemporary, sharedTemporary, writableFolders } from "./writable.js";

export interface AgentOptions
  extends AccessOptions,
    Pick<Policy, "access" | "protect" | "writeOnly" | "auditLog"> {
  interactive: boolean;
  level: ConfinementLevel;
  checks: string[];
  /** The user's extra tools, such as WebFetch or mcp__linear. */
  allowTools: string[];
  /** For the files that the settings name. The agent must not be able to write here. */
  scratchDir: string;
}

/** Works out what an agent may read, write and reach, and gives the Claude Code settings that hold it to that. */
export async function agentSettings(options: AgentOptions): Promise<ClaudeSettings> {
  const { access, interactive, repository, config, level, allowTools, scratchDir } = options;
  // The guard resolves paths with the native call too: on macOS, only that one corrects their case.
  const tree = realpathSync.native(options.tree);
  const toolchains = access === "write" ? toolchainsOf(tree) : [];
  const writable = access === "write" ? writableFolders(tree, toolchains, config) : [];
  const temporary = makeTemporary(scratchDir, level);
  // Named after their content, so that calls which share the folder never overwrite each other's.
  const save = (name: string, content: string) => {
    const path = join(scratchDir, `${digest(content, 8)}-${name}`);
    writeScratch(path, content);
    return path;
  };
  const credentials = agentAccess({ ...options, tree }, save);
  const hidden = [...credentials.hidden, ...credentials.hiddenElsewhere];
  const osSandbox = level === "os" && access === "write";

  const policy: Policy = {
    version: 1,
    tree,
    access,
    offLimits: [repository.root, repository.commonDir, scratchDir].map((path) => realTarget(path)),
    writable,
    temporary: access === "write" ? [temporary.shell] : [],
    protect: options.protect,
    writeOnly: options.writeOnly,
    denyRead: [...hidden, ...credentials.guarded],
    leftToOs: hidden.filter((path) => osSandbox && !isInside(tree, path)),
    noOsSandbox: !osSandbox,
    onlyChecks: access === "read" || (level === "rules" && !interactive) ? options.checks : undefined,
    secretFiles: options.secretFiles,
    otherSecretFiles: beginningsByFile(),
    auditLog: options.auditLog,
  };
  mkdirSync(dirname(options.auditLog), { recursive: true });
  const confine = (prelude: string[], env: Record<string, string> = {}, write?: Confinement["write"]) =>
    confiningSettings({
      guardPolicyFile: save("guard.json", JSON.stringify(policy)),
      preludeFile: save("env.sh", `${[...prelude, ...credentials.prelude].join("\n")}\n`),
      temporaryFolder: temporary.root,
      env: { ...credentials.env, ...env },
      allowTools,
      unreadable: credentials.hidden,
      write,
    });
  if (access === "read") return confine([]);

  const mayWrite = [tree, temporary.root, ...writable];
  const toolchain = {
    ...toolchainEnv(tree, toolchains),
    ...withoutDaemons(toolchains),
    ...(level === "rules" && { TMPDIR: temporary.shell }),
  };
  const prelude = [
    ...(level === "os" ? exitIfUnconfined(mayWrite) : []),
    ...(level === "os" && !interactive ? ownLfsStorage(repository, temporary.shell) : []),
    ...Object.entries(toolchain).map(([name, value]) => `export ${name}=${quote(value)}`),
  ];
  const write = { tree, otherFolders: writableFolders(tree, [], config), interactive };
  if (!osSandbox) return confine(prelude, {}, write);

  const shared = [sharedTemporary()].filter(
    (folder) => !mayWrite.some((path) => isInside(folder, path) || isInside(path, folder)),
  );
  const filesystem = {
    allowWrite: writable,
    // Claude Code reopens a worktree's own git directory unless it is named too.
    denyWrite: [repository.commonDir, gitDirOf(tree), ...shared],
    denyRead: [...credentials.hidden, ...hostSockets(tree, config)],
    allowRead: config.allowRead.map((path) => expandPath(path, tree)),
  };
  const hosts = [...registryHosts(repository.root, toolchains), ...config.allowDomains];
  return confine(prelude, await hidePlaceholders(tree, save), {
    ...write,
    osSandbox: { filesystem, masked: credentials.masked, unlisted: credentials.hiddenElsewhere, hosts },
  });
}
