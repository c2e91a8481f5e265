import type { ConfinementLevel } from "../../evidence/evidence.js";
import { supervise } from "../../platform/process.js";
import { findProgram } from "../../platform/programs.js";
import { firstLine } from "../../text/text.js";
import { ISOLATION } from "./bubblewrap.js";

/** The program that confines a command here, or why there is none. */
type Probe = { program: string } | { reason: string };

const INSTALL = "Install bubblewrap and socat, for example: sudo apt-get install bubblewrap socat";
const probes = new Map<string | undefined, Promise<Probe>>();

/** How far this machine can confine an agent. */
export async function detectConfinement(): Promise<{ level: ConfinementLevel; reason?: string }> {
  const probe = await findSandboxProgram();
  if ("reason" in probe) return { level: "rules", reason: probe.reason };
  // Only Claude Code needs socat: it carries the sandbox's network traffic.
  if (process.platform === "linux" && !findProgram("socat"))
    return { level: "rules", reason: `socat is not on PATH. ${INSTALL}` };
  return { level: "os" };
}

export function findSandboxProgram(): Promise<Probe> {
  const probe = probes.get(process.env.PATH) ?? probeMachine();
  probes.set(process.env.PATH, probe);
  return probe;
}

async function probeMachine(): Promise<Probe> {
  if (process.platform === "darwin") {
    const profile = ["-p", "(version 1)(allow default)"];
    return tryProgram("sandbox-exec", profile, "Run cst outside any other sandbox, with /usr/bin on PATH.");
  }
  if (process.platform !== "linux")
    return { reason: `There is no OS sandbox for ${process.platform}. Use Linux, WSL 2 or macOS.` };
  if (!findProgram("bwrap")) return { reason: `bwrap is not on PATH. ${INSTALL}` };
  return tryProgram(
    "bwrap",
    // Claude Code also takes the network away, which some containers refuse on its own.
    [...ISOLATION, "--unshare-net"],
    "Allow unprivileged user namespaces: on Ubuntu 24.04 with an AppArmor profile for bwrap, in a container through its security options.",
  );
}

async function tryProgram(name: string, args: string[], fix: string): Promise<Probe> {
  const program = findProgram(name) ?? name;
  // Supervised: a bwrap that Ctrl-C ends as it starts leaves a child that waits for good.
  const { exitCode, output } = await supervise([program, ...args, "/bin/sh", "-c", ":"], {
    cwd: "/",
    env: process.env,
    idleMs: 20_000,
  });
  if (exitCode === 0) return { program };
  return { reason: `${name} cannot make a sandbox (${firstLine(output) || "it gave no reason"}). ${fix}` };
}
