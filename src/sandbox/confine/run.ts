import { realpathSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fromAll } from "../../ecosystems/registry.js";
import { toolchainEnv, toolchainsOf, withoutDaemons } from "../../ecosystems/toolchains.js";
import { gitDirOf } from "../../platform/find-root.js";
import { withoutGitLocation } from "../../platform/git.js";
import { type Supervised, supervise } from "../../platform/process.js";
import { inShortFolder } from "../../platform/scratch.js";
import { settingsIn } from "../../platform/user-settings.js";
import { listeningPorts } from "../network/host.js";
import { networkKind } from "../network/kind.js";
import { gatewayProgram } from "../network/launch.js";
import { withheldHint } from "../network/needs.js";
import { inPrivateNetwork } from "../network/private.js";
import { allowedSockets, hostSockets } from "../network/sockets.js";
import { type StandIns, withStandIns } from "../network/stand-ins.js";
import { sharesHost, TURN_VARIABLE, turnLock } from "../network/turns.js";
import { bubblewrapArguments } from "./bubblewrap.js";
import { type CheckSearch, checkAccess, removedVariables } from "./check-access.js";
import { aimedAtTree } from "./checkout-paths.js";
import { findSandboxProgram } from "./level.js";
import { foldersToPin } from "./pinned-folders.js";
import { seatbeltArguments } from "./seatbelt.js";
import { writableFolders } from "./writable.js";

export interface ConfinedOptions extends CheckSearch {
  signal?: AbortSignal;
  idleMs?: number;
  env?: Record<string, string>;
  /** More folders that the command may write. */
  writable?: string[];
  /** Whether its status answers a question, as that of a step's `if` does. */
  isCondition?: boolean;
  onLine?(line: string): void;
  standIns?: StandIns;
  /** Called with the ports of its own loopback on which the command's connections were refused. */
  onRefused?(ports: number[]): void;
}

const TEMPORARY_VARIABLES = ["TMPDIR", ...fromAll(({ commands }) => commands.temporaryVariables)];
const DROPPED_VARIABLES = fromAll(({ commands }) => commands.dropVariables);

/** All that bwrap prints when it could not set up, and so has not started the command. */
const NOT_STARTED = /^bwrap: .*\n$/;
const MOST_STARTS = 5;

/**
 * Runs a shell command in a tree, without credentials and, where the OS can, unable to write elsewhere
 * or to reach the user's servers.
 */
export async function runConfined(written: string, options: ConfinedOptions): Promise<Supervised> {
  const { config, signal, idleMs, onLine } = options;
  const tree = realpathSync.native(options.tree);
  const toolchains = toolchainsOf(tree);
  const { env: changes, hidden, homePaths, checkout } = checkAccess({ ...options, tree }, toolchains);
  const variables = {
    ...inheritedEnv(changes),
    CI: "1",
    ...toolchainEnv(tree, toolchains),
    PWD: tree,
    ...options.env,
  };
  // An install or `setup` may name the checkout on purpose, to copy from it.
  const { command, env } = options.installing
    ? { command: written, env: variables }
    : aimedAtTree(written, variables, { checkout, tree });
  const shell = /[|;\n]|&>/.test(command)
    ? (await import("./hidden-failures.js")).shellArguments(command, options.isCondition)
    : ["-c", command];
  const run = async (wrapper: string[], TMPDIR: string, more: Record<string, string> = {}) =>
    supervise([...wrapper, "/bin/sh", ...shell], {
      cwd: tree,
      env: {
        ...env,
        ...withoutDaemons(toolchains, TMPDIR),
        ...more,
        ...((await sharesHost(config)) && { [TURN_VARIABLE]: turnLock() }),
        ...Object.fromEntries(TEMPORARY_VARIABLES.map((name) => [name, TMPDIR])),
      },
      signal,
      idleMs,
      onLine,
    });

  const sandbox = await findSandboxProgram();
  if (!("program" in sandbox)) return inShortFolder("cst-", (temporary) => run([], temporary));
  const { program } = sandbox;
  const allowWrite = [...config.allowWrite, ...(options.writable ?? [])];
  const writable = [...writableFolders(tree, toolchains, { ...config, allowWrite }), tree];
  // cst runs git here unconfined, and git runs whatever its directory tells it to.
  const readOnly = [join(tree, ".git")];
  if (process.platform !== "linux") {
    // macOS cannot give a process a /tmp of its own.
    return inShortFolder("cst-", (temporary) => {
      const boundary = { writable: [...writable, temporary], readOnly, hidden };
      return run([program, ...seatbeltArguments(boundary, hostSockets(tree, config))], temporary);
    });
  }

  const kind = await networkKind(config);
  const attempt = () =>
    inShortFolder("cst-net-", (folder) =>
      withStandIns(folder, options.standIns, (standIns) => {
        const args = bubblewrapArguments(
          { writable, readOnly, hidden, pinned: foldersToPin(homePaths, writable) },
          [...neededPaths(command, tree, env), gatewayProgram()],
          { closed: hostSockets(tree, config), open: allowedSockets(tree, config), standIns },
        );
        if (kind === "host") return run([program, ...args], "/tmp");
        const network = { ...options, kind, bwrap: program, args, checkout, env, folder, standIns };
        return inPrivateNetwork(network, (wrapper, more) => run(wrapper, "/tmp", more));
      }),
    );
  // bwrap gives up when a path changes as it is mounted: a server deletes its socket, or Claude Code saves its state.
  for (let starts = 1; ; starts++) {
    const result = await attempt();
    if (result.exitCode !== 1 || !NOT_STARTED.test(result.output) || starts === MOST_STARTS) return result;
  }
}

/** The user's environment, with the `changes` that take the credentials out. */
function inheritedEnv(changes: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const all = Object.entries(withoutGitLocation({ ...process.env, ...changes }));
  return Object.fromEntries(
    all.filter(([name, value]) => value !== undefined && !DROPPED_VARIABLES.includes(name)),
  );
}

/** What the command is likely to read: the repository, HOME, toolchains, and programs that it names. */
function neededPaths(command: string, tree: string, env: NodeJS.ProcessEnv): string[] {
  const gitDir = gitDirOf(tree);
  const named = (command.match(/\/tmp\/[^\s"';|&)]+/g) ?? []).filter(
    (path) => (statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o111,
  );
  return [
    gitDir,
    process.cwd(),
    process.execPath,
    ...named,
    ...settingsIn([join(gitDir, "objects/info/alternates")], /^(.+)/gm),
    ...fromAll(({ dependencies }) => dependencies?.borrowed?.(tree)),
    ...Object.values(env).flatMap(
      (value) => value?.split(delimiter).filter((part) => part.startsWith("/")) ?? [],
    ),
  ];
}

/** Runs a confined command. If it fails, `withheld` names what it looked for and cst kept from it. */
export async function runConfinedWithHint(
  command: string,
  options: ConfinedOptions,
): Promise<Supervised & { withheld?: string }> {
  const { tree, config } = options;
  const refused: number[] = [];
  const result = await runConfined(command, { ...options, onRefused: (ports) => refused.push(...ports) });
  if (result.exitCode === 0) return result;
  const isNamed = (name: string) => command.includes(name) || result.output.includes(name);
  const ports = [...listeningPorts()].filter((port) => refused.includes(port));
  const needs = {
    services: [...ports, ...hostSockets(tree, config).filter(isNamed)],
    variables: removedVariables(options).filter(isNamed),
  };
  return { ...result, withheld: withheldHint(needs, config) };
}
